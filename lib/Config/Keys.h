// One table of settings. Each is both a key of .cudafix.yaml and an option.
#ifndef CUDAFIX_CONFIG_KEYS_H
#define CUDAFIX_CONFIG_KEYS_H

#include "Config/Configuration.h"
#include "llvm/ADT/ArrayRef.h"
#include <functional>
#include <map>

namespace cudafix {

enum class Arity {
  Flag,
  One,
  /// A YAML list, or a repeated option.
  Many,
  /// As Many, and a value may hold several with commas between.
  CommaSeparated,
};

/// What one source, a file or the command line, gives for one key.
struct Given {
  llvm::ArrayRef<std::string> Values;
  /// What relative paths start from.
  llvm::StringRef Folder;
  /// The name of every rule.
  llvm::ArrayRef<std::string> Rules;
};

struct Key {
  std::string Name;
  Arity Takes = Arity::One;
  /// As "FILE"; empty for a flag, and where Choices stand in its place.
  std::string ValueName;
  std::string Help;
  std::function<llvm::Error(const Given &, Configuration &)> Store;
  std::vector<std::string> Choices;

  /// Checks the values and stores them.
  llvm::Error apply(const Given &From, Configuration &Into) const;
};

/// In the order in which they apply.
llvm::ArrayRef<Key> generalKeys();
/// Those that a file holds under "verify".
llvm::ArrayRef<Key> verifyKeys();

/// The values of keys, by name.
using KeyValues = std::map<std::string, std::vector<std::string>>;

} // namespace cudafix

#endif

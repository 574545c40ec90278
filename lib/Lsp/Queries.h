// The runs of cudafix that answer an editor. They fork and may crash, so the
// server calls them in a worker. They write no source.
#ifndef CUDAFIX_LSP_QUERIES_H
#define CUDAFIX_LSP_QUERIES_H

#include "Config/Keys.h"
#include "Driver/Driver.h"
#include "llvm/Support/JSON.h"

namespace cudafix::lsp {

struct ServerOptions {
  /// From the command line. Its paths and its mode are ignored.
  RunRequest Base;
  KeyValues Settings;
  std::vector<std::string> RuleNames;
};

/// An editor's buffer.
struct OpenText {
  std::string Uri;
  std::int64_t Version = 0;
  std::string Text;
};
/// By real path.
using OpenTexts = std::map<std::string, OpenText>;

/// Names a finding, for as long as no text changes.
struct FindingKey {
  std::string Rule;
  std::string File;
  std::int64_t Offset = 0;

  bool operator==(const FindingKey &) const = default;
};

/// One diagnostic, and what can be done about it.
struct Problem {
  FindingKey Key;
  llvm::json::Value Diagnostic = nullptr;
  /// Empty if there is no fix.
  std::string FixTitle;
  bool IsFixSafe = false;
  /// A WorkspaceEdit that silences it; null if there is none.
  llvm::json::Value Suppression = nullptr;
};

struct Analysis {
  std::vector<Problem> Problems;
  /// The paths whose change may change the result. Some may not exist yet.
  std::vector<std::string> DependsOn;
};

Analysis analyse(const ServerOptions &Options, const OpenTexts &Open,
                 const std::string &File);
/// What to show where the analysis itself failed.
Problem failure(const llvm::Twine &Why);

/// A WorkspaceEdit for one finding's fix, or else for all of File's safe ones.
llvm::Expected<llvm::json::Value> repair(const ServerOptions &Options,
                                         const OpenTexts &Open,
                                         const std::string &File,
                                         const std::optional<FindingKey> &Only);

llvm::json::Value toJSON(const FindingKey &Key);
bool fromJSON(const llvm::json::Value &Value, FindingKey &Key,
              llvm::json::Path Where);
llvm::json::Value toJSON(const Problem &Shown);
bool fromJSON(const llvm::json::Value &Value, Problem &Shown,
              llvm::json::Path Where);
llvm::json::Value toJSON(const Analysis &Result);
bool fromJSON(const llvm::json::Value &Value, Analysis &Result,
              llvm::json::Path Where);

} // namespace cudafix::lsp

#endif

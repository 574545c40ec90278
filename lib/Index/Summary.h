// A file's functions as plain data: all that outlives its parse.
#ifndef CUDAFIX_INDEX_SUMMARY_H
#define CUDAFIX_INDEX_SUMMARY_H

#include "IR/Graph.h"
#include "llvm/ADT/StringSet.h"
#include <deque>
#include <memory>
#include <optional>
#include <string>

namespace cudafix {

/// Owns the parts of one file's code, which point at each other.
struct CodeStore {
  std::deque<Type> Types;
  std::deque<Variable> Variables;
  std::deque<Function> Functions;
  std::deque<Node> Nodes;
  std::deque<ir::Graph> Graphs;
  llvm::StringSet<> Strings;

  llvm::StringRef keep(llvm::StringRef Text) {
    return Strings.insert(Text).first->first();
  }
};

struct UnitSummary {
  std::string File;
  std::string Target;
  bool IsC = false;
  std::shared_ptr<const CodeStore> Code = std::make_shared<CodeStore>();
};

std::string serialise(const UnitSummary &Summary);
/// Nothing if Bytes is not a whole summary.
std::optional<UnitSummary> deserialise(llvm::StringRef Bytes);

} // namespace cudafix

#endif

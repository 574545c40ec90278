// The text that Clang reads before a file, so that it sees what nvcc sees.
#ifndef CUDAFIX_FRONTEND_PRELUDE_H
#define CUDAFIX_FRONTEND_PRELUDE_H

#include "Core/CompileCommand.h"
#include "Frontend/ParseWorkarounds.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

namespace cudafix {

/// Holds the files that exist only during a parse.
inline constexpr llvm::StringLiteral VirtualFolder = "/<cudafix>";

/// Stands for a type trait that only nvcc can answer.
inline constexpr llvm::StringLiteral UnknownTrait = "__cudafix_unknown_trait";

/// The CUDA headers and nvcc's built-ins. Most of a project's files share it.
std::string dialectPrelude(const CompileCommand &Command);

/// The command's own macros. They follow the dialect, because Clang reads
/// headers there that nvcc does not, and -DN=4 would break those.
std::string macroPrelude(llvm::ArrayRef<std::string> Macros);

/// What the concessions need; it follows the macros.
std::string concessionPrelude(const ParseWorkarounds &Granted);

} // namespace cudafix

#endif

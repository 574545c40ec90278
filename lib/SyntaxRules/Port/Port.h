// The parts of the removed-api rule, one for each kind of thing that is gone.
#ifndef CUDAFIX_SYNTAXRULES_PORT_PORT_H
#define CUDAFIX_SYNTAXRULES_PORT_PORT_H

#include "Core/Conventions.h"
#include "Cuda/Successors.h"
#include "SyntaxRules/Rules.h"

namespace cudafix::syntax {

/// Where the tokens are written: in plain text, in a macro's argument, or
/// together in the body of one of the project's macros.
std::optional<Span> writtenSpan(const ParsedUnit &Unit,
                                clang::SourceRange Tokens);
/// The text of a span in one of the unit's files.
llvm::StringRef textOf(const ParsedUnit &Unit, const Span &Where);
/// As 13000 for CUDA 13.0; 0 if the file reads no header of the runtime.
unsigned toolkitVersion(const ParsedUnit &Unit);
/// Every statement of the user's code.
std::vector<const clang::Stmt *> allStatements(const Outline &Code);

/// One fix for all of the file's texture and surface references.
llvm::Expected<Fix> portTextures(const Outline &Code);
/// The function of the helper that stands for an old call; empty if none does.
llvm::StringRef successorOfTextureCall(llvm::StringRef Name);
/// The same edits for the code that the parse has not seen: inactive branches,
/// and macros that are never expanded. Textures holds the names that it saw.
std::vector<Edit> portUnseenTextures(const ParsedUnit &Unit,
                                     const std::set<std::string> &Files,
                                     std::set<llvm::StringRef> Textures);
/// What File needs, given the helper's functions that the port calls.
std::vector<Need> textureHelpers(const std::string &File,
                                 const std::set<std::string> &Called);

/// Mention names the function in a call.
llvm::Expected<Fix> portSignature(const Outline &Code,
                                  const clang::Stmt *Mention,
                                  const Successor &Next);
/// Keeps the old lines around Node for older toolkits, if they can stand twice.
void keepForOlderToolkits(const Outline &Code, const clang::Stmt *Node,
                          const Successor &Next, Fix &Repair);
/// Mention names any of cudaConfigureCall, cudaSetupArgument and cudaLaunch.
llvm::Expected<Fix> portConfiguredLaunch(const Outline &Code,
                                         const clang::Stmt *Mention);
llvm::Expected<Fix> portMember(const Outline &Code,
                               const clang::MemberExpr &Member,
                               const Successor &Next);

std::vector<Finding> findMasklessWarpCalls(const Outline &Code,
                                           const WarpMasks &Proved);
/// Those of Thrust, CUB and NVTX, and the toolkit's headers.
std::vector<Finding> findRemovedNames(const Outline &Code);

} // namespace cudafix::syntax

#endif

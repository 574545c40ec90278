// The check that cudafix defines where the project has none that suits.
#ifndef CUDAFIX_SYNTAXRULES_CHECKS_OWNCHECK_H
#define CUDAFIX_SYNTAXRULES_CHECKS_OWNCHECK_H

#include "Core/Finding.h"
#include "Core/Settings.h"
#include "SyntaxRules/Checks/StatusKind.h"

namespace cudafix::syntax {

/// The preferred name is tried first, as attempt 0.
std::string ownCheckName(const StatusKind &Status, OnError Reaction,
                         unsigned Attempt);
bool isOwnCheckName(llvm::StringRef Name);

/// The definition may share a header with any other and be read by any C or
/// C++ file. So a library's check is a macro alone, which needs the library's
/// header only where it is used. The runtime's can stand in any expression.
Need defineOwnCheck(const StatusKind &Status, OnError Reaction,
                    llvm::StringRef Name);

} // namespace cudafix::syntax

#endif

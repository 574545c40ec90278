// Which of a file's leading includes are worth sharing with other files.
#ifndef CUDAFIX_FRONTEND_COMMONINCLUDES_H
#define CUDAFIX_FRONTEND_COMMONINCLUDES_H

#include "Frontend/LeadingIncludes.h"

namespace cudafix {

/// The costly headers of the standard library and the toolkit, sorted. Any of
/// them may be read before the file, in any order.
std::vector<std::string> commonIncludes(llvm::ArrayRef<LeadingInclude> Includes,
                                        Language Lang);

} // namespace cudafix

#endif

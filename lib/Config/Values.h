// The values that options and configuration keys take, read in one way.
#ifndef CUDAFIX_CONFIG_VALUES_H
#define CUDAFIX_CONFIG_VALUES_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

namespace cudafix {

/// The one of Known that Word is probably a misspelling of.
std::optional<std::string> nearestName(llvm::StringRef Word,
                                       llvm::ArrayRef<std::string> Known);

/// The index of Word, or an error such as "unknown KIND 'x'; did you mean".
llvm::Expected<size_t> findName(llvm::StringRef Kind, llvm::StringRef Word,
                                llvm::ArrayRef<std::string> Known);

/// "65536", "64K", "1MiB": every unit is a power of 1024.
llvm::Expected<std::uint64_t> parseByteSize(llvm::StringRef Text);

} // namespace cudafix

#endif

// The sizes past which cudafix refuses a file, well above those of real code.
#ifndef CUDAFIX_CORE_LIMITS_H
#define CUDAFIX_CORE_LIMITS_H

#include <cstdint>

namespace cudafix {

/// Of one source file or non-system header.
inline constexpr std::uint64_t MaxFileMebibytes = 32;
/// Of parentheses, square brackets or braces.
inline constexpr unsigned MaxBracketDepth = 256;
/// Of statements and expressions, as in a chain of "else if" or of "+".
inline constexpr unsigned MaxSyntaxDepth = 2000;

} // namespace cudafix

#endif

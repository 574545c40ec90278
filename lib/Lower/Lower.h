// Reduces a parsed file to its summary. Includes none of Clang's headers.
#ifndef CUDAFIX_LOWER_LOWER_H
#define CUDAFIX_LOWER_LOWER_H

#include "Index/Summary.h"

namespace cudafix {

class ParsedUnit;

UnitSummary summarise(const ParsedUnit &Unit);

} // namespace cudafix

#endif

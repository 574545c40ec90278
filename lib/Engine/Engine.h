// The analysis engine: runs a program's graphs over symbolic values.

#ifndef CUDAFIX_ENGINE_ENGINE_H
#define CUDAFIX_ENGINE_ENGINE_H

#include "Analysis/Trace.h"
#include <memory>

namespace cudafix {

std::unique_ptr<Trace> interpret(const Program &Code);

} // namespace cudafix

#endif

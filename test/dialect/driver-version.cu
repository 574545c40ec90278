// As under nvcc, only cuda.h defines CUDA_VERSION.
// RUN: nvcc -c %s -o %t.o
// RUN: %cudafix --check %s --
#ifdef CUDA_VERSION
#error "defined too early"
#endif
#include <cuda.h>
static_assert(CUDA_VERSION / 1000 == CUDART_VERSION / 1000, "");

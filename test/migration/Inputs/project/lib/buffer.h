#ifndef BUFFER_H
#define BUFFER_H

#include <cuda_runtime.h>

inline float *allocate(int count) {
  float *values;
  cudaMalloc(&values, count * sizeof(float));
  return values;
}

#endif

#include "buffer.h"

float *prepare() {
  float *values = allocate(8);
  cudaMemset(values, 0, 8 * sizeof(float));
  return values;
}

#include "cudafix_warn_cuda_call.h"
#include "cudafix_check_cuda_call.h"

__global__ void step(float *values) { values[threadIdx.x] = 1; }
void work(float *values) {
  step<<<1, 32>>>(values);
  WARN_CUDA_CALL(cudaPeekAtLastError());
  CHECK_CUDA_CALL(cudaDeviceSynchronize());
}

#ifndef CUDAFIX_CHECK_CUDA_CALL_H
#define CUDAFIX_CHECK_CUDA_CALL_H

#include <stdio.h>
#include <stdlib.h>
#include <cuda_runtime_api.h>

#ifndef CHECK_CUDA_CALL
static inline void checkCudaCall(cudaError_t status, const char *call,
                                 const char *file, int line) {
  if (status != cudaSuccess && status != cudaErrorCudartUnloading) {
    fprintf(stderr, "%s:%d: %s failed: %s: %s\n",
            file, line, call,
            cudaGetErrorName(status), cudaGetErrorString(status));
    exit(EXIT_FAILURE);
  }
}
#define CHECK_CUDA_CALL(...) \
  checkCudaCall((__VA_ARGS__), #__VA_ARGS__, __FILE__, __LINE__)
#endif

#endif

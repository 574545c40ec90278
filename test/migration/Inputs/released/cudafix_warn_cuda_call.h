#ifndef CUDAFIX_WARN_CUDA_CALL_H
#define CUDAFIX_WARN_CUDA_CALL_H

#include <stdio.h>
#include <cuda_runtime_api.h>

#ifndef WARN_CUDA_CALL
static inline void warnCudaCall(cudaError_t status, const char *call,
                                const char *file, int line) {
  if (status != cudaSuccess && status != cudaErrorCudartUnloading) {
    fprintf(stderr, "%s:%d: %s failed: %s: %s\n",
            file, line, call,
            cudaGetErrorName(status), cudaGetErrorString(status));
  }
}
#define WARN_CUDA_CALL(...) \
  warnCudaCall((__VA_ARGS__), #__VA_ARGS__, __FILE__, __LINE__)
#endif

#endif

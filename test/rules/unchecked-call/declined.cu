// Calls that may fail in a correct run are no findings. Text that cannot take a
// check is one without a fix.
// RUN: %check-rule %s unchecked-call
#include <cstdlib>
#define NAMED(...) (__VA_ARGS__, #__VA_ARGS__)
#ifdef CHECKED
#define MAYBE(call) if (cudaError_t status = call) exit(status)
#else
#define MAYBE(call) call
#endif
#define RESET(p) do { cudaMemsetAsync(p, 0, 1); } while (0)

void *tested(size_t bytes) {
  void *p = nullptr;
  cudaMalloc(&p, bytes);
  return p ? p : malloc(bytes);
}
struct Pool {
  float *block = nullptr, *rows[2] = {};
  bool grow(void **extra) {
    cudaMalloc(&block, 1 << 30);
    cudaMalloc((void **)&rows[1], 1 << 30);
    cudaMalloc(extra, 1 << 30);
    return block && rows[1] != nullptr && *extra;
  }
};
void *repeated(size_t bytes) {
  void *p = nullptr;
  while (!p)
    cudaMalloc(&p, bytes /= 2);
  return p;
}
void cleared(cudaStream_t stream) {
  cudaStreamDestroy(stream);
  cudaGetLastError();
}
bool readLater(void **p) {
  cudaMalloc(p, 1 << 30);
  return cudaGetLastError() == cudaSuccess;
}
void normalFailures(int *count, void *page) {
  cudaGetDeviceCount(count);
  cudaDeviceEnablePeerAccess(1, 0);
  cudaHostRegister(page, 4096, 0);
}
const char *inMacros(void *p) {
  MAYBE(cudaMemset(p, 0, 1));
  RESET(p);
  // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: {{.*}}'cudaMemsetAsync'
  // CHECK-MESSAGES: no fix: it is written in a macro, and no one edit suits every expansion
  return NAMED(cudaDeviceSynchronize());
  // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: {{.*}}'cudaDeviceSynchronize'
  // CHECK-MESSAGES: no fix: the macro 'NAMED' also makes a string of it
}
__host__ __device__ void bothSides(void *p) {
  RESET(p);
}

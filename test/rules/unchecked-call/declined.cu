// Calls that may fail in a correct run, and text that cannot take a check.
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
  // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: {{.*}}'cudaMalloc'
  // CHECK-MESSAGES: no fix: the program tests the call's output instead
  return p ? p : malloc(bytes);
}
struct Pool {
  float *block = nullptr, *rows[2] = {};
  bool grow(void **extra) {
    cudaMalloc(&block, 1 << 30);
    // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: {{.*}}'cudaMalloc'
    // CHECK-MESSAGES: no fix: the program tests the call's output instead
    cudaMalloc((void **)&rows[1], 1 << 30);
    // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: {{.*}}'cudaMalloc'
    // CHECK-MESSAGES: no fix: the program tests the call's output instead
    cudaMalloc(extra, 1 << 30);
    // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: {{.*}}'cudaMalloc'
    // CHECK-MESSAGES: no fix: the program tests the call's output instead
    return block && rows[1] != nullptr && *extra;
  }
};
void *repeated(size_t bytes) {
  void *p = nullptr;
  while (!p)
    cudaMalloc(&p, bytes /= 2);
    // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: {{.*}}'cudaMalloc'
    // CHECK-MESSAGES: no fix: the program repeats the call
  return p;
}
void cleared(cudaStream_t stream) {
  cudaStreamDestroy(stream);
  // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: {{.*}}'cudaStreamDestroy'
  // CHECK-MESSAGES: no fix: the program clears its error
  cudaGetLastError();
}
bool readLater(void **p) {
  cudaMalloc(p, 1 << 30);
  // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: {{.*}}'cudaMalloc'
  // CHECK-MESSAGES: no fix: the program reads its error afterwards
  return cudaGetLastError() == cudaSuccess;
}
void normalFailures(int *count, void *page) {
  cudaGetDeviceCount(count);
  // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: {{.*}}'cudaGetDeviceCount'
  // CHECK-MESSAGES: no fix: it fails on a machine without a GPU
  cudaDeviceEnablePeerAccess(1, 0);
  // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: {{.*}}'cudaDeviceEnablePeerAccess'
  // CHECK-MESSAGES: no fix: it fails harmlessly
  cudaHostRegister(page, 4096, 0);
  // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: {{.*}}'cudaHostRegister'
  // CHECK-MESSAGES: no fix: it fails harmlessly
}
const char *inMacros(void *p) {
  MAYBE(cudaMemset(p, 0, 1));
  // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: {{.*}}'cudaMemset'
  // CHECK-MESSAGES: no fix: the macro 'MAYBE' is defined differently
  RESET(p);
  // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: {{.*}}'cudaMemsetAsync'
  // CHECK-MESSAGES: no fix: it is written in a macro, and no one edit suits every expansion
  return NAMED(cudaDeviceSynchronize());
  // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: {{.*}}'cudaDeviceSynchronize'
  // CHECK-MESSAGES: no fix: the macro 'NAMED' also makes a string of it
}
__host__ __device__ void bothSides(void *p) {
  RESET(p);
  // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: {{.*}}'cudaMemsetAsync'
  // CHECK-MESSAGES: no fix: the function also runs on the device
}

// A comment or a string changes neither the fix nor its form.
// RUN: %check-rule %s unchecked-call
#include <cstdlib>
#include <cstring>
static void require(cudaError_t status) {
  // No #if here.
  if (status != cudaSuccess)
    exit(1);
}
struct Buffer {
  void *p;
};
void notDirectives(char *d) {
  cudaMemcpy(d, "#if #endif", 4 /* #else */, cudaMemcpyHostToDevice);
  // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: {{.*}}'cudaMemcpy'
  // CHECK-FIXES: require(cudaMemcpy(d, "#if #endif", 4 /* #else */, cudaMemcpyHostToDevice));
}
bool spelledApart(Buffer &buffer) {
  cudaMalloc(&buffer /* out */ .p, 1 << 30);
  return buffer.p != nullptr;
}
__host__ __device__ void bothSides(void *p) {
  /*
#ifndef __CUDA_ARCH__
   */
  cudaMemsetAsync(p, 0, 1);
}

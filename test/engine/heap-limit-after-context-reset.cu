// RUN: %cudafix --check --ignore unchecked-call,unchecked-launch %s
// A reset context has a new heap, so the limit is in time.
#include <cuda.h>
__global__ void small(char **o) { char *p = (char *)malloc(16); free(p); }
__global__ void big(char **o) { *o = (char *)malloc(100 << 20); }
int main() {
  char **o;
  small<<<1, 1>>>(0);
  (void)cudaDeviceSynchronize();
  (void)cuDevicePrimaryCtxReset(0);
  (void)cudaSetDevice(0);
  cudaDeviceSetLimit(cudaLimitMallocHeapSize, 512 << 20);
  (void)cudaMalloc(&o, sizeof *o);
  big<<<1, 1>>>(o);
  (void)cudaDeviceSynchronize();
}

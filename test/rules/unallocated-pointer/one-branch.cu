// RUN: %check-rule %s unallocated-pointer
#include <cstdio>
__global__ void clear(int *out, int n) {
  if (threadIdx.x < n)
    out[threadIdx.x] = 0;
}
void forgets(bool managed) {
  int *data = nullptr;
  if (managed) {
    cudaMallocManaged(&data, 64);
  } else {
    puts("device memory");
  }
  clear<<<1, 16>>>(data, 16);
  // CHECK-MESSAGES: :[[@LINE-1]]:20: warning: 'data' is used on the device, but only one branch allocates it, with managed = 0
  // CHECK-MESSAGES: no fix:
}
void needsNone(int n, bool wanted, bool saved, int *host) {
  int *data = nullptr, *extra = nullptr;
  if (n > 0) {
    cudaMalloc(&data, n * sizeof(int));
  } else {
    puts("nothing to do");
  }
  clear<<<1, 16>>>(data, n);
  cudaMemcpy(host, data, n * sizeof(int), cudaMemcpyDeviceToHost);
  if (wanted) {
    cudaMalloc(&extra, 4);
  } else {
    puts("no extra");
  }
  if (saved)
    cudaMemcpy(host, extra, 4, cudaMemcpyDeviceToHost);
}

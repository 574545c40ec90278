// RUN: %cudafix --check %s
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <cuda_runtime.h>

#define CK(call) do { cudaError_t err_ = (call); if (err_ != cudaSuccess) { \
  fprintf(stderr, "line %d: %s\n", __LINE__, cudaGetErrorString(err_)); exit(1); } } while (0)
#define REQUIRE(c) do { if (!(c)) { printf("wrong at line %d\n", __LINE__); return 1; } } while (0)
__global__ void fill(int *p, int n, int v) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) p[i] = v;
}
static bool works(int *d, int n, int v) {
  fill<<<(n + 255) / 256, 256>>>(d, n, v);
  CK(cudaGetLastError());
  CK(cudaDeviceSynchronize());
  int got = 0;
  CK(cudaMemcpy(&got, d + n - 1, sizeof got, cudaMemcpyDefault));
  return got == v;
}

static int *mailbox(int n) {
  int *host, *alias;
  CK(cudaHostAlloc(&host, n * sizeof(int), cudaHostAllocMapped));
  for (int i = 0; i < n; ++i) host[i] = i;
  cudaPointerAttributes a;
  CK(cudaPointerGetAttributes(&a, host));
  alias = static_cast<int *>(a.devicePointer);
  return alias;
}

int main() {
  int *box = mailbox(16);
  REQUIRE(works(box, 16, 4));
  cudaPointerAttributes a; CK(cudaPointerGetAttributes(&a, box));
  CK(cudaFreeHost(a.hostPointer));
  puts("ok");
  return 0;
}

// RUN: exits 1 %cudafix --check %s 2>&1 | FileCheck %s
// CHECK: {{^}}  unsafe fix: pass the size in bytes
#include <tuple>
#include <vector>
#include <cstdio>
#include <cstdlib>

#define CK(call) do { cudaError_t e_ = (call); if (e_ != cudaSuccess) { \
  fprintf(stderr, "%s at line %d\n", cudaGetErrorString(e_), __LINE__); exit(1); } } while (0)

static int done(bool good) {
  puts(good ? "ok" : "FAILED");
  return good ? 0 : 1;
}

__global__ void fill(int *d, int n, int base) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) d[i] = base + i;
}

template <class T> std::tuple<size_t, size_t> inBytes(size_t offset, size_t length) {
  return {offset * sizeof(T), length * sizeof(T)};
}
int main() {
  size_t offset = 0, n = 128;
  auto range = std::tie(offset, n);
  std::vector<int> host(n);
  int *d;
  CK(cudaMalloc(&d, n * sizeof(int)));
  fill<<<1, 128>>>(d, (int)n, 9);
  CK(cudaGetLastError());
  range = inBytes<int>(offset, n);
  CK(cudaMemcpy(host.data(), d, n, cudaMemcpyDeviceToHost));
  CK(cudaFree(d));
  for (int i = 0; i < 128; ++i) if (host[i] != 9 + i) return done(false);
  return done(true);
}

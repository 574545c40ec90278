// RUN: exits 1 %cudafix --check %s 2>&1 | FileCheck %s
// CHECK: {{^}}  unsafe fix: round the grid up
#include <cstdio>
#include <cstdlib>
#include <vector>
#include <thrust/execution_policy.h>
#include <thrust/for_each.h>
#include <thrust/iterator/reverse_iterator.h>

#define CK(call) do { cudaError_t e_ = (call); if (e_ != cudaSuccess) { \
    printf("line %d: %s\n", __LINE__, cudaGetErrorString(e_)); exit(1); } } while (0)
template <class T> static std::vector<T> fetch(const T *from, size_t count) {
  std::vector<T> host(count);
  CK(cudaMemcpy(host.data(), from, count * sizeof(T), cudaMemcpyDeviceToHost));
  return host;
}
static int verdict(bool good) {
  puts(good ? "ok" : "wrong");
  return good ? 0 : 1;
}

struct Bump { __device__ void operator()(int &x) const { x += 3; } };
__global__ void bulk(int *v, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) Bump{}(v[i]);
}
int main() {
  int n = 1030, *d;
  CK(cudaMalloc(&d, n * sizeof(int)));
  CK(cudaMemset(d, 0, n * sizeof(int)));
  thrust::for_each_n(thrust::device, thrust::make_reverse_iterator(d + n), std::div(n, 512).rem, Bump{});
  bulk<<<n / 512, 512>>>(d, n);
  CK(cudaGetLastError());
  bool good = fetch(d, n) == std::vector<int>(n, 3);
  CK(cudaFree(d));
  return verdict(good);
}

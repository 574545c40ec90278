// RUN: exits 1 %cudafix --check %s 2>&1 | FileCheck %s
// CHECK: {{^}}  unsafe fix: exclude the bound itself
#include <cstddef>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <vector>
#include <cuda_runtime.h>

#define CK(call) do { cudaError_t e_ = (call); if (e_ != cudaSuccess) { \
  std::printf("line %d: %s\n", __LINE__, cudaGetErrorString(e_)); std::exit(1); } } while (0)
static long long sum(const int *d, size_t count) {
  std::vector<int> h(count);
  CK(cudaMemcpy(h.data(), d, count * sizeof(int), cudaMemcpyDeviceToHost));
  long long total = 0;
  for (int v : h) total += v;
  return total;
}
static int verdict(bool good) {
  std::puts(good ? "ok" : "wrong");
  return good ? 0 : 1;
}

struct Boundary {
  int n;
  __device__ int operator()(int i, const int *cell) const { return i == n ? 1000 : *cell; }
};
template <class Rule> __global__ void total(const int *v, int *out, int n, Rule rule) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i <= n) atomicAdd(out, rule(i, &v[i]));
}
int main() {
  const int n = 300;
  std::vector<int> h(n, 1);
  int *d, *out;
  CK(cudaMalloc(&d, n * sizeof(int)));
  CK(cudaMalloc(&out, sizeof(int)));
  CK(cudaMemset(out, 0, sizeof(int)));
  CK(cudaMemcpy(d, h.data(), n * sizeof(int), cudaMemcpyHostToDevice));
  std::vector<Boundary> rules;
  rules.push_back({n});
  total<<<(n + 127) / 128, 128>>>(d, out, n, rules.back());
  CK(cudaGetLastError());
  return verdict(sum(out, 1) == n + 1000);
}

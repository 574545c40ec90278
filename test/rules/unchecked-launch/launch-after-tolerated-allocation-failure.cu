// RUN: %cudafix --check %s
// An optional cache is refused, and its stale error is never cleared.
#include <cstdio>
#include <cstdlib>
#include <vector>
#include <cuda_runtime.h>
#define CK(x) do { cudaError_t e_ = (x); if (e_ != cudaSuccess) { printf("line %d: %s\n", __LINE__, cudaGetErrorString(e_)); exit(2); } } while (0)
#define EXPECT(c) do { if (!(c)) { printf("line %d: wrong result\n", __LINE__); exit(1); } } while (0)
#include <optional>
template <class F, class... A> bool succeeds(F f, A... a) { return f(a...) == cudaSuccess; }
static std::optional<void *> try_cache(size_t bytes) {
  void *p = nullptr;
  cudaError_t (*allocate)(void **, size_t) = cudaMalloc;
  if (succeeds(allocate, &p, bytes)) return p;
  return std::nullopt;
}
__global__ void compute(int *out, bool cached) { out[threadIdx.x] = threadIdx.x + (cached ? 1000 : 0); }
int main() {
  size_t available, total;
  CK(cudaMemGetInfo(&available, &total));
  auto cache = try_cache(total * 4);
  int *out, h[32];
  CK(cudaMalloc(&out, sizeof h));
  compute<<<1, 32>>>(out, cache.has_value());
  CK(cudaMemcpy(h, out, sizeof h, cudaMemcpyDeviceToHost));
  for (int i = 0; i < 32; ++i) EXPECT(h[i] == i);
  CK(cudaFree(out));
  puts("ok");
}

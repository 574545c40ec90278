// RUN: %cudafix --check %s
// A list of references refills a pointer between its two releases.
#include <cstdio>
#include <cstdlib>
#include <functional>
#include <vector>
#include <cuda_runtime.h>

static void checkAt(cudaError_t e, int line) {
  if (e != cudaSuccess) { std::printf("line %d: %s\n", line, cudaGetErrorName(e)); std::exit(2); }
}
#define CK(call) checkAt((call), __LINE__)
#define EXPECT(c) do { if (!(c)) { std::printf("wrong at line %d\n", __LINE__); std::exit(1); } } while (0)

struct Cache {
  std::vector<std::reference_wrapper<int *>> watched;
  void refill(int byte) {
    for (int *&p : watched) { CK(cudaMalloc(&p, 64)); CK(cudaMemset(p, byte, 64)); }
  }
};
int main() {
  int *d = nullptr, h[16];
  Cache cache{{std::ref(d)}};
  CK(cudaMalloc(&d, sizeof h));
  CK(cudaFree(d));
  cache.refill(0x02);
  CK(cudaMemcpy(h, d, sizeof h, cudaMemcpyDeviceToHost));
  for (int x : h) EXPECT(x == 0x02020202);
  CK(cudaFree(d));
  cudaPointerAttributes a{};
  cudaError_t e = cudaPointerGetAttributes(&a, d);
  EXPECT(e != cudaSuccess || a.type == cudaMemoryTypeUnregistered);
  std::puts("ok");
  return 0;
}

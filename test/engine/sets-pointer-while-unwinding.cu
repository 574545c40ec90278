// RUN: %cudafix --check %s
// A scope guard installs the fallback buffer as an exception leaves the block.
#include <cstdio>
#include <cstdlib>
#include <cuda_runtime.h>

#define CK(call) do { cudaError_t e_ = (call); if (e_ != cudaSuccess) { printf("line %d: %s\n", __LINE__, cudaGetErrorString(e_)); exit(1); } } while (0)
#define EXPECT(c) do { if (!(c)) { printf("line %d: failed\n", __LINE__); exit(2); } } while (0)

template <class F> struct OnExit { F f; ~OnExit() { f(); } };
template <class F> OnExit(F) -> OnExit<F>;
__device__ int defaults[4] = {9, 8, 7, 6};
static void loadTuning(int version) { if (version < 3) throw version; }

int main() {
  int *table = nullptr;
  void *builtin;
  CK(cudaGetSymbolAddress(&builtin, defaults));
  int h[4] = {};
  try {
    OnExit guard{[&] { if (!table) table = static_cast<int *>(builtin); }};
    table = nullptr;
    loadTuning(2);
  } catch (int) {
    CK(cudaMemcpy(h, table, 4 * sizeof(int), cudaMemcpyDeviceToHost));
  }
  for (int i = 0; i < 4; ++i) EXPECT(h[i] == 9 - i);
  puts("ok");
  return 0;
}

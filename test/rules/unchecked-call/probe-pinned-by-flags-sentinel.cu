// RUN: %cudafix --check %s
#include <cstdio>
#include <cstdlib>
#include <vector>
#include <cuda_runtime.h>

#define REQUIRE(c) do { if (!(c)) { fprintf(stderr, "failed at line %d\n", __LINE__); exit(1); } } while (0)
#define CK(call) do { cudaError_t e_ = (call); if (e_ != cudaSuccess) { \
  fprintf(stderr, "line %d: %s\n", __LINE__, cudaGetErrorString(e_)); exit(2); } } while (0)

// The flags stay at their sentinel when the memory is not pinned; that is the answer.
struct Route { unsigned flags = ~0u; bool direct() const { return flags != ~0u; } };
static Route classify(void *p) {
  Route r;
  unsigned flags = ~0u;
  void *alias = nullptr;
  cudaHostGetDevicePointer(&alias, p, 0);
  cudaHostGetFlags(&flags, p);
  r.flags = flags;
  return r;
}
int main() {
  std::vector<char> pageable(4096);
  void *pinned;
  CK(cudaMallocHost(&pinned, 4096));
  Route a = classify(pinned), b = classify(pageable.data());
  REQUIRE(a.direct() && !b.direct());
  (void)cudaGetLastError();
  CK(cudaFreeHost(pinned));
  puts("ok");
  return 0;
}

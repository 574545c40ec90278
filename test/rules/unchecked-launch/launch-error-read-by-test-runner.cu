// RUN: %cudafix --check --select unchecked-launch %s
#include <cuda_runtime.h>
#include <cstdio>
#include <cstdlib>
#include <vector>
#include <functional>

#define gpuErrchk(call) do { cudaError_t e_ = (call); if (e_ != cudaSuccess) { \
  fprintf(stderr, "line %d: %s\n", __LINE__, cudaGetErrorString(e_)); exit(2); } } while (0)
#define NEED(c) do { if (!(c)) { printf("wrong at line %d\n", __LINE__); exit(1); } } while (0)

// Cases leave their launch error for the runner, which knows which ones should fail.
__global__ void __launch_bounds__(128) touch(int *p) { atomicAdd(p, 1); }
struct Case { bool fails; std::function<void(int *)> body; };
static std::vector<Case> &cases() { static std::vector<Case> all; return all; }
#define CASE(name, fails) \
  static void name(int *); \
  static const bool name##_known = (cases().push_back({fails, name}), true); \
  static void name(int *p)
CASE(fits, false) { touch<<<2, 128>>>(p); }
CASE(above_bounds, true) { touch<<<2, 256>>>(p); }
CASE(too_deep, true) { touch<<<1, dim3(1, 1, 128)>>>(p); }
CASE(flat, false) { touch<<<1, dim3(8, 8)>>>(p); }
int main() {
  int *p;
  gpuErrchk(cudaMallocManaged(&p, sizeof(int)));
  *p = 0;
  for (Case &c : cases()) {
    c.body(p);
    NEED((cudaGetLastError() != cudaSuccess) == c.fails);
  }
  gpuErrchk(cudaDeviceSynchronize());
  NEED(*p == 320);
  gpuErrchk(cudaFree(p));
  puts("ok");
}

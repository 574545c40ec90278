// RUN: %cudafix --check %s
#include <cooperative_groups.h>
#include <cstdio>
#include <cstdlib>
#include <cstring>

#define CK(call)                                            \
  do {                                                      \
    cudaError_t e_ = (call);                                \
    if (e_ != cudaSuccess) {                                \
      printf("%d: %s\n", __LINE__, cudaGetErrorString(e_)); \
      exit(1);                                              \
    }                                                       \
  } while (0)

namespace cg = cooperative_groups;
struct Joined { __device__ Joined() { __barrier_sync(0); } };
struct Reader : Joined {
  int value;
  __device__ explicit Reader(const int *p) : value(*p) {}
};
__global__ void roles(int *out) {
  __shared__ int s[32];
  int t = threadIdx.x;
  if (t < 32) {
    s[t] = 9 * t;
    cg::this_thread_block().sync();
  }
  if (t >= 32) out[t - 32] = Reader(s + t - 32).value;
  cg::this_thread_block().sync();
  if (t < 32) out[32 + t] = out[t] + 1;
}
int main() {
  int *d, got;
  CK(cudaMalloc(&d, 64 * sizeof(*d)));
  CK(cudaMemset(d, 0, 64 * sizeof(*d)));
  roles<<<1, 64>>>(d);
  CK(cudaGetLastError());
  CK(cudaMemcpy(&got, d + 63, sizeof got, cudaMemcpyDeviceToHost));
  CK(cudaFree(d));
  bool passed = got == 280;
  puts(passed ? "ok" : "wrong");
  return passed ? 0 : 1;
}

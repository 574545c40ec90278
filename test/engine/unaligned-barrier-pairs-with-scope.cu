// RUN: %cudafix --check %s
// Non-aligned barriers may be met at different places: writers arrive on leaving a scope.
#include <cstdio>
#include <cstdlib>

#define CK(call) do { cudaError_t e_ = (call); if (e_ != cudaSuccess) { \
  fprintf(stderr, "line %d: %s\n", __LINE__, cudaGetErrorString(e_)); exit(1); } } while (0)
#define REQUIRE(c) do { if (!(c)) { fprintf(stderr, "line %d: %s\n", __LINE__, #c); exit(2); } } while (0)

struct ArriveOnExit {
  bool armed;
  __device__ ~ArriveOnExit() { if (armed) __barrier_sync(1); }
};
__device__ int exchange(int *box, int t) {
  ArriveOnExit guard{t < 32};
  if (t >= 32) {
    __barrier_sync(1);
  }
  if (t < 32) box[t] = 3 * t + 1;
  return t >= 32 ? box[t - 32] : 0;
}
__global__ void pass(int *out) {
  __shared__ int box[32];
  out[threadIdx.x] = exchange(box, threadIdx.x);
}
int main() {
  int *out;
  CK(cudaMallocManaged(&out, 64 * sizeof(int)));
  pass<<<1, 64>>>(out);
  CK(cudaGetLastError());
  CK(cudaDeviceSynchronize());
  for (int t = 0; t < 64; ++t) REQUIRE(out[t] == (t < 32 ? 0 : 3 * (t - 32) + 1));
  CK(cudaFree(out));
  puts("ok");
}

// RUN: %cudafix --check %s
// One warp produces and one consumes; they meet at a named barrier the third never sees.
#include <cstdio>
#include <cstdlib>

#define CK(call) do { cudaError_t e_ = (call); if (e_ != cudaSuccess) { \
  fprintf(stderr, "line %d: %s\n", __LINE__, cudaGetErrorString(e_)); exit(1); } } while (0)
#define REQUIRE(c) do { if (!(c)) { fprintf(stderr, "line %d: %s\n", __LINE__, #c); exit(2); } } while (0)

struct Channel {
  int id;
  __device__ void post() const { __threadfence_block(); asm volatile("bar.arrive %0, 64;" ::"r"(id) : "memory"); }
  __device__ void take() const { asm volatile("bar.sync %0, 64;" ::"r"(id) : "memory"); }
};
__global__ void relay(int *out) {
  __shared__ int box[32];
  const int warp = threadIdx.x / 32, lane = threadIdx.x % 32;
  const Channel ready{1};
  if (warp == 1) ready.take();
  if (warp == 0) box[lane] = lane * lane;
  if (warp == 1) out[lane] = box[31 - lane];
  if (warp == 0) ready.post();
  if (warp == 2) out[32 + lane] = -lane;
}
int main() {
  int *out;
  CK(cudaMallocManaged(&out, 64 * sizeof(int)));
  relay<<<1, 96>>>(out);
  CK(cudaGetLastError());
  CK(cudaDeviceSynchronize());
  for (int i = 0; i < 32; ++i) REQUIRE(out[i] == (31 - i) * (31 - i) && out[32 + i] == -i);
  CK(cudaFree(out));
  puts("ok");
}

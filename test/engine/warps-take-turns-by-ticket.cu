// RUN: %cudafix --check %s
// Warp leaders update one cell strictly in turn; the order is the result.
#include <cstdio>
#include <cstdlib>

#define CUDA_TRY(call) do { cudaError_t e_ = (call); if (e_ != cudaSuccess) { \
  fprintf(stderr, "line %d: %s\n", __LINE__, cudaGetErrorString(e_)); exit(1); } } while (0)
#define REQUIRE(c) do { if (!(c)) { fprintf(stderr, "line %d: %s\n", __LINE__, #c); exit(2); } } while (0)

struct Turn {
  int *now, mine;
  __device__ Turn(int *n, int m) : now(n), mine(m) {
    int seen;
    do asm volatile("ld.acquire.cta.s32 %0, [%1];" : "=r"(seen) : "l"(now) : "memory");
    while (seen != mine);
  }
  __device__ ~Turn() { asm volatile("st.release.cta.s32 [%0], %1;" ::"l"(now), "r"(mine + 1) : "memory"); }
};
__global__ void reserve(int *state, int *start) {
  __shared__ int cursor;
  if (threadIdx.x == 0) cursor = 0;
  __syncthreads();
  if (threadIdx.x % 32) return;
  const int warp = threadIdx.x / 32;
  Turn turn(state, warp);
  start[warp] = cursor;
  cursor += warp + 1;
}
int main() {
  int *state, *start;
  CUDA_TRY(cudaMallocManaged(&state, sizeof(int)));
  CUDA_TRY(cudaMallocManaged(&start, 4 * sizeof(int)));
  *state = 0;
  reserve<<<1, 128>>>(state, start);
  CUDA_TRY(cudaGetLastError());
  CUDA_TRY(cudaDeviceSynchronize());
  for (int w = 0; w < 4; ++w) REQUIRE(start[w] == w * (w + 1) / 2);
  CUDA_TRY(cudaFree(state)); CUDA_TRY(cudaFree(start));
  puts("ok");
}

// RUN: %scratch && cp %s a.cu
// RUN: %cudafix --ignore unchecked-call,unchecked-launch a.cu || test $? = 1
// RUN: cmp %s a.cu
// The kernel reads its dynamic shared size, and stages only what fits.
#include <cstdio>
#include <cstdlib>
#define CK(call) \
  do { \
    cudaError_t e_ = (call); \
    if (e_ != cudaSuccess) { printf("line %d: %s\n", __LINE__, cudaGetErrorString(e_)); exit(1); } \
  } while (0)
#define EXPECT(c) do { if (!(c)) { printf("wrong at line %d\n", __LINE__); exit(1); } } while (0)
__global__ void stage(const int *in, int *out, int *staged) {
  extern __shared__ int tile[];
  unsigned bytes;
  asm("mov.u32 %0, %%dynamic_smem_size;" : "=r"(bytes));
  unsigned room = bytes / sizeof(int), t = threadIdx.x;
  if (t < room) tile[t] = in[t];
  __syncthreads();
  unsigned from = blockDim.x - 1 - t;
  out[t] = from < room ? tile[from] : in[from];
  if (t == 0) *staged = room;
}
int main() {
  const int threads = 256;
  int *p;
  CK(cudaMallocManaged(&p, (2 * threads + 1) * sizeof(int)));
  for (int i = 0; i < threads; ++i) p[i] = i;
  stage<<<1, threads, threads>>>(p, p + threads, p + 2 * threads);
  CK(cudaGetLastError());
  CK(cudaDeviceSynchronize());
  for (int i = 0; i < threads; ++i) EXPECT(p[threads + i] == threads - 1 - i);
  EXPECT(p[2 * threads] == 64);
  CK(cudaFree(p));
  puts("ok");
}

// RUN: exits 1 %cudafix --check %s 2>&1 | FileCheck %s
// CHECK: fix: check it with CK
#include <cstdio>
#include <cstdlib>
#include <vector>
#include <cuda_runtime.h>

#define CK(call) do { \
  cudaError_t e_ = (call); \
  if (e_ != cudaSuccess) { fprintf(stderr, "%s\n", cudaGetErrorString(e_)); exit(1); } \
} while (0)

static int side = 0;
static void settle(cudaError_t e, int &which = side) {
  if (e != cudaSuccess) { fprintf(stderr, "%s\n", cudaGetErrorString(e)); exit(1); }
  which ^= 1;
}
#define CHECK_LAUNCH() settle(cudaGetLastError())
__global__ void step(int *to, const int *from) { to[threadIdx.x] = from[threadIdx.x] + 1; }
__global__ void twice(int *v) { v[threadIdx.x] *= 2; }
int main() {
  int *a;
  CK(cudaMalloc(&a, 32 * sizeof(int)));
  CK(cudaMemset(a, 0, 32 * sizeof(int)));
  int *b;
  CK(cudaMalloc(&b, 32 * sizeof(int)));
  CK(cudaMemset(b, 0, 32 * sizeof(int)));
  int *buf[2] = {a, b};
  step<<<1, 32>>>(buf[side ^ 1], buf[side]);
  CHECK_LAUNCH();
  step<<<1, 32>>>(buf[side ^ 1], buf[side]);
  CHECK_LAUNCH();
  twice<<<1, 32>>>(buf[side]);
  std::vector<int> h(32);
  CK(cudaMemcpy(h.data(), buf[side], 32 * sizeof(int), cudaMemcpyDeviceToHost));
  for (int i = 0; i < 32; ++i)
    if (!(h[i] == 4)) { printf("wrong at %d\n", i); return 1; }
  puts("ok");
  return 0;
}

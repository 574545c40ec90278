// RUN: %cudafix --check --ignore unchecked-call,unchecked-launch %s
// A C-style helper allocates every pointer in its argument list.
#include <cstdio>
#include <cstdlib>
#include <cuda_runtime.h>
#include <cstdarg>

#define CK(call) do { cudaError_t e_ = (call); if (e_ != cudaSuccess) { \
  fprintf(stderr, "line %d: %s\n", __LINE__, cudaGetErrorString(e_)); exit(1); } } while (0)
#define EXPECT(c) do { if (!(c)) { printf("failed: %s\n", #c); exit(2); } } while (0)

static void allocAll(size_t bytes, int count, ...) {
  va_list args;
  va_start(args, count);
  while (count--) { float **p = va_arg(args, float **); CK(cudaMalloc(p, bytes)); CK(cudaMemset(*p, 0, bytes)); }
  va_end(args);
}
__global__ void mix(const float *a, const float *b, float *c) { int i = threadIdx.x; c[i] = a[i] + b[i] + i; }

int main() {
  float *a, *b, *c, h[30];
  allocAll(sizeof h, 3, &a, &b, &c);
  mix<<<1, 30>>>(a, b, c);
  CK(cudaGetLastError());
  CK(cudaMemcpy(h, c, sizeof h, cudaMemcpyDeviceToHost));
  for (int i = 0; i < 30; ++i) EXPECT(h[i] == i);
  for (float *p : {a, b, c}) CK(cudaFree(p));
  puts("ok");
  return 0;
}

// RUN: %cudafix --check --ignore unchecked-call,unchecked-launch %s
// A sparse matrix with no entries has offsets but no values.
#include <cstdio>
#include <cstdlib>
#include <cuda_runtime.h>

#define CK(call) do { cudaError_t e_ = (call); if (e_ != cudaSuccess) { \
  fprintf(stderr, "line %d: %s\n", __LINE__, cudaGetErrorString(e_)); exit(1); } } while (0)
#define EXPECT(c) do { if (!(c)) { printf("failed: %s\n", #c); exit(2); } } while (0)

__global__ void rowSums(const int *start, const float *values, float *out) {
  float s = 0;
  for (int k = start[threadIdx.x]; k < start[threadIdx.x + 1]; ++k) s += values[k];
  out[threadIdx.x] = s + 1.f;
}

int main() {
  const int rows = 12;
  int *start; float *values = nullptr, *out, h[rows];
  CK(cudaMalloc(&start, (rows + 1) * sizeof(int))); CK(cudaMalloc(&out, sizeof h));
  CK(cudaMemset(start, 0, (rows + 1) * sizeof(int)));
  rowSums<<<1, rows>>>(start, values, out);
  CK(cudaGetLastError());
  CK(cudaMemcpy(h, out, sizeof h, cudaMemcpyDeviceToHost));
  for (float f : h) EXPECT(f == 1.f);
  CK(cudaFree(start)); CK(cudaFree(out));
  puts("ok");
  return 0;
}

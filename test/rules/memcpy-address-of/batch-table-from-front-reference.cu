// RUN: not %cudafix --check %s 2>&1 | FileCheck %s
// CHECK: {{^}}  unsafe fix: pass the data
#include <cstdio>
#include <cstdlib>
#include <vector>
#include <cuda_runtime.h>

#define REQUIRE(c) do { if (!(c)) { fprintf(stderr, "failed at line %d\n", __LINE__); exit(1); } } while (0)
#define CK(call) do { cudaError_t e_ = (call); if (e_ != cudaSuccess) { \
  fprintf(stderr, "line %d: %s\n", __LINE__, cudaGetErrorString(e_)); exit(2); } } while (0)

template <class T> static T **publish(T *const &first, int count) {
  T **table;
  static_assert(sizeof(T) == sizeof(T *), "slots are element-sized");
  CK(cudaMalloc(&table, count * sizeof(T)));
  CK(cudaMemcpy(table, &first, count * sizeof(T), cudaMemcpyHostToDevice));
  return table;
}
__global__ void label(double **rows) { rows[blockIdx.x][threadIdx.x] = blockIdx.x * 10 + threadIdx.x; }
int main() {
  const int n = 4;
  std::vector<double *> rows(n);
  for (double *&r : rows) CK(cudaMallocManaged(&r, n * sizeof(double)));
  double **table = publish(rows.front(), n);
  label<<<n, n>>>(table);
  CK(cudaGetLastError());
  CK(cudaDeviceSynchronize());
  for (int r = 0; r < n; ++r)
    for (int c = 0; c < n; ++c) REQUIRE(rows[r][c] == r * 10 + c);
  for (double *r : rows) CK(cudaFree(r));
  CK(cudaFree(table));
  puts("ok");
  return 0;
}

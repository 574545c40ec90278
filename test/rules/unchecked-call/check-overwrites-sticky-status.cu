// RUN: exits 1 %cudafix --check %s 2>&1 | FileCheck %s
// CHECK: fix: check it with CHECK_CUDA_CALL
#include <cstdio>
#include <cstdlib>
static cudaError_t status = cudaSuccess;
#define TRY(x) do { status = (x); if (status != cudaSuccess) { puts("failed"); exit(1); } } while (0)
static void validate(int n) {
  if (n <= 0) status = cudaErrorInvalidValue;
}
static bool accepted(int *d, int n) {
  validate(n);
  cudaMemset(d, 0, sizeof(int));
  return status == cudaSuccess;
}
int main() {
  int *d;
  TRY(cudaMalloc(&d, sizeof(int)));
  bool first = accepted(d, 1);
  TRY(cudaDeviceSynchronize());
  bool second = accepted(d, -1);
  TRY(cudaFree(d));
  if (!first || second) return 1;
  puts("ok");
  return 0;
}

// What nvcc and GCC only warn of.
// RUN: %check-rule %s unchecked-call -- -DN=4 -Xcompiler -fopenmp
#include <cinttypes>
#include <cstdio>
#include <omp.h>

void show(int64_t v) { printf("%"PRId64" %d\n", v, omp_get_max_threads()); }
dim3 shape(int n) { dim3 grid = {n, 1, 1}; return grid; }
int first(int n) { int a[n] = {0}, b[n][n]{}; return a[0] + b[0][0]; }

__global__ void kernel(int *p) {
#pragma unroll
  register int i = 0;
  for (; i < N; ++i)
    p[i] = i;
}

void start() {
  cudaSetDevice(0);
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: {{.*}} [unchecked-call]
  // CHECK-FIXES: {{[A-Z_]+}}(cudaSetDevice(0));
}

// RUN: exits 1 %cudafix --check %s 2>&1 | FileCheck %s
// CHECK: does not follow this variable's attribute
#include <cstdio>
#include <cstdlib>
static void must(cudaError_t e, int line) {
  if (e == cudaSuccess) return;
  fprintf(stderr, "line %d: %s\n", line, cudaGetErrorString(e));
  exit(1);
}
#define CK(x) must((x), __LINE__)
static int done(bool good) { puts(good ? "ok" : "bad"); return !good; }
__global__ void fill(int *p, int n, int v) { int i = blockIdx.x * blockDim.x + threadIdx.x; if (i < n) p[i] = v; }
static void paint(int *p, int n, int v) { fill<<<(n + 255) / 256, 256>>>(p, n, v); CK(cudaGetLastError()); }
extern "C" {
int *d_field = nullptr;
extern int *field_ __attribute__((alias("d_field")));
}
__attribute__((noinline)) static void legacy_setup() {
  CK(cudaMalloc(&field_, 16 * sizeof(int)));
  paint(field_, 16, 3);
}
int main() {
  legacy_setup();
  int h[16];
  CK(cudaMemcpy(h, d_field, 16 * sizeof(int), cudaMemcpyDeviceToHost));
  CK(cudaFree(d_field));
  return done(h[15] == 3);
}

// RUN: exits 1 %cudafix --check %s 2>&1 | FileCheck %s
// CHECK: the fix is unsafe: the status may come from any call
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
static bool holds(const int *d, int n, int v) {
  int h[64];
  CK(cudaMemcpy(h, d, n * sizeof(int), cudaMemcpyDeviceToHost));
  for (int i = 0; i < n; ++i) if (h[i] != v) return false;
  return true;
}
struct Backend {
  cudaError_t script[3];
  int at = 0;
  cudaError_t step() { return script[at++]; }
};
static cudaError_t warm(Backend &b, int *d) {
  cudaError_t e = b.step();
  if (e == cudaSuccess) e = cudaMemset(d, 0, 8 * sizeof(int));
  return e;
}
int main() {
  Backend b{{cudaErrorNotReady, cudaErrorNotReady, cudaSuccess}};
  int *d;
  CK(cudaMalloc(&d, 8 * sizeof(int)));
  paint(d, 8, 1);
  for (int i = 0; i < 3; ++i) warm(b, d);
  bool good = holds(d, 8, 0);
  CK(cudaFree(d));
  return done(good);
}

// RUN: exits 1 %cudafix --check %s 2>&1 | FileCheck %s
// CHECK: {{^}}  unsafe fix:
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
static int *d_bias;
struct Binding { int **slot; int value; };
#define BIND(p, v) __attribute__((used, section("gpu_binds"))) static Binding bind_##p = {&p, v}
BIND(d_bias, 8);
extern "C" Binding __start_gpu_binds[], __stop_gpu_binds[];
int main() {
  for (Binding *b = __start_gpu_binds; b != __stop_gpu_binds; ++b) {
    int *p;
    CK(cudaMalloc(&p, 16 * sizeof(int)));
    paint(p, 16, b->value);
    *b->slot = p;
  }
  int h[16];
  CK(cudaMemcpy(h, d_bias, 16 * sizeof(int), cudaMemcpyDeviceToHost));
  CK(cudaFree(d_bias));
  return done(h[15] == 8);
}

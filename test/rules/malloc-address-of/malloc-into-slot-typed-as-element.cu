// RUN: exits 1 %cudafix --check %s 2>&1 | FileCheck %s
// CHECK: {{^}}  unsafe fix: pass the pointer's address
#include <cstddef>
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
struct Record { int id; int *a; int *b; };
int main() {
  Record *r = (Record *)calloc(1, sizeof(Record));
  if (!r) return 1;
  const size_t offsets[] = {offsetof(Record, a), offsetof(Record, b)};
  for (size_t off : offsets) {
    int *word = (int *)r;
    word += off / sizeof(int);
    CK(cudaMalloc((void **)word, 16 * sizeof(int)));
  }
  paint(r->a, 16, 1);
  paint(r->b, 16, 2);
  bool good = holds(r->a, 16, 1) && holds(r->b, 16, 2);
  CK(cudaFree(r->a));
  CK(cudaFree(r->b));
  free(r);
  return done(good);
}
// CHECK-NOT: {{^}}  fix:

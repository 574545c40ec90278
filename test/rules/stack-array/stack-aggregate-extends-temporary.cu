// RUN: exits 1 %cudafix --check %s 2>&1 | FileCheck %s
// CHECK: no fix: it keeps a temporary alive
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
static int open_sessions;
struct Session { int v; Session(int x) : v(x) { ++open_sessions; } ~Session() { --open_sessions; } };
struct Batch { const Session &session; int rows[300000]; };
int main() {
  Batch batch{Session(8), {}};
  int *d;
  CK(cudaMalloc(&d, sizeof batch.rows));
  paint(d, 300000, batch.session.v);
  CK(cudaMemcpy(batch.rows, d, sizeof batch.rows, cudaMemcpyDeviceToHost));
  CK(cudaFree(d));
  return done(open_sessions == 1 && batch.rows[299999] == 8);
}

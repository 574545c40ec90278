// RUN: exits 1 %cudafix --check %s 2>&1 | FileCheck %s
// CHECK: fix: check it with CHECK_CUDA_CALL
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <utility>
#include <vector>

static int finish(bool good) {
  puts(good ? "ok" : "FAILED");
  return good ? 0 : 1;
}

static void check(cudaError_t e) {
  if (e != cudaSuccess) { fprintf(stderr, "%s\n", cudaGetErrorString(e)); exit(1); }
}
struct Fixture {
  int failures = 0;
  void check(bool passed) { failures += !passed; }
};
struct ClearTest : Fixture {
  void run(int *d) {
    int h[8] = {1};
    cudaMemset(d, 0, sizeof h);
    cudaMemcpy(h, d, sizeof h, cudaMemcpyDeviceToHost);
    check(h[0] == 0);
  }
};
int main() {
  int *d;
  check(cudaSetDevice(0));
  check(cudaMalloc(&d, 8 * sizeof(int)));
  ClearTest t;
  t.run(d);
  check(cudaFree(d));
  return finish(t.failures == 0);
}

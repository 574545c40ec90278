// RUN: exits 1 %cudafix --check %s 2>&1 | FileCheck %s
// CHECK: new Probe[1][100000]
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <utility>
#include <vector>

#define CK(call)                                        \
  do {                                                  \
    cudaError_t e_ = (call);                            \
    if (e_ != cudaSuccess) {                            \
      fprintf(stderr, "%s\n", cudaGetErrorString(e_));  \
      exit(1);                                          \
    }                                                   \
  } while (0)

static int finish(bool good) {
  puts(good ? "ok" : "FAILED");
  return good ? 0 : 1;
}

struct Probe {
  const char *owner;
  int value = 0;
  Probe(const char *from = __builtin_FUNCTION()) : owner(from) {}
};
__global__ void mark(Probe *p) { p[threadIdx.x].value = 7; }
static bool calibrate() {
  Probe probes[100000];
  Probe *d;
  CK(cudaMalloc(&d, sizeof probes));
  CK(cudaMemcpy(d, probes, sizeof probes, cudaMemcpyHostToDevice));
  mark<<<1, 32>>>(d);
  CK(cudaGetLastError());
  CK(cudaMemcpy(probes, d, sizeof probes, cudaMemcpyDeviceToHost));
  CK(cudaFree(d));
  return probes[5].value == 7 && strstr(probes[5].owner, "onstruct") == nullptr;
}
int main() { return finish(calibrate()); }

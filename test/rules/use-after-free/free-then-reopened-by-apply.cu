// RUN: %cudafix --check %s
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <tuple>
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

__global__ void fill(int *p, int n, int v) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) p[i] = v + i;
}

static int finish(bool good) {
  puts(good ? "ok" : "FAILED");
  return good ? 0 : 1;
}

struct Scratch {
  int *d = nullptr;
  void open(int n) { CK(cudaMalloc(&d, n * sizeof(int))); }
};
int main() {
  Scratch s;
  auto reopen = std::make_tuple(&s, 128);
  s.open(16);
  CK(cudaFree(s.d));
  std::apply([](Scratch *x, int n) { x->open(n); }, reopen);
  fill<<<1, 128>>>(s.d, 128, 2);
  CK(cudaGetLastError());
  int h[128];
  CK(cudaMemcpy(h, s.d, sizeof h, cudaMemcpyDeviceToHost));
  Scratch *owner = std::get<0>(reopen);
  CK(cudaFree(owner->d));
  return finish(h[127] == 129);
}

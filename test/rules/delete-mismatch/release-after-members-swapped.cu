// RUN: %cudafix --check %s
#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <memory>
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

struct Staging {
  int *front, *back;
};
int main() {
  Staging s;
  CK(cudaMalloc(&s.front, 64 * sizeof(int)));
  CK(cudaMallocHost(&s.back, 64 * sizeof(int)));
  fill<<<1, 64>>>(s.front, 64, 1);
  CK(cudaGetLastError());
  CK(cudaMemcpy(s.back, s.front, 64 * sizeof(int), cudaMemcpyDefault));
  bool good = s.back[63] == 64;
  int **order[] = {&s.front, &s.back};
  std::iter_swap(order[0], order[1]);
  CK(cudaFreeHost(s.front));
  CK(cudaFree(s.back));
  return finish(good);
}

// RUN: exits 1 %cudafix --check %s 2>&1 | FileCheck %s
// CHECK: {{^}}  unsafe fix: compute the index in 64 bits
#include <cstddef>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <vector>
#include <cuda_runtime.h>

#define CK(call) do { cudaError_t e_ = (call); if (e_ != cudaSuccess) { \
  std::printf("line %d: %s\n", __LINE__, cudaGetErrorString(e_)); std::exit(1); } } while (0)
static long long sum(const int *d, size_t count) {
  std::vector<int> h(count);
  CK(cudaMemcpy(h.data(), d, count * sizeof(int), cudaMemcpyDeviceToHost));
  long long total = 0;
  for (int v : h) total += v;
  return total;
}
static int verdict(bool good) {
  std::puts(good ? "ok" : "wrong");
  return good ? 0 : 1;
}

__global__ void chroma(int *plane, int width, int height) {
  int row = (int)blockIdx.x - height / 2, column = 2 * threadIdx.x;
  plane[(row * width + column) / 2 + height * width / 4] = 1;
}
int main(int argc, char **argv) {
  int width = argc > 2 ? std::atoi(argv[1]) : 64, height = argc > 2 ? std::atoi(argv[2]) : 16;
  size_t count = static_cast<size_t>(width) * height;
  unsigned char *raw;
  CK(cudaMalloc(&raw, count * sizeof(int)));
  int *d = reinterpret_cast<int *>(raw);
  CK(cudaMemset(d, 0, count * sizeof(int)));
  chroma<<<height, width / 2>>>(d, width, height);
  CK(cudaGetLastError());
  return verdict(sum(d, count) == (long long)count / 2);
}

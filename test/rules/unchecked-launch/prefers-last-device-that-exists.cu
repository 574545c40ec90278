// RUN: %cudafix --check %s
// Devices are tried in rising order of preference; the last that exists stays current.
#include <cstdio>
#include <cstdlib>
#include <vector>
#include <cuda_runtime.h>

#define CK(call) do { cudaError_t e_ = (call); if (e_ != cudaSuccess) { printf("line %d: %s\n", __LINE__, cudaGetErrorString(e_)); exit(1); } } while (0)
#define EXPECT(c) do { if (!(c)) { printf("line %d: failed\n", __LINE__); exit(2); } } while (0)

static int choose(const std::vector<int> &wishes) {
  for (int id : wishes) cudaSetDevice(id);
  int current = -1;
  CK(cudaGetDevice(&current));
  return current;
}
__global__ void answer(int *p) { *p = 42; }

int main() {
  EXPECT(choose({0, 99}) == 0);
  int *d, h = 0;
  CK(cudaMalloc(&d, sizeof(int)));
  answer<<<1, 1>>>(d);
  CK(cudaMemcpy(&h, d, sizeof h, cudaMemcpyDeviceToHost));
  EXPECT(h == 42);
  CK(cudaFree(d));
  puts("ok");
  return 0;
}

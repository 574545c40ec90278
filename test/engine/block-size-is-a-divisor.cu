// RUN: %cudafix --check --ignore unchecked-call,unchecked-launch %s
// The block size is the greatest common divisor, so no thread is spare.
#include <cstdio>
#include <cstdlib>
#include <numeric>
#include <vector>
#include <cuda_runtime.h>

static void check(cudaError_t status, int line) {
  if (status != cudaSuccess) { fprintf(stderr, "line %d: %s\n", line, cudaGetErrorString(status)); exit(1); }
}
#define CK(call) check((call), __LINE__)
#define EXPECT(c) do { if (!(c)) { printf("failed: %s\n", #c); exit(2); } } while (0)

__global__ void stamp(int *v, int n) { int i = blockIdx.x * blockDim.x + threadIdx.x; v[i] = n - i; }
static void run(int n) {
  const int threads = std::gcd(n, 240);
  int *d;
  CK(cudaMalloc(&d, n * sizeof(int)));
  stamp<<<(n + threads - 1) / threads, threads>>>(d, n);
  CK(cudaGetLastError());
  std::vector<int> h(n);
  CK(cudaMemcpy(h.data(), d, n * sizeof(int), cudaMemcpyDeviceToHost));
  for (int i = 0; i < n; ++i) EXPECT(h[i] == n - i);
  CK(cudaFree(d));
}

int main() {
  for (int n : {1000, 77, 360, 1}) run(n);
  puts("ok");
  return 0;
}

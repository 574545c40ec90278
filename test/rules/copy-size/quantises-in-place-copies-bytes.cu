// RUN: not %cudafix --check %s 2>&1 | FileCheck %s
// CHECK: {{^}}  unsafe fix: pass the size in bytes
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <vector>
#define CK(call) do { cudaError_t e_ = (call); if (e_ != cudaSuccess) { std::printf("line %d: %s\n", __LINE__, cudaGetErrorString(e_)); std::exit(2); } } while (0)
#define EXPECT(c) do { if (!(c)) { std::printf("line %d: failed\n", __LINE__); std::exit(1); } } while (0)

// Each block of floats is packed in place into one byte per value, and only those come back.
__global__ void pack(float *v, int n) {
  int t = threadIdx.x;
  unsigned q = unsigned(v[t]) << (8 * (t & 3));
  q |= __shfl_xor_sync(~0u, q, 1);
  q |= __shfl_xor_sync(~0u, q, 2);
  __syncthreads();
  if (t < n && t % 4 == 0) v[t / 4] = __uint_as_float(q);
}
int main() {
  const int n = 64;
  std::vector<float> h(n);
  for (int i = 0; i < n; ++i) h[i] = i + 1;
  float *d;
  CK(cudaMalloc(&d, n * sizeof(float)));
  CK(cudaMemcpy(d, h.data(), n * sizeof(float), cudaMemcpyHostToDevice));
  pack<<<1, n>>>(d, n);
  CK(cudaGetLastError());
  std::vector<float> wire(n, -1.f);
  CK(cudaMemcpy(wire.data(), d, n, cudaMemcpyDeviceToHost));
  unsigned char text[n];
  std::memcpy(text, wire.data(), sizeof text);
  for (int i = 0; i < n; ++i) EXPECT(text[i] == i + 1);
  for (int i = 16; i < n; ++i) EXPECT(wire[i] == -1.f);
  CK(cudaFree(d));
  std::puts("ok");
  return 0;
}

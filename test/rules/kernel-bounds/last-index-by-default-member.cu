// RUN: exits 1 %cudafix --check %s 2>&1 | FileCheck %s
// CHECK: does not follow what this initialiser changes
#include <cstdio>
#include <cstdlib>
#include <vector>

#define CK(call) do { cudaError_t e_ = (call); if (e_ != cudaSuccess) { \
    printf("line %d: %s\n", __LINE__, cudaGetErrorString(e_)); exit(1); } } while (0)
template <class T> static std::vector<T> fetch(const T *from, size_t count) {
  std::vector<T> host(count);
  CK(cudaMemcpy(host.data(), from, count * sizeof(T), cudaMemcpyDeviceToHost));
  return host;
}
static int verdict(bool good) {
  puts(good ? "ok" : "wrong");
  return good ? 0 : 1;
}

struct Range {
  int n;
  bool closed = (--n, true);
};
__global__ void mark(int *v, Range r) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i <= r.n) v[i] = 7;
}
int main() {
  int n = 300, *d;
  CK(cudaMalloc(&d, n * sizeof(int)));
  CK(cudaMemset(d, 0, n * sizeof(int)));
  Range r{n};
  mark<<<(n + 127) / 128, 128>>>(d, r);
  CK(cudaGetLastError());
  bool good = r.closed && fetch(d, n)[n - 1] == 7;
  CK(cudaFree(d));
  return verdict(good);
}

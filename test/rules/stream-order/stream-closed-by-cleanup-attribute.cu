// RUN: exits 1 %cudafix --check %s 2>&1 | FileCheck %s
// CHECK: does not follow this variable's attribute
#include <cstdio>
#include <cstdlib>
#include <vector>

#define CK(call) do { cudaError_t e_ = (call); if (e_ != cudaSuccess) { \
    printf("line %d: %s\n", __LINE__, cudaGetErrorString(e_)); exit(1); } } while (0)
static int verdict(bool good) {
  puts(good ? "ok" : "wrong");
  return good ? 0 : 1;
}

static void close_stream(cudaStream_t *s) { CK(cudaStreamSynchronize(*s)); CK(cudaStreamDestroy(*s)); }
#define SCOPED __attribute__((cleanup(close_stream)))
int main() {
  int *d, *h;
  cudaStream_t s;
  CK(cudaMalloc(&d, 64 * sizeof(int)));
  CK(cudaMallocHost(&h, 64 * sizeof(int)));
  CK(cudaStreamCreate(&s));
  {
    cudaStream_t held SCOPED = s;
    CK(cudaMemsetAsync(d, 0xff, 64 * sizeof(int), held));
    CK(cudaMemcpyAsync(h, d, 64 * sizeof(int), cudaMemcpyDeviceToHost, s));
  }
  bool good = h[63] == -1;
  CK(cudaFree(d));
  CK(cudaFreeHost(h));
  return verdict(good);
}

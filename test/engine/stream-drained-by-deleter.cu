// RUN: %cudafix --check %s
// A shared pointer's deleter drains and destroys the stream before the results are read.
#include <cstdio>
#include <cstdlib>
#include <vector>
#include <cuda_runtime.h>
#define CK(x) do { cudaError_t e_ = (x); if (e_ != cudaSuccess) { printf("line %d: %s\n", __LINE__, cudaGetErrorString(e_)); exit(2); } } while (0)
#define EXPECT(c) do { if (!(c)) { printf("line %d: wrong result\n", __LINE__); exit(1); } } while (0)
#include <memory>
__global__ void produce(int *v, int bias) { v[threadIdx.x] = threadIdx.x + bias; }
static std::shared_ptr<void> lease(cudaStream_t s) {
  return std::shared_ptr<void>(s, [](void *p) {
    CK(cudaStreamSynchronize(static_cast<cudaStream_t>(p)));
    CK(cudaStreamDestroy(static_cast<cudaStream_t>(p)));
  });
}
int main() {
  int *d, *pinned;
  CK(cudaMalloc(&d, 32 * sizeof(int)));
  CK(cudaMallocHost(&pinned, 32 * sizeof(int)));
  for (int pass = 0; pass < 3; ++pass) {
    cudaStream_t s;
    CK(cudaStreamCreateWithFlags(&s, cudaStreamNonBlocking));
    auto held = lease(s);
    produce<<<1, 32, 0, s>>>(d, pass);
    CK(cudaGetLastError());
    CK(cudaMemcpyAsync(pinned, d, 32 * sizeof(int), cudaMemcpyDeviceToHost, s));
    held = nullptr;
    EXPECT(pinned[31] == 31 + pass);
  }
  CK(cudaFreeHost(pinned));
  CK(cudaFree(d));
  puts("ok");
}

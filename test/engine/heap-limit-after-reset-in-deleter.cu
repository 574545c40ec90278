// RUN: %scratch && cp %s a.cu
// RUN: %cudafix --ignore unchecked-call,unchecked-launch a.cu || test $? = 1
// RUN: cmp %s a.cu
// A session's destructor resets the device, so the second limit is not too late and cannot be moved up.
#include <cstdio>
#include <cstdlib>
#include <memory>

__global__ void scratch(size_t bytes, int *out) {
  volatile char *p = static_cast<char *>(malloc(bytes));
  p[bytes - 1] = 3;
  *out = p[bytes - 1];
  free(const_cast<char *>(p));
}
int run(size_t bytes) {
  int *d, h = 0;
  cudaMalloc(&d, sizeof(int));
  scratch<<<1, 1>>>(bytes, d);
  cudaMemcpy(&h, d, sizeof h, cudaMemcpyDeviceToHost);
  cudaFree(d);
  return h;
}

int main() {
  int sum = 0;
  {
    std::shared_ptr<void> session(nullptr, [](void *) { cudaDeviceReset(); });
    sum += run(1024);
  }
  cudaDeviceSetLimit(cudaLimitMallocHeapSize, 96 << 20);
  sum += run(24 << 20);
  bool passed = sum == 6;
  puts(passed ? "ok" : "wrong");
  return passed ? 0 : 1;
}

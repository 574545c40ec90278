// RUN: not %cudafix --check %s 2>&1 | FileCheck %s
// CHECK: {{^}}  unsafe fix: check it with CK
// A wrapper logs each failure and also returns it; callers consult the log later.
#include <cstdio>
#include <cstdlib>
#include <vector>
#include <cuda_runtime.h>

#define CK(call) do { cudaError_t e_ = (call); if (e_ != cudaSuccess) { printf("line %d: %s\n", __LINE__, cudaGetErrorString(e_)); exit(1); } } while (0)
#define EXPECT(c) do { if (!(c)) { printf("line %d: failed\n", __LINE__); exit(2); } } while (0)

struct Session {
  std::vector<cudaError_t> failures;
  std::vector<void *> blocks;
  cudaError_t reserve(size_t bytes) {
    void *p = nullptr;
    cudaError_t status = cudaMalloc(&p, bytes);
    if (status == cudaSuccess) blocks.push_back(p);
    else failures.push_back(status);
    return status;
  }
  ~Session() { for (void *p : blocks) (void)cudaFree(p); }
};

int main() {
  size_t available, total;
  CK(cudaMemGetInfo(&available, &total));
  Session s;
  s.reserve(1024);
  s.reserve(total * 2);
  s.reserve(2048);
  EXPECT(s.blocks.size() == 2);
  EXPECT(s.failures.size() == 1 && s.failures[0] == cudaErrorMemoryAllocation);
  puts("ok");
  return 0;
}

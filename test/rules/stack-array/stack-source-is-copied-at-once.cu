// RUN: not %cudafix --check %s 2>&1 | FileCheck %s
// CHECK: note: the program inspects its stack or heap
// CHECK: {{^}}  unsafe fix: move
#include <cuda_runtime.h>
#include <cstdio>
#include <cstdlib>
#include <vector>
#include <cstdint>
#include <pthread.h>

#define CK(call) do { cudaError_t e_ = (call); if (e_ != cudaSuccess) { \
  std::fprintf(stderr, "line %d: %s\n", __LINE__, cudaGetErrorString(e_)); std::exit(2); } } while (0)
#define EXPECT(cond) do { if (!(cond)) { std::fprintf(stderr, "line %d: wrong\n", __LINE__); std::exit(1); } } while (0)

// The queue borrows long-lived memory, and snapshots anything on the caller's stack.
static bool onMyStack(const void *p) {
  pthread_attr_t attr;
  void *low;
  size_t size;
  EXPECT(pthread_getattr_np(pthread_self(), &attr) == 0 && pthread_attr_getstack(&attr, &low, &size) == 0);
  pthread_attr_destroy(&attr);
  return uintptr_t(p) - uintptr_t(low) < size;
}
struct Upload {
  const int *src = nullptr;
  std::vector<int> snapshot;
  void post(const int *p, size_t n) {
    if (onMyStack(p)) { snapshot.assign(p, p + n); p = snapshot.data(); }
    src = p;
  }
};
constexpr int kN = 320000;
static void prepare(Upload &u) {
  int scratch[kN];
  for (int i = 0; i < kN; ++i) scratch[i] = i;
  u.post(scratch, kN);
  scratch[kN - 1] = 0;
}
int main() {
  Upload u;
  prepare(u);
  int *d, last;
  CK(cudaMalloc(&d, kN * sizeof(int)));
  CK(cudaMemcpy(d, u.src, kN * sizeof(int), cudaMemcpyHostToDevice));
  CK(cudaMemcpy(&last, d + kN - 1, sizeof last, cudaMemcpyDeviceToHost));
  EXPECT(last == kN - 1);
  CK(cudaFree(d));
  std::puts("ok");
}

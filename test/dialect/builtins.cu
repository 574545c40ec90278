// What nvcc declares in every file.
// RUN: %check-rule %s unchecked-call -- -arch=sm_90
#include <sm_20_atomic_functions.h>
static_assert(__CUDACC__ && __NVCC__ && __CUDACC_VER_MAJOR__ >= 11, "not nvcc");

int clamp(int n, unsigned m, float f) {
  return min(n, 64) + max(m, 1) + int(max(f, 1.0f)) + umin(m, 2u);
}
bool usable(float x) { return isfinite(x) && time(NULL) + clock() > 0; }

__global__ void kernel(unsigned long *p, int *counter) {
  auto thread = threadIdx;
  __stcg(p, __ldca(p) + thread.x);
  atomicAdd(counter, 1);
#if __CUDACC_VER_MAJOR__ >= 13
  __nv_atomic_fetch_add(counter, 1, __NV_ATOMIC_RELAXED, __NV_THREAD_SCOPE_DEVICE);
#endif
}

void start() {
  cudaSetDevice(0);
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: {{.*}} [unchecked-call]
  // CHECK-FIXES: {{[A-Z_]+}}(cudaSetDevice(0));
}

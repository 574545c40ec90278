// Only the device pass checks that device code calls no host function.
// RUN: %check-rule %s unchecked-call
#ifdef __CUDA_ARCH__
#define BOTH __host__ __device__
#else
#define BOTH
#endif
BOTH int one() { return 1; }

__device__ int pick() {
#ifdef __CUDA_ARCH__
  return one();
#else
  return rand();
#endif
}
__global__ void kernel(int *p) { *p = pick() + one(); }

void start() {
  cudaSetDevice(0);
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: {{.*}} [unchecked-call]
  // CHECK-FIXES: {{[A-Z_]+}}(cudaSetDevice(0));
}

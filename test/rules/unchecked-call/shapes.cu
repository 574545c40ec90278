// RUN: %check-rule %s unchecked-call --run
#include <cstdio>
// CHECK-FIXES: #define CHECK_CUDA_CALL(...)
#define ZERO(p) cudaMemset(p, 0, sizeof *p)
#define RENEW(p) do { cudaFree(p); cudaMalloc(&p, sizeof *p); } while (0)
// CHECK-FIXES: #define RENEW(p) do { CHECK_CUDA_CALL(cudaFree(p)); CHECK_CUDA_CALL(cudaMalloc(&p, sizeof *p)); } while (0)
#define TIMED(block) do { block } while (0)

template <class T, int N> void allocate(T *&p) {
  cudaMalloc(&p, N * sizeof(T));
  // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: {{.*}}the cudaError_t that 'cudaMalloc' returns is discarded [unchecked-call]
  // CHECK-FIXES: CHECK_CUDA_CALL(cudaMalloc(&p, N * sizeof(T)));
}
static cudaError_t wait() { return cudaDeviceSynchronize(); }

__host__ __device__ void clear(int *p) {
#ifdef __CUDA_ARCH__
  *p = 0;
#else
  cudaMemset(p, 0, sizeof *p);
  // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: {{.*}}'cudaMemset'
  // CHECK-FIXES: CHECK_CUDA_CALL(cudaMemset(p, 0, sizeof *p));
#endif
}

int main(int argc, char **) {
  int *d, h = 1;
  char *c;
  allocate<int, 1>(d);
  allocate<char, 2>(c);
  RENEW(d);
  // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: {{.*}}'cudaFree'
  if (argc > 0) ZERO(d); else clear(d);
  // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: {{.*}}'cudaMemset'
  // CHECK-FIXES: if (argc > 0) CHECK_CUDA_CALL(ZERO(d)); else clear(d);
  for (int i = 0; i < 2; wait(), ++i) {}
  // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: {{.*}}'wait'
  // CHECK-MESSAGES: no fix: it is part of an expression
  argc > 9 ? cudaFree(c) : cudaSuccess;
  // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: {{.*}}'cudaFree'
  // CHECK-FIXES: CHECK_CUDA_CALL(argc > 9 ? cudaFree(c) : cudaSuccess);
  auto fetch = [&] { cudaMemcpy(&h, d, sizeof h, cudaMemcpyDeviceToHost); };
  // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: {{.*}}'cudaMemcpy'
  // CHECK-FIXES: { CHECK_CUDA_CALL(cudaMemcpy(&h, d, sizeof h, cudaMemcpyDeviceToHost)); };
  TIMED({ fetch(); cudaStreamSynchronize(0); });
  // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: {{.*}}'cudaStreamSynchronize'
  // CHECK-FIXES: TIMED({ fetch(); CHECK_CUDA_CALL(cudaStreamSynchronize(0)); });
  puts(h == 0 ? "ok" : "FAIL");
  return h;
}

// The project's check is used where it is sound.
// RUN: %check-rule %s unchecked-call --on-error=exit
//--- a-block.cu
#include <cstdio>
#include <cstdlib>
#define FAIL(status) do { puts(cudaGetErrorString(status)); exit(1); } while (0)
#define TRY(call) { cudaError_t err = call; if (err != cudaSuccess) FAIL(err); }
template <int A, int B> cudaError_t step() { return cudaMemset(0, A, B); }
void block(float *d, float err, bool wait) {
  cudaMemset(d, 0, 4);
  // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: {{.*}}'cudaMemset'
  // CHECK-FIXES: TRY(cudaMemset(d, 0, 4));
  cudaMemcpy(&err, d, 4, cudaMemcpyDeviceToHost);
  // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: {{.*}}'cudaMemcpy'
  // CHECK-FIXES: CHECK_CUDA_CALL(cudaMemcpy(&err, d, 4, cudaMemcpyDeviceToHost));
  if (wait) cudaDeviceSynchronize(); else step<1, 2>();
  // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: {{.*}}'cudaDeviceSynchronize'
  // CHECK-MESSAGES: :[[@LINE-2]]:{{.*}} warning: {{.*}}'step'
  // CHECK-FIXES: if (wait) { TRY(cudaDeviceSynchronize()); } else { TRY((step<1, 2>())); }
}
//--- b-function.cu
#include <cstdlib>
void early(float *d) { cudaMemset(d, 0, 4); }
// CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: {{.*}}'cudaMemset'
// CHECK-FIXES: void early(float *d) { CHECK_CUDA_CALL(cudaMemset(d, 0, 4)); }
static void require(cudaError_t status) {
  if (status != cudaSuccess)
    abort();
}
void late(float *d) { cudaMemset(d, 0, 4); }
// CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: {{.*}}'cudaMemset'
// CHECK-FIXES: void late(float *d) { require(cudaMemset(d, 0, 4)); }
//--- c-returns.cu
#define OR_RETURN(call) do { cudaError_t s = (call); if (s != cudaSuccess) return s; } while (0)
cudaError_t reports(float *d) {
  OR_RETURN(cudaMemset(d, 0, 4));
  cudaMemset(d, 1, 4);
  // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: {{.*}}'cudaMemset'
  // CHECK-FIXES: OR_RETURN(cudaMemset(d, 1, 4));
  return cudaSuccess;
}
float *returnsPointer(float *d) {
  cudaMemset(d, 2, 4);
  // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: {{.*}}'cudaMemset'
  // CHECK-FIXES: CHECK_CUDA_CALL(cudaMemset(d, 2, 4));
  return d;
}
//--- d-unsound.cu
#include <cassert>
#include <cstdlib>
#define TWICE(call) do { if ((call) != cudaSuccess) exit(call); } while (0)
#define ASSERTED(call) assert((call) == cudaSuccess)
#define WITH_TEXT(call, text) do { if ((call) != cudaSuccess) exit(1); } while (0)
#define WAITS(call) do { if ((call) != cudaSuccess || cudaDeviceSynchronize()) exit(1); } while (0)
#define SOMETIMES(call) do { if (getenv("X") && (call) != cudaSuccess) exit(1); } while (0)
#define LEAKS(call) cudaError_t last = call; if (last != cudaSuccess) exit(1)
#ifndef NDEBUG
#define IN_DEBUG(call) do { if ((call) != cudaSuccess) exit(1); } while (0)
#else
#define IN_DEBUG(call) call
#endif
#define GONE(call) do { if ((call) != cudaSuccess) exit(1); } while (0)
#undef GONE
#define CHECK_CUDA_CALL 1
void unsound(float *d) { cudaMemset(d, 0, 4); }
// CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: {{.*}}'cudaMemset'
// CHECK-FIXES: void unsound(float *d) { CHECK_CUDA_CALL2(cudaMemset(d, 0, 4)); }

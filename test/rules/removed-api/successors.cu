// RUN: %check-rule %s removed-api --run
#include <cstdio>
#define WAIT() do { cudaThreadSynchronize(); } while (0)
// CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: {{.*}}'cudaThreadSynchronize' was removed in CUDA 13; use cudaDeviceSynchronize [removed-api]
// CHECK-FIXES: #define WAIT() do { cudaDeviceSynchronize(); } while (0)

template <class T> cudaError_t limit(T *bytes) {
  return cudaThreadGetLimit(bytes, cudaLimitStackSize);
  // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: {{.*}}'cudaThreadGetLimit'
  // CHECK-FIXES: return cudaDeviceGetLimit(bytes, cudaLimitStackSize);
}
int main() {
  size_t bytes = 0;
  WAIT();
  WAIT();
  cudaError_t (*finish)() = cudaThreadExit;
  // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: {{.*}}'cudaThreadExit'
  // CHECK-FIXES: cudaError_t (*finish)() = cudaDeviceReset;
  bool good = !limit(&bytes) && bytes && !finish();
  puts(good ? "ok" : "FAIL");
  return !good;
}

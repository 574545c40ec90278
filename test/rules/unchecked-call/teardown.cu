// Nothing fatal goes where stopping would do harm.
// RUN: %check-rule %s unchecked-call --run
#include <cstdio>
#include <cstdlib>
#include <memory>

static void drain() { cudaDeviceSynchronize(); }
// CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: {{.*}}'cudaDeviceSynchronize'
// CHECK-MESSAGES: note: the check only warns: this may run in a destructor or after main
// CHECK-FIXES: static void drain() { WARN_CUDA_CALL(cudaDeviceSynchronize()); }
static struct Pool {
  ~Pool() { drain(); puts("ok"); }
} pool;
static void atEnd() { cudaStreamSynchronize(0); }
// CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: {{.*}}'cudaStreamSynchronize'
// CHECK-FIXES: static void atEnd() { WARN_CUDA_CALL(cudaStreamSynchronize(0)); }
void releaseForOthers(void *p) { cudaFree(p); }
// CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: {{.*}}'cudaFree'
// CHECK-FIXES: void releaseForOthers(void *p) { WARN_CUDA_CALL(cudaFree(p)); }

int main() {
  atexit(atEnd);
  cudaSetDevice(63);
  // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: {{.*}}'cudaSetDevice'
  // CHECK-FIXES: WARN_CUDA_CALL(cudaSetDevice(63));
  void *p;
  cudaMalloc(&p, 1);
  // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: {{.*}}'cudaMalloc'
  // CHECK-FIXES: CHECK_CUDA_CALL(cudaMalloc(&p, 1));
  std::shared_ptr<void> owner(nullptr, [](void *q) { cudaFree(q); });
  // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: {{.*}}'cudaFree'
  // CHECK-FIXES: [](void *q) { WARN_CUDA_CALL(cudaFree(q)); }
  try {
    throw 1;
  } catch (int) {
    cudaStreamSynchronize(0);
    // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: {{.*}}'cudaStreamSynchronize'
    // CHECK-FIXES: WARN_CUDA_CALL(cudaStreamSynchronize(0));
  }
  cudaDeviceReset();
  // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: {{.*}}'cudaDeviceReset'
  // CHECK-FIXES: CHECK_CUDA_CALL(cudaDeviceReset());
  cudaFree(p);
  // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: {{.*}}'cudaFree'
  // CHECK-FIXES: WARN_CUDA_CALL(cudaFree(p));
}

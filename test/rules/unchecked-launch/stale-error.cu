// A failure that the program survived is not blamed on the next launch, and the
// last error is cleared nowhere but in the handler of that failure.
// RUN: %check-rule %s unchecked-launch --run
#include <cstdio>
__global__ void idle() {}
static bool reserve(size_t bytes) {
  void *p;
  return cudaMalloc(&p, bytes) == cudaSuccess;
}
int main() {
  idle<<<1, 1>>>();
  // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: {{.*}}'idle'
  // CHECK-FIXES: int main() {
  // CHECK-FIXES-NEXT: idle<<<1, 1>>>();
  // CHECK-FIXES-NEXT: CHECK_CUDA_CALL(cudaGetLastError());
  void *p;
  if (cudaMalloc(&p, size_t(1) << 50) != cudaSuccess) {
    cudaMalloc(&p, 64);
    // CHECK-FIXES: != cudaSuccess) {
    // CHECK-FIXES-NEXT: (void)cudaGetLastError();
  }
  idle<<<2, 1>>>();
  // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: {{.*}}'idle'
  // CHECK-FIXES-NOT: (void)
  // CHECK-FIXES: idle<<<2, 1>>>();
  // CHECK-FIXES-NEXT: CHECK_CUDA_CALL(cudaGetLastError());
  reserve(size_t(1) << 50);
  idle<<<3, 1>>>();
  // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: {{.*}}'idle'
  // CHECK-FIXES-NOT: (void)
  // CHECK-FIXES: idle<<<3, 1>>>();
  // CHECK-FIXES-NEXT: WARN_CUDA_CALL(cudaPeekAtLastError());
  puts("ok");
}

// A query that leaves its default either ends the program, or is survived.
// RUN: %check-rule %s unchecked-launch
#include <cstdlib>
__global__ void idle() {}
static void required() {
  int has = 0;
  cudaDeviceGetAttribute(&has, cudaDevAttrMemoryPoolsSupported, 0);
  // CHECK-FIXES: {{^}}  cudaDeviceGetAttribute(&has
  if (!has)
    exit(2);
  idle<<<1, 1>>>();
  // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: {{.*}}'idle'
  // CHECK-FIXES: CHECK_CUDA_CALL(cudaGetLastError());
}
static void optional() {
  int has = 0;
  cudaDeviceGetAttribute(&has, cudaDevAttrMemoryPoolsSupported, 0);
  // CHECK-FIXES: {{^}}  cudaDeviceGetAttribute(&has
  if (has)
    exit(0);
  idle<<<1, 1>>>();
  // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: {{.*}}'idle'
  // CHECK-FIXES: WARN_CUDA_CALL(cudaPeekAtLastError());
}
int main() {
  required();
  optional();
}

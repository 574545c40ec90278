// The check of a launch also sees the failure of the preference above it.
// RUN: %check-rule %s unchecked-call
__global__ void idle() {}
int main() {
  cudaFuncSetCacheConfig(idle, cudaFuncCachePreferL1);
  // CHECK-FIXES: {{^}}  cudaFuncSetCacheConfig(idle, cudaFuncCachePreferL1);
  idle<<<1, 1>>>();
  cudaFuncSetCacheConfig(idle, cudaFuncCachePreferShared);
  // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: {{.*}}'cudaFuncSetCacheConfig'
  // CHECK-FIXES: CHECK_CUDA_CALL(cudaFuncSetCacheConfig(idle, cudaFuncCachePreferShared));
}

// RUN: %check-rule %s unchecked-call --on-error=return
void quiet(float *d) { cudaMemset(d, 0, 4); }
// CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: {{.*}}'cudaMemset'
// CHECK-MESSAGES: note: the check only warns: the function has no way to return this failure
// CHECK-FIXES: { WARN_CUDA_CALL(cudaMemset(d, 0, 4)); }
int main() {
  cudaDeviceSynchronize();
  // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: {{.*}}'cudaDeviceSynchronize'
  // CHECK-FIXES: if (cudaDeviceSynchronize() != cudaSuccess)
  // CHECK-FIXES-NEXT: return 1;
}

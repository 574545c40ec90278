// RUN: %check-rule %s unchecked-call
#include <cstdio>
int main() {
  cudaEvent_t start, stop;
  float ms = 0;
  (void)cudaEventCreate(&start);
  (void)cudaEventCreate(&stop);
  (void)cudaEventRecord(start);
  (void)cudaEventRecord(stop);
  cudaEventElapsedTime(&ms, start, stop);
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: {{.*}} [unchecked-call]
  // CHECK-MESSAGES: note: the check only warns: nothing here waits for the events first
  // CHECK-FIXES: WARN_CUDA_CALL(cudaEventElapsedTime(&ms, start, stop));
  (void)cudaEventSynchronize(stop);
  cudaEventElapsedTime(&ms, start, stop);
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: {{.*}} [unchecked-call]
  // CHECK-FIXES: CHECK_CUDA_CALL(cudaEventElapsedTime(&ms, start, stop));
  printf("%f\n", ms);
}

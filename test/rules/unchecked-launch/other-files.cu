// The callers are in another file, where they may read or leave an error.
// RUN: %check-rule %s unchecked-launch
__global__ void fill(int *d) { *d = 1; }

void attempt(int *d, int threads) {
  fill<<<1, threads>>>(d);
  // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: {{.*}}'fill'
  // CHECK-MESSAGES: note: the check only warns: a caller in another file may read this error
  // CHECK-FIXES: WARN_CUDA_CALL(cudaPeekAtLastError());
}
void compute(int *h, int *d) {
  fill<<<1, 1>>>(d);
  // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: {{.*}}'fill'
  // CHECK-FIXES: (void)cudaGetLastError();
  // CHECK-FIXES: CHECK_CUDA_CALL(cudaGetLastError());
  cudaMemcpy(h, d, sizeof *h, cudaMemcpyDeviceToHost);
}

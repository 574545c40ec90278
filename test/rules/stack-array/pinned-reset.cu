// RUN: %check-rule %s stack-array --host-buffer=pinned
float last(const float *d) {
  float result[1 << 20];
  // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: {{.*}}'result'
  // CHECK-MESSAGES: note: not pinned: the call of cudaDeviceReset would free pinned memory
  // CHECK-FIXES: std::vector<float> result(1 << 20);
  cudaMemcpy(result, d, sizeof result, cudaMemcpyDeviceToHost);
  cudaDeviceReset();
  return result[0];
}

// RUN: %check-rule %s copy-size
unsigned long long lowHalf() {
  unsigned long long *state, count = 0;
  cudaMalloc(&state, sizeof *state);
  cudaMemcpy(&count, state, sizeof(unsigned), cudaMemcpyDeviceToHost);
  // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: this size measures 'unsigned int'
  // CHECK-MESSAGES: unsafe fix:
  return count;
}

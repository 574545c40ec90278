// RUN: %check-rule %s copy-size
void largerThanItsBuffer(float *host, int n) {
  float *d;
  cudaMalloc(&d, n * sizeof(float));
  cudaMemcpy(d, host, 2 * n * sizeof(float), cudaMemcpyHostToDevice);
  // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: this transfer passes the end{{.*}} [copy-size]
  // CHECK-MESSAGES: no fix:
}
void lengthUnknown(float *d, float *host) {
  cudaMemcpy(d, host, sizeof(host), cudaMemcpyHostToDevice);
  // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: this is the size of a pointer{{.*}} [copy-size]
  // CHECK-MESSAGES: no fix:
}

// RUN: %check-rule %s use-after-free
__global__ void step(float *values) { values[threadIdx.x] += 1; }

void early(float *host) {
  float *values;
  cudaMalloc(&values, 32 * sizeof(float));
  cudaFree(values);
  cudaMemcpy(host, values, 32 * sizeof(float), cudaMemcpyDeviceToHost);
  // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: this uses memory that has been released
  // CHECK-MESSAGES: note: it is released here
  // CHECK-MESSAGES: fixed: release it after its last use
  // CHECK-FIXES: cudaMemcpy(host, values
  // CHECK-FIXES-NEXT: cudaFree(values)
}

void afterReset() {
  float *values;
  cudaMalloc(&values, 32 * sizeof(float));
  cudaDeviceReset();
  step<<<1, 32>>>(values);
  // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: this uses memory that has been released
  // CHECK-MESSAGES: note: the reset releases it
  // CHECK-MESSAGES: no fix:
}

void replaced() {
  float *values;
  cudaMalloc(&values, 16 * sizeof(float));
  cudaFree(values);
  cudaMalloc(&values, 32 * sizeof(float));
  step<<<1, 32>>>(values);
  cudaFree(values);
}

void inLoop(float *host) {
  float *values;
  cudaMalloc(&values, 32 * sizeof(float));
  for (int pass = 0; pass < 2; ++pass) {
    switch (pass) {
    case 0: host[0] = 1; break;
    case 1: host[0] = 2; break;
    default: exit(1);
    }
    cudaMemcpy(values, host, sizeof(float), cudaMemcpyHostToDevice);
    // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: this uses memory that the loop's last pass has released
    cudaFree(values);
  }
}

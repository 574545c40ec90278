// RUN: %check-rule %s memset-value --unsafe-fixes
__global__ void grow(int *sizes) { sizes[threadIdx.x] += 2; }

void ones(int *sizes, int n) {
  cudaMemset(sizes, 1, n * sizeof(int));
  // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: this fills each byte with 1, so each 'int' holds 0x1010101
  // CHECK-MESSAGES: note: the elements are read here
  // CHECK-FIXES: cudaMemcpy(sizes, std::vector<int>(n, 1).data(), n * sizeof(int), cudaMemcpyHostToDevice);
  grow<<<1, n>>>(sizes);
}

void real(float *weights, int n) {
  cudaMemset(weights, 0.5f, n * sizeof(float));
  // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: this fills each byte with 0
  // CHECK-FIXES: std::vector<float>(n, 0.5f)
}

void patterns(int *sizes, char *flags, int n) {
  cudaMemset(flags, 1, n);
  cudaMemset(sizes, -1, n * sizeof(int));
  grow<<<1, n>>>(sizes);
  cudaMemset(sizes, 0x7f, n * sizeof(int));
  grow<<<1, n>>>(sizes);
}

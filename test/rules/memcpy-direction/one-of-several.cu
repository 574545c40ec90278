// RUN: %check-rule %s memcpy-direction
void download(int *out, bool managed, bool second) {
  int *first, *other;
  if (managed) {
    cudaMallocManaged(&first, 4);
    cudaMallocManaged(&other, 4);
  } else {
    cudaMalloc(&first, 4);
    cudaMalloc(&other, 4);
  }
  int *result = second ? other : first;
  if (managed)
    cudaMemcpy(out, result, 4, cudaMemcpyHostToHost);
  else
    cudaMemcpy(out, result, 4, cudaMemcpyHostToHost);
  // CHECK-MESSAGES: :[[@LINE-1]]:32: warning: the kind is cudaMemcpyHostToHost, but the source is device memory
}

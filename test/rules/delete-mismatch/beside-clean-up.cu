// RUN: %check-rule %s delete-mismatch
#include <cstdlib>
void work() {
  int *data;
  cudaMalloc(&data, 4);
  if (cudaMemset(data, 0, 4) != cudaSuccess) {
    cudaFree(data);
    return;
  }
  free(data);
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: memory from 'cudaMalloc' is released with 'free'
  // CHECK-FIXES: cudaFree(data));
}

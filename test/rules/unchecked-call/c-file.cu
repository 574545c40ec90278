// RUN: %check-rule %s unchecked-call --on-error=exit
//--- plain.c
#include <cuda_runtime_api.h>
#include <stdlib.h>
#define TRY(call) do { cudaError_t err = (call); if (err != cudaSuccess) exit(EXIT_FAILURE); } while (0)
void fill(float *d, int err) {
  cudaMemset(d, 0, 4);
  // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: {{.*}}'cudaMemset'
  // CHECK-FIXES: TRY(cudaMemset(d, 0, 4));
  cudaMemset(d, err, 4);
  // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: {{.*}}'cudaMemset'
  // CHECK-FIXES: CHECK_CUDA_CALL(cudaMemset(d, err, 4));
}

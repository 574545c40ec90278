// RUN: %check-rule %s unallocated-pointer
#include <cublas_v2.h>
#include <cuda.h>
void scales(cublasHandle_t handle, float factor) {
  float *vector = nullptr;
  cublasSscal(handle, 100, &factor, vector, 1);
  // CHECK-MESSAGES: :[[@LINE-1]]:37: warning: 'vector' is used on the device, but is never allocated
}
void releases() {
  float *unset, *none = nullptr;
  cudaFree(none);
  cudaFree(unset);
  // CHECK-MESSAGES: :[[@LINE-1]]:12: warning: 'unset' is released, but is never allocated
}
void unseenKernel(CUfunction kernel) {
  int *result = nullptr, copy = 0;
  void *arguments[] = {&result};
  cuLaunchKernel(kernel, 1, 1, 1, 1, 1, 1, 0, nullptr, arguments, nullptr);
  cudaMemcpy(&copy, result, sizeof copy, cudaMemcpyDeviceToHost);
  // CHECK-MESSAGES: :[[@LINE-1]]:21: warning: 'result' is used on the device, but is never allocated
  // CHECK-MESSAGES-NEXT: no fix:
}
void noWorkspace(cublasHandle_t handle) {
  void *workspace = nullptr;
  cublasSetWorkspace(handle, workspace, 0);
}
void remember(void *const &kept);
void keptOnlyLater(cudaIpcMemHandle_t *handle) {
  void *shared = nullptr;
  cudaIpcGetMemHandle(handle, shared);
  // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: 'shared' is used on the device
  remember(shared);
}

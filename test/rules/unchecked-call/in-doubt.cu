// RUN: %check-rule %s unchecked-call,unchecked-launch
// A failure that a right run may have gets a warning; one that it cannot have stops the program.
#include <initializer_list>
__global__ void work(int *out) { *out = 1; }

static void tune() {
  cudaDeviceSetLimit(cudaLimitStackSize, 1 << 30);
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: {{.*}} [unchecked-call]
  // CHECK-MESSAGES-NEXT: note: the check only warns: a program may do without this setting or answer
  // CHECK-FIXES: WARN_CUDA_CALL(cudaDeviceSetLimit(cudaLimitStackSize, 1 << 30));
}
static int processors(int device) {
  int count = 1;
  cudaDeviceGetAttribute(&count, cudaDevAttrMultiProcessorCount, device);
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: {{.*}} [unchecked-call]
  // CHECK-MESSAGES-NEXT: note: the check only warns: that device may not be there
  // CHECK-FIXES: WARN_CUDA_CALL(cudaDeviceGetAttribute(
  return count * 2;
}
static void usual(int *out) {
  for (int threads : {32, 1024}) {
    work<<<1, threads, threads * sizeof(int)>>>(out);
    // CHECK-MESSAGES: :[[@LINE-1]]:5: warning: {{.*}} [unchecked-launch]
    // CHECK-FIXES: CHECK_CUDA_CALL(cudaGetLastError());
  }
}
static void sweep(int *out) {
  const int sizes[] = {256, 2048};
  for (int threads : sizes) {
    work<<<1, threads>>>(out);
    // CHECK-MESSAGES: :[[@LINE-1]]:5: warning: {{.*}} [unchecked-launch]
    // CHECK-MESSAGES-NEXT: note: the check only warns: the program tries several shapes
    // CHECK-FIXES: WARN_CUDA_CALL(cudaPeekAtLastError());
  }
}
int main(int argc, char **) {
  int *out, shared = 64 << 10;
  cudaStream_t stream = nullptr;
  cudaSetDevice(0);
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: {{.*}} [unchecked-call]
  // CHECK-FIXES: CHECK_CUDA_CALL(cudaSetDevice(0));
  if (cudaMalloc(&out, 2 * sizeof(int)))
    return 1;
  cudaFuncSetAttribute(work, cudaFuncAttributeMaxDynamicSharedMemorySize, shared);
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: {{.*}} [unchecked-call]
  // CHECK-FIXES: CHECK_CUDA_CALL(cudaFuncSetAttribute(
  work<<<1, 1, shared>>>(out);
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: {{.*}} [unchecked-launch]
  // CHECK-FIXES: CHECK_CUDA_CALL(cudaGetLastError());
  usual(out);
  tune();
  work<<<1, 1>>>(out);
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: {{.*}} [unchecked-launch]
  // CHECK-MESSAGES-NEXT: note: the check only warns: the last error may still be that of an earlier call
  // CHECK-FIXES: WARN_CUDA_CALL(cudaPeekAtLastError());
  sweep(out);
  if (argc > 1) {
    if (cudaStreamCreate(&stream))
      return 1;
  }
  cudaStreamDestroy(stream);
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: {{.*}} [unchecked-call]
  // CHECK-MESSAGES-NEXT: note: the check only warns: the handle is not always created
  // CHECK-FIXES: WARN_CUDA_CALL(cudaStreamDestroy(stream));
  int *second = out + 1;
  cudaFree(second);
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: {{.*}} [unchecked-call]
  // CHECK-MESSAGES-NEXT: note: the check only warns: the pointer may not be one that CUDA allocated
  // CHECK-FIXES: WARN_CUDA_CALL(cudaFree(second));
  cudaFree(out);
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: {{.*}} [unchecked-call]
  // CHECK-FIXES: CHECK_CUDA_CALL(cudaFree(out));
  return processors(3) < 2;
}

// A variable that once named a GPU may since have come to mean the CPU.
// REQUIRES: cuda-13
// RUN: %check-rule %s removed-api
void reassigned(int *p, bool back) {
  int device;
  cudaGetDevice(&device);
  if (back)
    device = cudaCpuDeviceId;
  cudaMemPrefetchAsync(p, 4, device);
  // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: {{.*}}'cudaMemPrefetchAsync'
  // CHECK-FIXES: cudaMemLocation{device == cudaCpuDeviceId ?
}
void sometimesSet(int *p, int device) {
  if (device >= 0)
    cudaSetDevice(device);
  cudaMemPrefetchAsync(p, 4, device);
  // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: {{.*}}'cudaMemPrefetchAsync'
  // CHECK-FIXES: cudaMemLocation{device == cudaCpuDeviceId ?
}

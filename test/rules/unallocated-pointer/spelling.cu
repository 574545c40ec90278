// RUN: %check-rule %s unallocated-pointer --on-error=exit
__global__ void fill(char *out) { out[0] = 1; }

// The size is declared too late, so it is written out, and must still round
// down before it is multiplied.
void rounded(char *host, int rows, int width) {
  char *device;
  fill<<<1, 1>>>(device);
  // CHECK-MESSAGES: :[[@LINE-1]]:18: warning: {{.*}} [unallocated-pointer]
  // CHECK-FIXES: CHECK_CUDA_CALL(cudaMalloc(&device, rows * (width / 4 * 4)));
  int pitch = width / 4 * 4;
  int bytes = rows * pitch;
  cudaMemcpy(host, device, bytes, cudaMemcpyDeviceToHost);
}

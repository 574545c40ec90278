// RUN: %check-rule %s launch-config
__global__ void stage(float *out) {
  extern __shared__ float tile[];
  tile[threadIdx.x] = 1;
  out[threadIdx.x] = tile[threadIdx.x];
}

void run(float *out) {
  dim3 block(128);
  void *arguments[] = {&out};
  cudaLaunchKernel(stage, dim3(1), block, arguments);
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: {{.*}} gives it none [launch-config]
  // CHECK-FIXES: cudaLaunchKernel(stage, dim3(1), block, arguments, block.x * sizeof(float));
  cudaLaunchKernel(stage, dim3(1), block, arguments, 128 * sizeof(float));
}

// RUN: %check-rule %s kernel-bounds,host-device-pointer -- -gencode arch=compute_75,code=sm_75 -gencode arch=compute_90,code=sm_90
__global__ void fill(float *values, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
#if __CUDA_ARCH__ >= 1000
  if (i <= n) values[i] = 2;
#elif __CUDA_ARCH__ >= 800
  if (i <= n) values[i] = 1;
  // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: some threads write 'values[i]' past the end
  // CHECK-FIXES: if (i < n) values[i] = 1;
#else
  if (i < n) values[i] = 0;
#endif
}

// The host takes the second branch, whichever pass is read.
__host__ __device__ float first(const float *onDevice, const float *onHost) {
#ifdef __CUDA_ARCH__
  return *onDevice;
#else
  return *onHost;
#endif
}

float run(int n, const float *host) {
  float *values;
  cudaMalloc(&values, n * sizeof(float));
  fill<<<(n + 255) / 256, 256>>>(values, n);
  return first(values, host);
}

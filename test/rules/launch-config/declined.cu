// RUN: %check-rule %s launch-config
__global__ void scale(float *v, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) v[i] *= 2;
}
__global__ void strided(float *v, int n) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) v[i] = 0;
}
void beyondTheLimits(float *v) {
  scale<<<1, dim3(64, 32)>>>(v, 1);
  // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: a block of 2048 threads{{.*}} [launch-config]
  // CHECK-MESSAGES: no fix:
  scale<<<dim3(1, 70000), 32>>>(v, 1);
  // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: 70000 blocks along y{{.*}} [launch-config]
  // CHECK-MESSAGES: no fix:
  cudaMalloc(&v, size_t(1) << 42);
  // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: no GPU can hold 4096 GiB{{.*}} [launch-config]
  // CHECK-MESSAGES: no fix:
  cudaMemset(v, 0, 4);
}
void sound(float *v, int n, int m) {
  strided<<<n / 256, 256>>>(v, n);
  scale<<<m / 256, 256>>>(v, m);
  if (m % 256) scale<<<1, 256>>>(v + m - m % 256, m % 256);
  for (int threads = 4096; threads; threads /= 2) {
    scale<<<1, threads>>>(v, n);
    if (cudaGetLastError() == cudaSuccess) break;
  }
}

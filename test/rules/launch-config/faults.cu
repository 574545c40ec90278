// RUN: %check-rule %s launch-config
__global__ void scale(float *v, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) v[i] *= 2;
}
__global__ void stage(double *v) {
  extern __shared__ double tile[];
  tile[threadIdx.y * blockDim.x + threadIdx.x] = v[0];
}
void truncates(float *v, int n) {
  scale<<<n / 256, 256>>>(v, n);
  // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: the grid is rounded down{{.*}} [launch-config]
  // CHECK-MESSAGES: fixed:
  // CHECK-FIXES: scale<<<(n + 256 - 1) / 256, 256>>>(v, n);
}
void swapped(float *v) {
  int n = 1 << 20, threads = 256, blocks = (n + threads - 1) / threads;
  scale<<<threads, blocks>>>(v, n);
  // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: a block of 4096 threads{{.*}} [launch-config]
  // CHECK-MESSAGES: fixed:
  // CHECK-FIXES: scale<<<blocks, threads>>>(v, n);
}
void sharedInElements(double *v, int threads) {
  stage<<<1, threads, threads>>>(v);
  // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: 'threads' counts elements{{.*}} [launch-config]
  // CHECK-MESSAGES: fixed:
  // CHECK-FIXES: stage<<<1, threads, threads * sizeof(double)>>>(v);
}
void sharedMissing(double *v) {
  dim3 block(16, 16);
  stage<<<1, block>>>(v);
  // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: this kernel uses dynamic shared memory{{.*}} [launch-config]
  // CHECK-MESSAGES: fixed:
  // CHECK-FIXES: stage<<<1, block, block.x * block.y * sizeof(double)>>>(v);
}

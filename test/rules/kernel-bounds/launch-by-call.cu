// RUN: %check-rule %s kernel-bounds --unsafe-fixes
struct Shape {
  int count;
};

__global__ void counted(float *out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  // CHECK-FIXES: int i = blockIdx.x * blockDim.x + threadIdx.x;
  // CHECK-FIXES-NEXT: if (i >= n) return;
  out[i] = n;
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: {{.*}} [kernel-bounds]
}

// An array of arguments cannot be given one more.
__global__ void uncounted(float *out) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  out[i] = 0;
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: {{.*}} [kernel-bounds]
  // CHECK-MESSAGES: no fix:
}

__global__ void guarded(float *out, Shape shape) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < shape.count)
    out[i] = 0;
}

void run(int n, void **unseen) {
  float *out;
  cudaMalloc(&out, n * sizeof(float));
  dim3 grid((n + 255) / 256), block(256);
  void *arguments[] = {&out, (void *)&n};
  cudaLaunchKernel((void *)counted, grid, block, arguments, 0, 0);
  cudaLaunchKernel(uncounted, grid, block, arguments);
  Shape shape = {n};
  arguments[1] = &shape;
  cudaLaunchCooperativeKernel((void *)guarded, grid, block, arguments, 0, 0);
  cudaLaunchKernel((void *)guarded, grid, block, unseen, 0, 0);
}

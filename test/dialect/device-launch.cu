// Kernels launch kernels and call the runtime.
// RUN: %check-rule %s unchecked-call -- -rdc=true
__global__ void leaf() {}
__global__ void root(int **p) {
  if (cudaMalloc((void **)p, 16) == cudaSuccess)
    leaf<<<1, 1>>>();
}

void start() {
  cudaSetDevice(0);
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: {{.*}} [unchecked-call]
  // CHECK-FIXES: {{[A-Z_]+}}(cudaSetDevice(0));
}

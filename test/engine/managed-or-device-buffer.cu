// RUN: exits 1 %cudafix --check --ignore unchecked-call,unchecked-launch %s 2>&1 | grep -v '^ ' | FileCheck %s --implicit-check-not=warning:
// Only one of the two ways to make the buffer is too small.
__global__ void k(float *v, int n) { int i = blockIdx.x * blockDim.x + threadIdx.x; if (i < n) v[i] = 0; }
void run(int n, bool managed) {
  float *d;
  if (managed)
    cudaMallocManaged(&d, n * sizeof(float));
  else
    cudaMalloc(&d, n);  // CHECK: :[[@LINE]]:{{.*}} warning: {{.*}} [alloc-size]
  k<<<(n + 255) / 256, 256>>>(d, n);
  cudaFree(d);
}

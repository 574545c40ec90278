// RUN: exits 1 %cudafix --check --ignore unchecked-call,unchecked-launch %s -- -DPASSES=2 2>&1 | FileCheck %s
// RUN: %cudafix --check --ignore unchecked-call,unchecked-launch %s -- -DPASSES=3 2>&1 | FileCheck %s --check-prefix=OPEN
// A switch with a case for each pass leaves no pass with the kernel of the one before.
__global__ void ones(float *v, int n) { if (threadIdx.x < n) v[threadIdx.x] = 1; }
__global__ void zeros(float *v, int n) { if (threadIdx.x <= n) v[threadIdx.x] = 0; } // CHECK: :[[@LINE]]:{{.*}} [kernel-bounds]
int main() {
  float *d;
  cudaMalloc(&d, 20 * sizeof(float));
  void (*kernel)(float *, int);
  for (int pass = 0; pass < PASSES; ++pass) {
    switch (pass) {
    case 0: kernel = ones; break;
    case 1: kernel = zeros; break;
    }
    kernel<<<1, 32>>>(d, 20);
  }
}
// CHECK: and 1 of 1 launch
// OPEN: and 0 of 1 launch

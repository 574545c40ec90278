// RUN: exits 1 %cudafix --check --ignore unchecked-call,unchecked-launch %s 2>&1 | grep -v '^ ' | FileCheck %s --implicit-check-not=warning:
// A comment in the kernel names __CUDA_ARCH__.
#include <cstdio>
#include <cstdlib>
__global__ void k(float *v, int n) { /* no __CUDA_ARCH__ tricks */ int i = blockIdx.x * blockDim.x + threadIdx.x; if (i <= n) v[i] = 0; }  // CHECK: :[[@LINE]]:{{.*}} warning: {{.*}} [kernel-bounds]
int main(int c, char **v) { int n = atoi(v[1]); float *d; cudaMalloc(&d, n * sizeof(float)); k<<<(n + 255) / 256, 256>>>(d, n); }

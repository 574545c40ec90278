// RUN: exits 1 %cudafix --check --ignore unchecked-call,unchecked-launch %s 2>&1 | grep -v '^ ' | FileCheck %s --implicit-check-not=warning:
// Printing n & 1 does not make n a multiple of the block.
#include <cstdio>
#include <cstdlib>
__global__ void g(float *v, int n) { int i = blockIdx.x * blockDim.x + threadIdx.x; v[i] = 0; }  // CHECK: :[[@LINE]]:{{.*}} warning: {{.*}} [kernel-bounds]
int main(int c, char **v) { int n = atoi(v[1]); printf("%d", n & 1); float *d; cudaMalloc(&d, n * sizeof(float)); g<<<(n + 255) / 256, 256>>>(d, n); }

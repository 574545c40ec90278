// RUN: exits 1 %cudafix --check --ignore unchecked-call,unchecked-launch %s 2>&1 | grep -v '^ ' | FileCheck %s --implicit-check-not=warning:
// The launch is behind a virtual call whose target is known.
#include <cstdio>
#include <cstdlib>
__global__ void k(float *v, int n) { int i = blockIdx.x * blockDim.x + threadIdx.x; if (i <= n) v[i] = 0; }  // CHECK: :[[@LINE]]:{{.*}} warning: {{.*}} [kernel-bounds]
struct S final { virtual void go(float *d, int n) { k<<<(n + 255) / 256, 256>>>(d, n); } };
int main(int c, char **v) { int n = atoi(v[1]); float *d; cudaMalloc(&d, n * sizeof(float)); S s; s.go(d, n); }

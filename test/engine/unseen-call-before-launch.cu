// RUN: exits 1 %cudafix --check --ignore unchecked-call,unchecked-launch %s 2>&1 | grep -v '^ ' | FileCheck %s --implicit-check-not=warning:
// An unseen function cannot change a static pointer whose address is never taken.
#include <cstdio>
#include <cstdlib>
__global__ void k(float *v, int n) { int i = blockIdx.x * blockDim.x + threadIdx.x; if (i <= n) v[i] = 0; }  // CHECK: :[[@LINE]]:{{.*}} warning: {{.*}} [kernel-bounds]
static float *d; void logLine(const char *);
int main(int c, char **v) { int n = atoi(v[1]); cudaMalloc(&d, n * sizeof(float)); logLine("x"); k<<<(n + 255) / 256, 256>>>(d, n); }

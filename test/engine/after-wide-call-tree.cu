// RUN: exits 1 %cudafix --check --ignore unchecked-call,unchecked-launch %s 2>&1 | grep -v '^ ' | FileCheck %s --implicit-check-not=warning:
// The launch follows a call tree with 65,535 calls.
#include <cstdio>
#include <cstdlib>
__global__ void k(float *v, int n) { int i = blockIdx.x * blockDim.x + threadIdx.x; if (i <= n) v[i] = 0; }  // CHECK: :[[@LINE]]:{{.*}} warning: {{.*}} [kernel-bounds]
int f0(int x) { return x + 1; }
int f1(int x) { return f0(x) + f0(x + 1); }
int f2(int x) { return f1(x) + f1(x + 1); }
int f3(int x) { return f2(x) + f2(x + 1); }
int f4(int x) { return f3(x) + f3(x + 1); }
int f5(int x) { return f4(x) + f4(x + 1); }
int f6(int x) { return f5(x) + f5(x + 1); }
int f7(int x) { return f6(x) + f6(x + 1); }
int f8(int x) { return f7(x) + f7(x + 1); }
int f9(int x) { return f8(x) + f8(x + 1); }
int f10(int x) { return f9(x) + f9(x + 1); }
int f11(int x) { return f10(x) + f10(x + 1); }
int f12(int x) { return f11(x) + f11(x + 1); }
int f13(int x) { return f12(x) + f12(x + 1); }
int f14(int x) { return f13(x) + f13(x + 1); }
int f15(int x) { return f14(x) + f14(x + 1); }
int main(int c, char **v) { int n = atoi(v[1]); f15(c); float *d; cudaMalloc(&d, n * sizeof(float)); k<<<(n + 255) / 256, 256>>>(d, n); }

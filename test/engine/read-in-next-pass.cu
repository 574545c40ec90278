// RUN: exits 1 %cudafix --check --ignore unchecked-call,unchecked-launch %s 2>&1 | grep -v '^ ' | FileCheck %s --implicit-check-not=warning:
// Each pass reads what the launch of the pass before is writing.
#include <cstdio>
#include <cstdlib>
__global__ void step(int *x) { *x += 1; }
int main() { int *x; cudaMallocManaged(&x, sizeof(int)); *x = 0;
 for (int i = 0; i < 9; ++i) { printf("%d", *x); step<<<1, 1>>>(x); } cudaDeviceSynchronize(); }  // CHECK: :[[@LINE]]:{{.*}} warning: {{.*}} [managed-sync]

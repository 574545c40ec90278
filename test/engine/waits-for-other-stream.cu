// RUN: exits 1 %cudafix --check --ignore unchecked-call,unchecked-launch %s 2>&1 | grep -v '^ ' | FileCheck %s --implicit-check-not=warning:
// The host waits for another stream.
#include <cstdio>
#include <cstdlib>
__global__ void step(int *x) { *x += 1; }
int main() { int *x; cudaMallocManaged(&x, sizeof(int)); cudaStream_t a, b; cudaStreamCreate(&a); cudaStreamCreate(&b);
 step<<<1, 1, 0, a>>>(x); cudaStreamSynchronize(b); printf("%d", *x); }  // CHECK: :[[@LINE]]:{{.*}} warning: {{.*}} [managed-sync]

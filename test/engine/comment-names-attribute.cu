// RUN: exits 1 %cudafix --check --ignore unchecked-call,unchecked-launch %s 2>&1 | grep -v '^ ' | FileCheck %s --implicit-check-not=warning:
// A comment names a device attribute.
#include <cstdio>
#include <cstdlib>
// TODO pageableMemoryAccess
__global__ void k(float *v, int n) { int i = blockIdx.x * blockDim.x + threadIdx.x; if (i <= n) v[i] = 0; }
int main() { int n = 100; float *d = (float *)malloc(400 + 4); k<<<(n + 255) / 256, 256>>>(d, n); }  // CHECK: :[[@LINE]]:{{.*}} warning: {{.*}} [host-device-pointer]

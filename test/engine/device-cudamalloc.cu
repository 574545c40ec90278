// RUN: exits 1 %cudafix --check --ignore unchecked-call,unchecked-launch %s 2>&1 | grep -v '^ ' | FileCheck %s --implicit-check-not=warning:
// cudaMalloc in device code draws on the device heap.
__global__ void b() { float *p; cudaMalloc((void **)&p, 100 << 20); p[0] = 1; cudaFree(p); }  // CHECK: :[[@LINE]]:{{.*}} warning: {{.*}} [device-heap]
int main() { b<<<1,1>>>(); (void)cudaDeviceSynchronize(); }

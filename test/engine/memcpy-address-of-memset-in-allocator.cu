// RUN: exits 1 %cudafix --check --ignore unchecked-call,unchecked-launch %s 2>&1 | grep -v '^ ' | FileCheck %s --implicit-check-not=warning:
// An allocator clears its out-parameter, and not the memory that it points to. Its callers' & is right.
#include <cstdio>

static cudaError_t allocateZeroed(void **out, size_t bytes) {
    cudaError_t status = cudaMalloc(out, bytes);
    if (status != cudaSuccess) return status;
    return cudaMemset(out, 0, bytes);  // CHECK: :[[@LINE]]:{{.*}} warning: {{.*}} [memcpy-address-of]
}

__global__ void count(int *bins) { atomicAdd(&bins[threadIdx.x % 16], 1); }

int main() {
    int *bins, host[16];
    if (allocateZeroed((void **)&bins, sizeof host) != cudaSuccess) return 1;
    count<<<1, 64>>>(bins);
    cudaMemcpy(host, bins, sizeof host, cudaMemcpyDeviceToHost);
    cudaFree(bins);
    if (host[15] != 4) return 1;
    std::puts("ok");
    return 0;
}

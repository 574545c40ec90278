// RUN: exits 1 %cudafix --check --ignore unchecked-call,unchecked-launch %s 2>&1 | grep -v '^ ' | FileCheck %s --implicit-check-not=warning:
// A block walks a buffer in whole chunks, and nothing guards the last chunk, which is short.
#include <cstdio>

__global__ void add_up(const float *weights, int count, float *total) {
    for (int first = 0; first < count; first += 512) {
        atomicAdd(total, weights[first + threadIdx.x]);  // CHECK: :[[@LINE]]:{{.*}} warning: {{.*}} [kernel-bounds]
    }
}

int main() {
    const int count = 1000;
    float *weights, *total;
    cudaMalloc(&weights, count * sizeof(float));
    cudaMalloc(&total, sizeof(float));
    cudaMemset(weights, 0, count * sizeof(float));
    cudaMemset(total, 0, sizeof(float));
    add_up<<<1, 512>>>(weights, count, total);
    if (cudaDeviceSynchronize() != cudaSuccess) return 1;
    cudaFree(weights);
    cudaFree(total);
    std::puts("ok");
    return 0;
}

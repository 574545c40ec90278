// RUN: exits 1 %cudafix --check --ignore unchecked-call,unchecked-launch %s 2>&1 | grep -v '^ ' | FileCheck %s --implicit-check-not=warning:
// A launch with literal dimensions starts 256 threads for a kernel that is guarded against a million elements and has no loop.
#include <cstdio>

constexpr int kPixels = 1 << 20;

__global__ void light(int *pixels) {
    int at = blockIdx.x * blockDim.x + threadIdx.x;
    if (at < kPixels) pixels[at] = 7;
}

int main() {
    int *pixels, last = 0;
    cudaMalloc(&pixels, kPixels * sizeof(int));
    cudaMemset(pixels, 0, kPixels * sizeof(int));
    light<<<8, 32>>>(pixels);  // CHECK: :[[@LINE]]:{{.*}} warning: {{.*}} [launch-config]
    cudaMemcpy(&last, pixels + kPixels - 1, sizeof last, cudaMemcpyDeviceToHost);
    cudaFree(pixels);
    if (last != 7) return 1;
    std::puts("ok");
    return 0;
}

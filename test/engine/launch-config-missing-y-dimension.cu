// RUN: exits 1 %cudafix --check --ignore unchecked-call,unchecked-launch %s 2>&1 | grep -v '^ ' | FileCheck %s --implicit-check-not=warning:
// The kernel takes its channel from the grid's y, but the launch is one-dimensional, so a third of the buffer is written.
#include <cstdio>

__global__ void tint(int *image, int pixels) {
    int pixel = blockIdx.x * blockDim.x + threadIdx.x;
    if (pixel < pixels) image[pixel * gridDim.y + blockIdx.y] = 9;
}

int main() {
    const int pixels = 500;
    int *image, last = 0;
    cudaMalloc(&image, 3 * pixels * sizeof(int));
    cudaMemset(image, 0, 3 * pixels * sizeof(int));
    tint<<<(pixels + 63) / 64, 64>>>(image, pixels);  // CHECK: :[[@LINE]]:{{.*}} warning: {{.*}} [launch-config]
    cudaMemcpy(&last, image + 3 * pixels - 1, sizeof last, cudaMemcpyDeviceToHost);
    cudaFree(image);
    if (last != 9) return 1;
    std::puts("ok");
    return 0;
}

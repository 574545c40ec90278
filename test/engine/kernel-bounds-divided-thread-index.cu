// RUN: exits 1 %cudafix --check --ignore unchecked-call,unchecked-launch %s 2>&1 | grep -v '^ ' | FileCheck %s --implicit-check-not=warning:
// The bin is a quotient of the thread index, and the guard lets through one thread whose bin is past the shared array.
#include <cstdio>

__global__ void tally(int *out) {
    __shared__ int bins[4];
    int lane = threadIdx.x;
    if (lane < 4) bins[lane] = 0;
    __syncthreads();
    if (lane <= 14) atomicAdd(&bins[(lane + 2) / 4], 1);  // CHECK: :[[@LINE]]:{{.*}} warning: {{.*}} [kernel-bounds]
    __syncthreads();
    if (lane == 0) *out = bins[0] + bins[1] + bins[2] + bins[3];
}

int main() {
    int *out, counted = 0;
    cudaMalloc(&out, sizeof(int));
    tally<<<1, 16>>>(out);
    cudaMemcpy(&counted, out, sizeof(int), cudaMemcpyDeviceToHost);
    cudaFree(out);
    if (counted != 14) return 1;
    std::puts("ok");
    return 0;
}

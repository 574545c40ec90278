// RUN: exits 1 %cudafix --check --ignore unchecked-call,unchecked-launch %s 2>&1 | grep -v '^ ' | FileCheck %s --implicit-check-not=warning:
// A buffer arrives as float* but the kernel treats it as records, so a clear of one float a record leaves most of them stale.
#include <cstdio>

struct Hit { float where[3], strength; };

__global__ void mark_even(float *raw, int count) {
    int at = blockIdx.x * blockDim.x + threadIdx.x;
    if (at < count && at % 2 == 0) reinterpret_cast<Hit *>(raw)[at].strength = 1;
}

static void detect(float *raw, int count) {
    cudaMemset(raw, 0, count * sizeof(float));  // CHECK: :[[@LINE]]:{{.*}} warning: {{.*}} [copy-size]
    mark_even<<<(count + 63) / 64, 64>>>(raw, count);
}

int main() {
    const int count = 256;
    float *raw;
    cudaMalloc(&raw, count * sizeof(Hit));
    cudaMemset(raw, 0x3f, count * sizeof(Hit));
    detect(raw, count);
    Hit last;
    cudaMemcpy(&last, reinterpret_cast<Hit *>(raw) + count - 1, sizeof last, cudaMemcpyDeviceToHost);
    cudaFree(raw);
    if (last.strength != 0) return 1;
    std::puts("ok");
    return 0;
}

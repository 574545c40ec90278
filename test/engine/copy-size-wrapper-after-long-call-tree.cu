// RUN: exits 1 %cudafix --check --ignore unchecked-call,unchecked-launch %s 2>&1 | grep -v '^ ' | FileCheck %s --implicit-check-not=warning:
// A plain overrun through a one-line allocator comes after a call tree so large that calls are no longer followed.
#include <cstdio>

static float *take(size_t bytes) {
    float *room = nullptr;
    cudaMalloc(&room, bytes);
    return room;
}

__global__ void bump(float *cell) { *cell += 1; }

static void step0(float *cell) { bump<<<1, 1>>>(cell); }
static void step1(float *cell) { step0(cell); step0(cell); step0(cell); step0(cell); step0(cell); step0(cell); }
static void step2(float *cell) { step1(cell); step1(cell); step1(cell); step1(cell); step1(cell); step1(cell); }
static void step3(float *cell) { step2(cell); step2(cell); step2(cell); step2(cell); step2(cell); step2(cell); }
static void step4(float *cell) { step3(cell); step3(cell); step3(cell); step3(cell); step3(cell); step3(cell); }
static void step5(float *cell) { step4(cell); step4(cell); step4(cell); step4(cell); step4(cell); step4(cell); }

int main() {
    float *cell = take(sizeof(float));
    cudaMemset(cell, 0, sizeof(float));
    step5(cell);
    float *summary = take(1000);
    if (cudaMemset(summary, 0, 4096) != cudaSuccess) return 1;  // CHECK: :[[@LINE]]:{{.*}} warning: {{.*}} [copy-size]
    cudaFree(summary);
    cudaFree(cell);
    std::puts("ok");
    return 0;
}

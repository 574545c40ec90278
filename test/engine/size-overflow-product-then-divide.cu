// RUN: exits 1 %cudafix --check --ignore unchecked-call,unchecked-launch %s 2>&1 | grep -v '^ ' | FileCheck %s --implicit-check-not=warning:
// A product of known ints wraps before it is divided, although the quotient would fit.
#include <cstdio>

int main() {
    int probes = 50000, ticks = 60000, every = 1000;
    int kept = probes * ticks / every;
    float *trace;
    if (cudaMalloc(&trace, kept * sizeof(float)) != cudaSuccess) return 1;  // CHECK: :[[@LINE]]:{{.*}} warning: {{.*}} [size-overflow]
    cudaFree(trace);
    std::puts("ok");
    return 0;
}

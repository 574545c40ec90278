// RUN: exits 1 %cudafix --check --ignore unchecked-call,unchecked-launch %s 2>&1 | grep -v '^ ' | FileCheck %s --implicit-check-not=warning:
// A loop copies each size_t entry of a table into an int, and the largest does not fit.
#include <cstdio>

int main() {
    const size_t lengths[3] = {4096, 2500000000, 512};
    for (int which = 0; which < 3; ++which) {
        int length = lengths[which];
        char *stage;
        if (cudaMalloc(&stage, length * sizeof(char)) != cudaSuccess) return 1;  // CHECK: :[[@LINE]]:{{.*}} warning: {{.*}} [size-overflow]
        cudaFree(stage);
    }
    std::puts("ok");
    return 0;
}

// RUN: exits 1 %cudafix --check --ignore unchecked-call,unchecked-launch %s 2>&1 | grep -v '^ ' | FileCheck %s --implicit-check-not=warning:
// The allocation rounds a run-time number of groups down and the copy rounds it up.
#include <cstdio>
#include <cstdlib>

int main(int argc, char **argv) {
    int lanes = std::atoi(argc > 1 ? argv[1] : "96");
    const int per_group = 1 << 20;
    int *tickets;
    cudaMalloc(&tickets, sizeof(int) * per_group * (lanes / 64));
    int groups = (lanes + 63) / 64;
    if (cudaMemset(tickets, 0, sizeof(int) * per_group * groups) != cudaSuccess) return 1;  // CHECK: :[[@LINE]]:{{.*}} warning: {{.*}} [copy-size]
    cudaFree(tickets);
    std::puts("ok");
    return 0;
}

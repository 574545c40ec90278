// RUN: exits 1 %cudafix --check --ignore unchecked-call,unchecked-launch %s 2>&1 | grep -v '^ ' | FileCheck %s --implicit-check-not=warning:
// A global count is used as a byte size, and each std::endl between the allocations and the launches hides that it is still the same count.
#include <cstdio>
#include <cstdlib>
#include <iostream>

int readings;

__global__ void halve(double *level, int count) {
    int at = blockIdx.x * blockDim.x + threadIdx.x;
    if (at < count) level[at] /= 2;
}

static bool survey(int passes) {
    double *level = new double[readings];
    for (int at = 0; at < readings; ++at) level[at] = 2.0 * at;
    std::cout << "surveying" << std::endl;
    double *remote;
    cudaMalloc(&remote, readings);  // CHECK: :[[@LINE]]:{{.*}} warning: {{.*}} [alloc-size]
    cudaMemcpy(remote, level, readings, cudaMemcpyHostToDevice);  // CHECK: :[[@LINE]]:{{.*}} warning: {{.*}} [copy-size]
    for (int pass = 0; pass < passes; ++pass) {
        halve<<<readings / 128 + 1, 128>>>(remote, readings);
        cudaMemcpy(level, remote, readings, cudaMemcpyDeviceToHost);  // CHECK: :[[@LINE]]:{{.*}} warning: {{.*}} [copy-size]
        std::cout << "pass " << pass << std::endl;
    }
    bool right = level[readings - 1] == readings - 1;
    cudaFree(remote);
    delete[] level;
    return right;
}

int main(int argc, char **argv) {
    readings = std::atoi(argc > 1 ? argv[1] : "5000");
    if (!survey(std::atoi(argc > 2 ? argv[2] : "1"))) return 1;
    std::puts("ok");
    return 0;
}

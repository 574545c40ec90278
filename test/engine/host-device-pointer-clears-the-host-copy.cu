// RUN: exits 1 %cudafix --check --ignore unchecked-call,unchecked-launch %s 2>&1 | grep -v '^ ' | FileCheck %s --implicit-check-not=warning:
// A helper reads a device counter into a local, and then clears the local where it meant the counter.
#include <cstdio>

__global__ void tally(int *hits) { atomicAdd(hits, 1); }

static int drain(int *hits) {
    int seen = 0;
    cudaMemcpy(&seen, hits, sizeof seen, cudaMemcpyDeviceToHost);
    const int result = seen;
    cudaMemset(&seen, 0, sizeof seen);  // CHECK: :[[@LINE]]:{{.*}} warning: {{.*}} [host-device-pointer]
    return result;
}

int main() {
    int *hits;
    cudaMalloc(&hits, sizeof(int));
    cudaMemset(hits, 0, sizeof(int));
    for (int round = 0; round < 2; ++round) {
        tally<<<2, 32>>>(hits);
        if (drain(hits) != 64) return 1;
    }
    cudaFree(hits);
    std::puts("ok");
    return 0;
}

// RUN: exits 1 %cudafix --check --ignore unchecked-call,unchecked-launch %s 2>&1 | grep -v '^ ' | FileCheck %s --implicit-check-not=warning:
// A member vector is uploaded while it is still empty; the method that sizes it is called afterwards.
#include <cstdio>
#include <vector>

struct Mesh {
    std::vector<float> weight;
    void prepare(int cells) { weight.assign(cells, 3.0f); }
};

__global__ void twice(float *weight) { weight[threadIdx.x] *= 2; }

int main() {
    const int cells = 256;
    Mesh *mesh = new Mesh;
    float *remote;
    cudaMalloc(&remote, cells * sizeof(float));
    cudaMemcpy(remote, mesh->weight.data(), cells * sizeof(float), cudaMemcpyHostToDevice);  // CHECK: :[[@LINE]]:{{.*}} warning: {{.*}} [copy-size]
    mesh->prepare(cells);
    twice<<<1, cells>>>(remote);
    cudaMemcpy(mesh->weight.data(), remote, cells * sizeof(float), cudaMemcpyDeviceToHost);
    const bool right = mesh->weight[cells - 1] == 6.0f;
    cudaFree(remote);
    delete mesh;
    if (!right) return 1;
    std::puts("ok");
    return 0;
}

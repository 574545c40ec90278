// RUN: %check-rule %s unallocated-pointer
#include <cstddef>
#include <cstdio>
#include <vector>
struct Plan {
  int n;
  float *forgotten, *optional;
};
struct Bound {
  int n;
  float *byOffset;
};
struct Listed {
  int n;
  float *byList;
};
__global__ void clear(float *v) { v[threadIdx.x] = 0; }
__global__ void step(char *flag) { *flag = 1; }
void run(Plan &plan) {
  clear<<<1, 32>>>(plan.forgotten);
  // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: 'plan.forgotten' is used on the device, but is never allocated
  // CHECK-MESSAGES: no fix:
  cudaMemset(plan.forgotten, 0, 128);
  if (plan.n > 100)
    cudaMemset(plan.optional, 0, 128);
  cudaFree(plan.forgotten);
  cudaFree(plan.optional);
}
void tables(int n) {
  std::vector<int *> missing(n), made(n);
  for (int i = 0; i < n; ++i)
    cudaMalloc(&made[i], 64);
  for (int i = 0; i < n; ++i) {
    cudaMemset(made[i], 0, 64);
    cudaMemset(missing[i], 0, 64);
    // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: 'missing[i]' is used on the device, but is never allocated
  }
}
void graphNode(cudaGraph_t graph) {
  char *flag;
  void *arguments[] = {&flag};
  cudaGraphNodeParams node = {cudaGraphNodeTypeKernel};
  node.kernel.func = (void *)step;
  node.kernel.gridDim = node.kernel.blockDim = dim3(1);
  node.kernel.kernelParams = arguments;
  cudaGraphNode_t added;
  cudaGraphAddNode(&added, graph, nullptr, nullptr, 0, &node);
  // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: 'flag' is used on the device, but is never allocated
}
int main(int n, char **) {
  Plan plans[8];
  Bound bound[8];
  Listed listed[8];
  for (int i = 0; i < n; ++i) {
    scanf("%d", &plans[i].n);
    cudaMalloc((void **)((char *)&bound[i] + offsetof(Bound, byOffset)), 128);
    float *made;
    cudaMalloc(&made, 128);
    listed[i] = {i, made};
    bound[i].n = listed[i].n = i;
  }
  for (int i = 0; i < n; ++i) {
    run(plans[i]);
    cudaMemset(bound[i].byOffset, 0, 128);
    cudaMemset(listed[i].byList, 0, 128);
    cudaFree(bound[i].byOffset);
    cudaFree(listed[i].byList);
  }
}

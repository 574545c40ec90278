// RUN: %cudafix --check %s
// The captured launch is only a template: its grid is enlarged before it runs.
#include <cstdio>
#include <cstdlib>

#define CUDA_CHECK(call) do { cudaError_t e_ = (call); if (e_ != cudaSuccess) { \
  fprintf(stderr, "line %d: %s\n", __LINE__, cudaGetErrorString(e_)); exit(1); } } while (0)
#define REQUIRE(c) do { if (!(c)) { fprintf(stderr, "line %d: %s\n", __LINE__, #c); exit(2); } } while (0)

__global__ void stamp(int *v, int n, int *blocksRun) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (threadIdx.x == 0) atomicAdd(blocksRun, 1);
  if (i < n) v[i] = i;
}
static void addTailBlock(cudaGraph_t graph) {
  cudaGraphNode_t node;
  size_t count = 1;
  CUDA_CHECK(cudaGraphGetNodes(graph, &node, &count));
  cudaKernelNodeParams p;
  CUDA_CHECK(cudaGraphKernelNodeGetParams(node, &p));
  p.gridDim.x += 1;
  CUDA_CHECK(cudaGraphKernelNodeSetParams(node, &p));
}
int main() {
  const int n = 1000;
  int *v, *blocksRun;
  CUDA_CHECK(cudaMallocManaged(&v, n * sizeof(int)));
  CUDA_CHECK(cudaMallocManaged(&blocksRun, sizeof(int)));
  *blocksRun = 0;
  cudaStream_t s;
  cudaGraph_t graph;
  cudaGraphExec_t exec;
  CUDA_CHECK(cudaStreamCreate(&s));
  CUDA_CHECK(cudaStreamBeginCapture(s, cudaStreamCaptureModeGlobal));
  stamp<<<n / 256, 256, 0, s>>>(v, n, blocksRun);
  CUDA_CHECK(cudaGetLastError());
  CUDA_CHECK(cudaStreamEndCapture(s, &graph));
  addTailBlock(graph);
  CUDA_CHECK(cudaGraphInstantiate(&exec, graph, 0));
  CUDA_CHECK(cudaGraphLaunch(exec, s));
  CUDA_CHECK(cudaStreamSynchronize(s));
  for (int i = 0; i < n; ++i) REQUIRE(v[i] == i);
  REQUIRE(*blocksRun == 4);
  CUDA_CHECK(cudaGraphExecDestroy(exec)); CUDA_CHECK(cudaGraphDestroy(graph)); CUDA_CHECK(cudaStreamDestroy(s));
  CUDA_CHECK(cudaFree(v)); CUDA_CHECK(cudaFree(blocksRun));
  puts("ok");
}

// RUN: %cudafix --check %s
#include <cuda_runtime.h>
#include <cstdio>
#include <cstdlib>
#include <vector>

static void check(cudaError_t e, int line) {
  if (e != cudaSuccess) { fprintf(stderr, "line %d: %s\n", line, cudaGetErrorString(e)); exit(2); }
}
#define CUDA_CHECK(call) check((call), __LINE__)
#define NEED(c) do { if (!(c)) { printf("wrong at line %d\n", __LINE__); exit(1); } } while (0)

// The launch is recorded as a template that counts elements; the node is sized afterwards.
__global__ void rotate(int *v) {
  extern __shared__ int tile[];
  tile[threadIdx.x] = v[threadIdx.x];
  __syncthreads();
  v[threadIdx.x] = tile[(threadIdx.x + 1) % blockDim.x];
}
int main() {
  const int n = 128, common = n;
  int *v;
  CUDA_CHECK(cudaMallocManaged(&v, n * sizeof(int)));
  for (int i = 0; i < n; ++i) v[i] = i;
  cudaStream_t s; cudaGraph_t g; cudaGraphExec_t exec; cudaGraphNode_t node;
  CUDA_CHECK(cudaStreamCreate(&s));
  CUDA_CHECK(cudaStreamBeginCapture(s, cudaStreamCaptureModeGlobal));
  rotate<<<1, n, common, s>>>(v);
  CUDA_CHECK(cudaGetLastError());
  CUDA_CHECK(cudaStreamEndCapture(s, &g));
  size_t count = 1;
  CUDA_CHECK(cudaGraphGetNodes(g, &node, &count));
  cudaKernelNodeParams p;
  CUDA_CHECK(cudaGraphKernelNodeGetParams(node, &p));
  p.sharedMemBytes *= sizeof(int);  // templates count elements
  NEED(p.sharedMemBytes == 512);
  CUDA_CHECK(cudaGraphKernelNodeSetParams(node, &p));
  CUDA_CHECK(cudaGraphInstantiate(&exec, g));
  CUDA_CHECK(cudaGraphLaunch(exec, s));
  CUDA_CHECK(cudaStreamSynchronize(s));
  for (int i = 0; i < n; ++i) NEED(v[i] == (i + 1) % n);
  CUDA_CHECK(cudaGraphExecDestroy(exec)); CUDA_CHECK(cudaGraphDestroy(g)); CUDA_CHECK(cudaStreamDestroy(s)); CUDA_CHECK(cudaFree(v));
  puts("ok");
}

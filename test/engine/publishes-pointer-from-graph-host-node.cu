// RUN: %cudafix --check %s
// A graph's host node sets a pointer each time the graph is replayed.
#include <cstdio>
#include <cstdlib>
#include <cuda_runtime.h>

#define CK(call) do { cudaError_t e_ = (call); if (e_ != cudaSuccess) { \
  std::printf("line %d: %s\n", __LINE__, cudaGetErrorName(e_)); std::exit(2); } } while (0)
#define EXPECT(c) do { if (!(c)) { std::printf("wrong at line %d\n", __LINE__); std::exit(1); } } while (0)

struct Handoff { int *next; int *current; };
static void CUDART_CB publish(void *p) { auto *h = static_cast<Handoff *>(p); h->current = h->next; }
__global__ void stamp(int *v) { v[threadIdx.x] = 77; }
int main() {
  const int n = 20;
  Handoff h{};
  cudaGraph_t graph; cudaGraphNode_t node; cudaGraphExec_t exec;
  CK(cudaGraphCreate(&graph, 0));
  cudaHostNodeParams params{publish, &h};
  CK(cudaGraphAddHostNode(&node, graph, nullptr, 0, &params));
  CK(cudaGraphInstantiate(&exec, graph, 0));
  CK(cudaMalloc(&h.next, n * sizeof(int)));
  stamp<<<1, n>>>(h.next);
  CK(cudaGetLastError());
  h.current = nullptr;
  CK(cudaGraphLaunch(exec, 0));
  CK(cudaStreamSynchronize(0));
  int out[n];
  CK(cudaMemcpy(out, h.current, n * sizeof(int), cudaMemcpyDeviceToHost));
  for (int x : out) EXPECT(x == 77);
  CK(cudaFree(h.next)); CK(cudaGraphExecDestroy(exec)); CK(cudaGraphDestroy(graph));
  std::puts("ok");
  return 0;
}

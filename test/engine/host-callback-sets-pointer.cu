// RUN: %cudafix --check %s
// A stream callback picks the buffer that the host then copies from.
#include <cuda_runtime.h>
#include <cstdio>
#include <cstdlib>

#define CK(call) do { cudaError_t e_ = (call); if (e_ != cudaSuccess) { \
  std::fprintf(stderr, "line %d: %s\n", __LINE__, cudaGetErrorString(e_)); std::exit(2); } } while (0)
#define EXPECT(c) do { if (!(c)) { std::printf("failed at line %d\n", __LINE__); std::exit(1); } } while (0)

static int *chosen;
struct Choice { int *options[2]; int index; };
static void CUDART_CB choose(void *arg) {
  auto *c = static_cast<Choice *>(arg);
  chosen = c->options[c->index];
}

int main() {
  int *block, h[16], out[8];
  for (int i = 0; i < 16; ++i) h[i] = i + 1;
  CK(cudaMalloc(&block, sizeof h));
  CK(cudaMemcpy(block, h, sizeof h, cudaMemcpyHostToDevice));
  Choice choice{{block, block + 8}, 1};
  cudaGraph_t graph; cudaGraphNode_t node; cudaGraphExec_t exec;
  cudaHostNodeParams params{choose, &choice};
  CK(cudaGraphCreate(&graph, 0));
  CK(cudaGraphAddHostNode(&node, graph, nullptr, 0, &params));
  CK(cudaGraphInstantiate(&exec, graph, 0));
  chosen = nullptr;
  CK(cudaGraphLaunch(exec, 0));
  CK(cudaStreamSynchronize(0));
  CK(cudaMemcpy(out, chosen, 8 * sizeof(int), cudaMemcpyDeviceToHost));
  for (int i = 0; i < 8; ++i) EXPECT(out[i] == i + 9);
  CK(cudaGraphExecDestroy(exec));
  CK(cudaGraphDestroy(graph));
  CK(cudaFree(block));
  std::puts("ok");
  return 0;
}

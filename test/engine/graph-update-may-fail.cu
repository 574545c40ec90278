// RUN: %cudafix --check --ignore unchecked-call,unchecked-launch %s
// A failed update is normal, and the program tests its result.
void step(cudaGraphExec_t &exec, cudaGraph_t g) {
  cudaGraphExecUpdateResultInfo info;
  cudaGraphExecUpdate(exec, g, &info);
  if (info.result != cudaGraphExecUpdateSuccess) {
    (void)cudaGraphExecDestroy(exec);
    (void)cudaGraphInstantiate(&exec, g, 0);
  }
}
void step2(cudaGraphExec_t &exec, cudaGraph_t g) {
  cudaGraphExecUpdateResult r; cudaGraphNode_t bad;
  if (exec) cudaGraphExecUpdate(exec, g, &bad, &r);
  if (!exec || r != cudaGraphExecUpdateSuccess) {
    (void)cudaGraphInstantiate(&exec, g, 0);
  }
}

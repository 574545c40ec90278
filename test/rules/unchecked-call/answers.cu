// Calls whose failure tells the program something are no findings.
// RUN: %check-rule %s unchecked-call --on-error=exit
void update(cudaGraphExec_t exec, cudaGraph_t graph,
            cudaGraphExecUpdateResultInfo *info) {
  cudaGraphExecUpdate(exec, graph, info);
}
void flags(unsigned *out, void *p) {
  cudaHostGetFlags(out, p);
}
void limits() {
  cudaDeviceSetLimit(cudaLimitDevRuntimeSyncDepth, 4);
  cudaDeviceSetLimit(cudaLimitStackSize, 4096);
  // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: {{.*}}'cudaDeviceSetLimit'
  // CHECK-FIXES: CHECK_CUDA_CALL(cudaDeviceSetLimit(cudaLimitStackSize, 4096));
}

// Calls whose failure tells the program something get no check.
// RUN: %check-rule %s unchecked-call
void update(cudaGraphExec_t exec, cudaGraph_t graph,
            cudaGraphExecUpdateResultInfo *info) {
  cudaGraphExecUpdate(exec, graph, info);
  // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: {{.*}}'cudaGraphExecUpdate'
  // CHECK-MESSAGES: no fix: it fails for a graph that has changed too much
}
void flags(unsigned *out, void *p) {
  cudaHostGetFlags(out, p);
  // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: {{.*}}'cudaHostGetFlags'
  // CHECK-MESSAGES: no fix: it fails for ordinary memory
}
void limits() {
  cudaDeviceSetLimit(cudaLimitDevRuntimeSyncDepth, 4);
  // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: {{.*}}'cudaDeviceSetLimit'
  // CHECK-MESSAGES: no fix: some GPUs refuse this limit
  cudaDeviceSetLimit(cudaLimitStackSize, 4096);
  // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: {{.*}}'cudaDeviceSetLimit'
  // CHECK-FIXES: CHECK_CUDA_CALL(cudaDeviceSetLimit(cudaLimitStackSize, 4096));
}

// REQUIRES: cuda-13
// RUN: %check-rule %s removed-api --run
#include <cstdio>

static cudaError_t moveTo(const int *p, int target) {
  return cudaMemPrefetchAsync(p, sizeof *p, target, 0);
  // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: {{.*}}since CUDA 13, 'cudaMemPrefetchAsync' takes a cudaMemLocation and flags
  // CHECK-FIXES: return cudaMemPrefetchAsyncCompat(p, sizeof *p, target, 0);
}
int main() {
  int *p, device, failed = cudaMallocManaged(&p, sizeof *p) | cudaGetDevice(&device);
  failed |= cudaMemAdvise(p, sizeof *p, cudaMemAdviseSetPreferredLocation, cudaCpuDeviceId);
  // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: {{.*}}'cudaMemAdvise'
  // CHECK-FIXES: cudaMemAdviseCompat(p, sizeof *p, cudaMemAdviseSetPreferredLocation, cudaCpuDeviceId);
  failed |= cudaMemPrefetchAsync(p, sizeof *p, device);
  // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: {{.*}}'cudaMemPrefetchAsync'
  // CHECK-FIXES: cudaMemPrefetchAsyncCompat(p, sizeof *p, device);
  failed |= moveTo(p, cudaCpuDeviceId) | moveTo(p, device);

  cudaGraph_t graph;
  size_t edges = 1;
  failed |= cudaGraphCreate(&graph, 0);
  failed |= cudaGraphGetEdges(graph, nullptr, nullptr, &edges);
  // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: {{.*}}'cudaGraphGetEdges' takes edge data
  // CHECK-FIXES: cudaGraphGetEdges(graph, nullptr, nullptr, NULL, &edges);
  puts(failed || edges ? "FAIL" : "ok");
  return failed;
}

// REQUIRES: cuda-13
// RUN: %check-rule %s removed-api
__constant__ float weights[4];
int main() {
  float *p, h[4] = {};
  cudaMallocManaged(&p, 4);
  cudaMemAdvise(p, 4, cudaMemAdviseSetReadMostly, 0);
  // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: {{.*}}'cudaMemAdvise'
  // CHECK-FIXES: #if CUDART_VERSION >= 13000
  // CHECK-FIXES-NEXT: cudaMemLocation{cudaMemLocationTypeDevice, 0});
  // CHECK-FIXES-NEXT: #else
  // CHECK-FIXES-NEXT: cudaMemAdvise(p, 4, cudaMemAdviseSetReadMostly, 0);
  // CHECK-FIXES-NEXT: #endif
  cudaMemcpyToSymbol("weights", h, sizeof h);
  // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: since CUDA 5, a string cannot name a symbol
  // CHECK-FIXES: cudaMemcpyToSymbol(weights, h, sizeof h);
}

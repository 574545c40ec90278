// REQUIRES: cuda-13
// RUN: %check-rule %s removed-api
__constant__ float weights[4];
int main() {
  float h[4] = {};
  size_t edges;
  cudaGraphGetEdges(nullptr, nullptr, nullptr, &edges);
  // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: {{.*}}'cudaGraphGetEdges'
  // CHECK-FIXES: #if CUDART_VERSION >= 13000
  // CHECK-FIXES-NEXT: nullptr, NULL, &edges)
  // CHECK-FIXES-NEXT: #else
  // CHECK-FIXES-NEXT: cudaGraphGetEdges(nullptr, nullptr, nullptr, &edges);
  // CHECK-FIXES-NEXT: #endif
  cudaMemcpyToSymbol("weights", h, sizeof h);
  // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: since CUDA 5, a string cannot name a symbol
  // CHECK-FIXES: cudaMemcpyToSymbol(weights, h, sizeof h);
}

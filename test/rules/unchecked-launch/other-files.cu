// Callers in other files may read a launch's error, or leave one of their own.
// RUN: %check-rule %s unchecked-launch
//--- kernels.cu
__global__ void fill(int *d) { *d = 1; }
void checkedByCaller(int *d) { fill<<<1, 1>>>(d); }
void afterFallback(int *h, int *d) {
  fill<<<2, 1>>>(d);
  // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: {{.*}}'fill'
  // CHECK-FIXES-NOT: (void)
  // CHECK-FIXES: fill<<<2, 1>>>(d);
  // CHECK-FIXES-NEXT: WARN_CUDA_CALL(cudaPeekAtLastError());
  cudaMemcpy(h, d, sizeof *h, cudaMemcpyDeviceToHost);
}
//--- main.cu
#include <cstdlib>
void checkedByCaller(int *d), afterFallback(int *h, int *d);
static void checkLast() {
  if (cudaGetLastError() != cudaSuccess)
    exit(1);
}
int main() {
  int h, *d;
  if (cudaMalloc(&d, size_t(1) << 50) != cudaSuccess)
    cudaMalloc(&d, sizeof h);
  afterFallback(&h, d);
  checkedByCaller(d);
  checkLast();
}

// RUN: %check-rule %s device-heap --run
// RUN: %check-rule %s device-heap --run --device-new=hoist
#include <cstdio>

__global__ void fill(float *out, int length) {
  float *row = new float[length];
  // CHECK-MESSAGES: :[[@LINE-1]]:16: warning: {{.*}} [device-heap]
  row[length - 1] = 2;
  *out = row[length - 1];
  delete[] row;
}

int main() {
  int length = 1 << 23;
  float *out, result = 0;
  cudaMalloc(&out, sizeof(float));
  void *arguments[] = {&out, &length};
  // CHECK-FIXES: cudaDeviceSetLimit(cudaLimitMallocHeapSize, 3 * sizeof(float) * length + (16 << 20))
  // CHECK-FIXES-NEXT: cudaLaunchKernel((void *)fill, dim3(1), dim3(1), arguments, 0, nullptr);
  cudaLaunchKernel((void *)fill, dim3(1), dim3(1), arguments, 0, nullptr);
  cudaMemcpy(&result, out, sizeof result, cudaMemcpyDeviceToHost);
  puts(result == 2 ? "ok" : "wrong");
}

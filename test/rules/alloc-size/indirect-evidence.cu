// RUN: %check-rule %s alloc-size --unsafe-fixes
#include <cstdlib>
#include <cublas_v2.h>
void besideItsTwin(cublasHandle_t handle, int n, float factor) {
  float *x, *y;
  cudaMalloc(&x, n * sizeof(float));
  cudaMalloc(&y, n);
  // CHECK-MESSAGES: :[[@LINE-1]]:18: warning: 'n' counts elements of type 'float'
  // CHECK-FIXES: cudaMalloc(&y, n * sizeof(float));
  cublasSaxpy(handle, n, &factor, x, 1, y, 1);
}
void afterPadding(const float *in, size_t n, int radius) {
  float *padded;
  size_t padding = 128 / sizeof(float) - radius, total = n + padding;
  cudaMalloc(&padded, total);
  // CHECK-MESSAGES: :[[@LINE-1]]:23: warning: 'total' counts elements of type 'float'
  // CHECK-FIXES: total = (n + padding) * sizeof(float);
  cudaMemcpy(padded + padding, in, n * sizeof(float), cudaMemcpyHostToDevice);
}
__global__ void last(int *values) { values[9] = 0; }
void eitherKind(bool pageable) {
  int *values, count = 10;
  if (pageable)
    values = (int *)malloc(count * sizeof(int));
  else
    cudaMallocManaged(&values, count);
  // CHECK-MESSAGES: :[[@LINE-1]]:32: warning: 'count' counts elements of type 'int'
  // CHECK-FIXES: cudaMallocManaged(&values, count * sizeof(int));
  last<<<1, 1>>>(values);
}
void workspace(cublasHandle_t handle, size_t bytes) {
  float *scratch, *wide;
  cudaMalloc(&wide, bytes * sizeof(float));
  cudaMalloc(&scratch, bytes);
  cublasSetWorkspace(handle, scratch, bytes);
}
void readLength(int *length);
void startTimer();
void lostCount(const float *host) {
  int length;
  readLength(&length);
  float *d;
  cudaMalloc(&d, length * length);
  // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: {{.*}}[alloc-size]
  startTimer();
  cudaMemcpy(d, host, length * length * sizeof(float), cudaMemcpyHostToDevice);
}
void countedOut(size_t room) {
  size_t words = room / sizeof(float);
  float *d;
  cudaMalloc(&d, words);
  // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: 'words' counts elements
  cudaFree(d);
}

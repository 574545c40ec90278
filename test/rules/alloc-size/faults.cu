// RUN: %check-rule %s alloc-size
#include <cstdlib>
#include <vector>
__global__ void clear(double *v, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) v[i] = 0;
}
void reusesTheByteSize(int count) {
  size_t bytes = count * sizeof(float);
  float *wave;
  cudaMallocManaged(&wave, count);
  // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: 'count' counts elements of type 'float'{{.*}} [alloc-size]
  // CHECK-MESSAGES: fixed:
  // CHECK-FIXES: cudaMallocManaged(&wave, bytes);
  for (int i = 0; i < count; ++i) wave[i] = 0;
}
void provedByAKernel(int n, int extra) {
  double *d;
  cudaMalloc((void **)&d, n + extra);
  // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: 'n + extra' counts elements{{.*}} [alloc-size]
  // CHECK-MESSAGES: fixed:
  // CHECK-FIXES: cudaMalloc((void **)&d, (n + extra) * sizeof(double));
  clear<<<(n + extra + 255) / 256, 256>>>(d, n + extra);
}
static void reserve(void **out, size_t bytes) { cudaMalloc(out, bytes); }
void throughAWrapper(int n) {
  double *d;
  reserve((void **)&d, n);
  // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: 'n' counts elements{{.*}} [alloc-size]
  // CHECK-MESSAGES: fixed:
  // CHECK-FIXES: reserve((void **)&d, n * sizeof(double));
  clear<<<1, n>>>(d, n);
}
template <class T> T **table(int rows) {
  T **starts = (T **)malloc(rows * sizeof(T));
  // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: this size measures 'float'{{.*}} [alloc-size]
  // CHECK-MESSAGES: fixed:
  // CHECK-FIXES: T **starts = (T **)malloc(rows * sizeof(T *));
  for (int r = 0; r < rows; ++r) starts[r] = nullptr;
  return starts;
}
template float **table<float>(int);
void sharedWithANarrowerBuffer(int n) {
  size_t bytes = n * sizeof(float);
  float *narrow;
  double *wide;
  cudaMalloc(&narrow, bytes);
  cudaMalloc(&wide, bytes);
  // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: this size measures 'float'{{.*}} [alloc-size]
  // CHECK-MESSAGES: fixed:
  // CHECK-FIXES: cudaMalloc(&wide, bytes / sizeof(float) * sizeof(double));
  clear<<<1, n>>>(wide, n);
}
void pitched(int width, int height) {
  std::vector<float> host(width * height);
  float *d;
  size_t pitch, row = width * sizeof(float);
  cudaMallocPitch(&d, &pitch, width, height);
  // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: 'width' counts elements{{.*}} [alloc-size]
  // CHECK-MESSAGES: fixed:
  // CHECK-FIXES: cudaMallocPitch(&d, &pitch, row, height);
  cudaMemcpy2D(d, pitch, host.data(), row, row, height, cudaMemcpyHostToDevice);
}

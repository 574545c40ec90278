// A size is mended where it is defined, if all of its uses want bytes.
// RUN: %check-rule %s alloc-size
#include <cstdio>
#define REAL float
__global__ void fill(float *v) { v[threadIdx.x] = 0; }
__global__ void staged(float *v) {
  extern __shared__ float tile[];
  tile[threadIdx.x] = 1;
  v[threadIdx.x] = tile[threadIdx.x];
}
void bandwidth(int n, float seconds, const cudaDeviceProp &device) {
  size_t moved = n;
  // CHECK-FIXES: size_t moved = n * sizeof(float);
  if (2 * moved > device.totalGlobalMem)
    return;
  float *d;
  cudaMalloc(&d, moved);
  // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: {{.*}}[alloc-size]
  // CHECK-FIXES: cudaMalloc(&d, moved);
  fill<<<1, n>>>(d);
  double gigabytes = moved * 2.0 / (1000 * 1000 * 1000);
  printf("%f GB/s\n", gigabytes / seconds);
}
bool tolerance(int n, float error) {
  size_t length = n;
  // CHECK-FIXES: size_t length = n;
  float *d;
  cudaMalloc(&d, length);
  // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: {{.*}}[alloc-size]
  // CHECK-FIXES: cudaMalloc(&d, length * sizeof(float));
  fill<<<1, n>>>(d);
  double allowed = length * 1e-6;
  return error < allowed;
}
void shared(int n) {
  size_t both = n;
  // CHECK-FIXES: size_t both = n * sizeof(float);
  float *d;
  cudaMalloc(&d, both);
  // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: {{.*}}[alloc-size]
  staged<<<1, n, both>>>(d);
  // CHECK-FIXES: staged<<<1, n, both>>>(d);
}
void tableEntry(float **levels, int level, int n) {
  cudaMalloc(levels + level, n);
  // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: {{.*}}[alloc-size]
  // CHECK-FIXES: cudaMalloc(levels + level, n * sizeof(float));
  cudaMemset(levels[level], 0, n * sizeof(float));
}
void macroType(int n) {
  REAL *h = (REAL *)malloc(n);
  // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: {{.*}}[alloc-size]
  // CHECK-FIXES: REAL *h = (REAL *)malloc(n * sizeof(REAL));
  for (int i = 0; i < n; ++i)
    h[i] = 0;
}
void shortName(int n) {
  unsigned *keys;
  cudaMalloc(&keys, n);
  // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: {{.*}}[alloc-size]
  // CHECK-FIXES: cudaMalloc(&keys, n * sizeof(unsigned));
  cudaMemset(keys, 0, n * sizeof(*keys));
}

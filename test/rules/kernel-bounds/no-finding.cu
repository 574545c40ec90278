// RUN: %check-rule %s kernel-bounds
#include <cassert>
__global__ void fenceposts(float *v, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i <= n) v[i] = 0;
}
__global__ void unguarded(float *v) { v[blockIdx.x * blockDim.x + threadIdx.x] = 0; }
__global__ void interior(float *v, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i == 0 || i >= n - 1) return;
  v[i] = v[i - 1] + v[i + 1];
}
__global__ void flagged(float *v, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  bool inside = false;
  if (i < n) inside = true;
  if (inside) v[i] = v[min(i + 1, n - 1)];
}
void run(int n) {
  int blocks = (n + 255) / 256;
  float *posts, *padded, *v;
  cudaMalloc(&posts, (n + 1) * sizeof(float));
  cudaMalloc(&padded, blocks * 256 * sizeof(float));
  cudaMalloc(&v, n * sizeof(float));
  fenceposts<<<blocks + 1, 256>>>(posts, n);
  unguarded<<<blocks, 256>>>(padded);
  interior<<<blocks, 256>>>(v, n);
  flagged<<<blocks, 256>>>(v, n);
}
void wholeBlocksOnly(int n) {
  assert(n % 256 == 0);
  float *v;
  cudaMalloc(&v, n * sizeof(float));
  unguarded<<<(n + 255) / 256, 256>>>(v);
}

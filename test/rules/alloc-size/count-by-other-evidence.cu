// RUN: %check-rule %s alloc-size,copy-size
// No index shows how far these buffers are used, but their sizes count elements elsewhere.
#include <cstdlib>
__global__ void scatter(int *ranks, const int *where) { ranks[where[threadIdx.x]] = 1; }
__global__ void first(int *words) { words[threadIdx.x] = 1; }

void indexedByData(int count, const int *where) {
  int *left, *right;
  cudaMalloc(&left, count * sizeof(int));
  cudaMalloc(&right, count);
  // CHECK-MESSAGES: :[[@LINE-1]]:22: warning: 'count' counts elements
  // CHECK-MESSAGES: unsafe fix:
  scatter<<<1, 32>>>(left, where);
  scatter<<<1, 32>>>(right, where);
}
void staysWithinItsBytes() {
  const int count = 256;
  int *all, *packed;
  cudaMalloc(&all, count * sizeof(int));
  cudaMalloc(&packed, count);
  first<<<1, 64>>>(packed);
}
int shrink(int);
void reduced(int blocks, const float *sums) {
  float *rest;
  cudaMalloc(&rest, blocks);
  // CHECK-MESSAGES: :[[@LINE-1]]:21: warning: 'blocks' counts elements
  for (int left = blocks; left > 1; left = shrink(left))
    cudaMemcpy(rest, sums, left * sizeof(float), cudaMemcpyDeviceToDevice);
}
void corner(int width, int height) {
  float *image, *copy;
  cudaMalloc(&image, width * height * sizeof(float));
  cudaMalloc(&copy, width * height * sizeof(float));
  int columns = (width + 1) / 2, rows = (height + 1) / 2;
  cudaMemcpy(copy, image, columns * rows, cudaMemcpyDeviceToDevice);
  // CHECK-MESSAGES: :[[@LINE-1]]:27: warning: 'columns * rows' counts elements
  // CHECK-MESSAGES: unsafe fix:
  int pitch = width * sizeof(float);
  cudaMemcpy(copy, image, pitch * rows, cudaMemcpyDeviceToDevice);
}
void bitMask(int width, int height, const unsigned *from) {
  unsigned *mask;
  cudaMalloc(&mask, (width + 31) / 32 * height * sizeof(unsigned));
  cudaMemcpy(mask, from, (width + 7) / 8 * height, cudaMemcpyHostToDevice);
}

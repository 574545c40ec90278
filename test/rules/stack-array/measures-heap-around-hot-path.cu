// RUN: not %cudafix --check %s 2>&1 | FileCheck %s
// CHECK: note: the program inspects its stack or heap
// CHECK: {{^}}  unsafe fix: move
// A real-time path proves, by the allocator's statistics, that it takes no heap.
#include <cstdio>
#include <cstdlib>
#include <malloc.h>
#include <cuda_runtime.h>

#define CK(call) do { cudaError_t e_ = (call); if (e_ != cudaSuccess) { printf("line %d: %s\n", __LINE__, cudaGetErrorString(e_)); exit(1); } } while (0)
#define EXPECT(c) do { if (!(c)) { printf("line %d: failed\n", __LINE__); exit(2); } } while (0)

static size_t heapInUse() { struct mallinfo2 m = mallinfo2(); return m.uordblks + m.hblkhd; }
static long long mixDown(size_t *during) {
  int frame[400000];
  for (int i = 0; i < 400000; ++i) frame[i] = i & 3;
  *during = heapInUse();
  long long sum = 0;
  for (int s : frame) sum += s;
  return sum;
}

int main() {
  size_t before = heapInUse(), during;
  long long sum = mixDown(&during), back = 0, *d;
  EXPECT(during == before);
  CK(cudaMalloc(&d, sizeof sum));
  CK(cudaMemcpy(d, &sum, sizeof sum, cudaMemcpyHostToDevice));
  CK(cudaMemcpy(&back, d, sizeof back, cudaMemcpyDeviceToHost));
  EXPECT(back == 600000);
  CK(cudaFree(d));
  puts("ok");
  return 0;
}

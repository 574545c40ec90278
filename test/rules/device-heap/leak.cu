// RUN: %check-rule %s device-heap --run
// RUN: %check-rule %s device-heap --device-new=hoist --no-compile
#include <cstdio>

__global__ void lookup(int *sums, int entries) {
  int *table = (int *)malloc(entries * sizeof(int));
  // CHECK-MESSAGES: :[[@LINE-1]]:23: warning: this block is never freed, and fills the device heap as the loop repeats
  // CHECK-MESSAGES: fixed: free 'table' where it goes out of scope
  if (!table)
    return;
  for (int i = 0; i < entries; ++i)
    table[i] = i;
  if (threadIdx.x % 2)
    return;
  sums[threadIdx.x] += table[threadIdx.x];
}
// CHECK-FIXES: if (!table)
// CHECK-FIXES-NEXT: return;
// CHECK-FIXES: if (threadIdx.x % 2) {
// CHECK-FIXES-NEXT: free(table);
// CHECK-FIXES-NEXT: return;
// CHECK-FIXES: += table[threadIdx.x];
// CHECK-FIXES-NEXT: free(table);

__device__ int *makeRow(int width) { return new int[width]; }
// CHECK-MESSAGES: :[[@LINE-1]]:45: warning: this block is never freed
__global__ void rows(int *sums, int count) {
  for (int i = 0; i < count; ++i) {
    int *row = makeRow(1 << 18);
    row[sums[0]] = 1;
    sums[1] += row[0];
  }
}
// CHECK-FIXES: sums[1] += row[0];
// CHECK-FIXES-NEXT: delete[] row;
// CHECK-FIXES-NOT: cudaDeviceSetLimit

int main() {
  int *sums;
  cudaMallocManaged(&sums, 256 * sizeof(int));
  cudaMemset(sums, 0, 256 * sizeof(int));
  for (int step = 0; step < 40; ++step)
    lookup<<<1, 256>>>(sums, 1024);
  rows<<<1, 1>>>(sums, 100);
  puts(cudaDeviceSynchronize() == cudaSuccess && sums[1] == 100 && sums[2] == 80 ? "ok" : "FAIL");
}

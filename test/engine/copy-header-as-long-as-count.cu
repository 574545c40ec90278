// RUN: %scratch && cp %s a.cu
// RUN: %cudafix --ignore unchecked-call,unchecked-launch a.cu || test $? = 1
// RUN: cmp %s a.cu
// The table has 16 entries and, separately, a 16-byte header, which alone is refreshed.
#include <cstdio>

constexpr int kEntries = 16, kHeaderBytes = 16;
__global__ void accumulate(int *table) {
  if (threadIdx.x >= 4) table[threadIdx.x] += table[0];
}

int main() {
  int h[kEntries] = {}, *d;
  cudaMalloc(&d, kEntries * sizeof(int));
  cudaMemset(d, 0, kEntries * sizeof(int));
  for (int step = 1; step <= 3; ++step) {
    h[0] = step;
    cudaMemcpy(d, h, kHeaderBytes, cudaMemcpyHostToDevice);
    accumulate<<<1, kEntries>>>(d);
  }
  cudaMemcpy(h, d, kEntries * sizeof(int), cudaMemcpyDeviceToHost);
  cudaFree(d);
  bool passed = h[0] == 3 && h[4] == 6 && h[15] == 6;
  puts(passed ? "ok" : "wrong");
  return passed ? 0 : 1;
}

// RUN: %cudafix --check --ignore unchecked-call,unchecked-launch %s
// A device address is stored in a 64-bit descriptor slot by copying the pointer's own value.
#include <cstdio>
#include <cstdlib>
#include <cstdint>
#define CK(call)                                                               \
  do {                                                                         \
    cudaError_t e_ = (call);                                                   \
    if (e_ != cudaSuccess) {                                                   \
      fprintf(stderr, "%s\n", cudaGetErrorString(e_));                         \
      exit(1);                                                                 \
    }                                                                          \
  } while (0)
__global__ void use(const uint64_t *table) {
  ((uint64_t *)table[0])[threadIdx.x] = 42;
}
int main() {
  uint64_t *counters, *table;
  CK(cudaMalloc(&counters, 8 * sizeof(uint64_t)));
  CK(cudaMalloc(&table, sizeof(uint64_t)));
  CK(cudaMemcpy(table, &counters, sizeof(uint64_t), cudaMemcpyHostToDevice));
  use<<<1, 8>>>(table);
  CK(cudaGetLastError());
  uint64_t h[8];
  CK(cudaMemcpy(h, counters, sizeof h, cudaMemcpyDeviceToHost));
  if (h[7] != 42)
    return 1;
  CK(cudaFree(counters));
  CK(cudaFree(table));
  puts("ok");
}

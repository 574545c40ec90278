// RUN: %scratch && cp %s a.cu && (%cudafix --ignore unchecked-call,unchecked-launch a.cu || test $? = 1) && cmp %s a.cu
// A kernel asks the heap for a large block and uses a buffer of the host's where that fails.
#include <cstdio>
#include <cstdlib>
#define CK(call)                                                               \
  do {                                                                         \
    cudaError_t e_ = (call);                                                   \
    if (e_ != cudaSuccess) {                                                   \
      fprintf(stderr, "%s\n", cudaGetErrorString(e_));                         \
      exit(1);                                                                 \
    }                                                                          \
  } while (0)
__global__ void work(int *spare, int *usedSpare) {
  int *p = (int *)malloc(64 << 20);
  *usedSpare = !p;
  int *w = p ? p : spare;
  w[0] = 1;
  if (p)
    free(p);
}
int main() {
  int *spare, *used;
  CK(cudaMalloc(&spare, 64 << 20));
  CK(cudaMallocManaged(&used, sizeof(int)));
  work<<<1, 1>>>(spare, used);
  CK(cudaGetLastError());
  CK(cudaDeviceSynchronize());
  if (*used != 0 && *used != 1)
    return 1;
  puts("ok");
}

// RUN: %scratch && cp %s a.cu && (%cudafix --ignore unchecked-call,unchecked-launch a.cu || test $? = 1) && cmp %s a.cu
// A device pointer to doubles is itself stored in a slot, with a size spelled as one element.
#include <cstdio>
#include <cstdlib>
#define CK(call) \
  do { \
    cudaError_t e_ = (call); \
    if (e_ != cudaSuccess) { \
      printf("line %d: %s\n", __LINE__, cudaGetErrorString(e_)); \
      exit(1); \
    } \
  } while (0)
#define EXPECT(cond) \
  do { \
    if (!(cond)) { \
      printf("wrong at line %d\n", __LINE__); \
      exit(1); \
    } \
  } while (0)
__global__ void follow(const void *slot) { (*(double *const *)slot)[threadIdx.x] = 1.5; }
int main() {
  double *payload, *slot;
  static_assert(sizeof(double) == sizeof(double *), "one slot holds a pointer");
  CK(cudaMalloc(&payload, 32 * sizeof(double)));
  CK(cudaMalloc(&slot, sizeof(double)));
  CK(cudaMemcpy(slot, &payload, sizeof(double), cudaMemcpyHostToDevice));
  follow<<<1, 32>>>(slot);
  double h[32];
  CK(cudaMemcpy(h, payload, sizeof h, cudaMemcpyDeviceToHost));
  for (double x : h) EXPECT(x == 1.5);
  cudaFree(payload); cudaFree(slot);
  puts("ok");
}

// RUN: %cudafix --check --ignore unchecked-call,unchecked-launch %s
// Static objects enrol global pointers in a list that start-up walks.
#include <cstdio>
#include <cstdlib>
#include <cuda_runtime.h>

#define CK(call) do { cudaError_t e_ = (call); if (e_ != cudaSuccess) { \
  fprintf(stderr, "line %d: %s\n", __LINE__, cudaGetErrorString(e_)); exit(1); } } while (0)
#define EXPECT(c) do { if (!(c)) { printf("failed: %s\n", #c); exit(2); } } while (0)

struct Enrol {
  static inline Enrol *head = nullptr;
  int **slot; int count; Enrol *next;
  Enrol(int **s, int n) : slot(s), count(n), next(head) { head = this; }
};
#define BUFFER(name, n) static int *name; static Enrol enrol_##name(&name, n)
BUFFER(d_keys, 20);
BUFFER(d_values, 20);
__global__ void pairs(int *k, int *v) { k[threadIdx.x] = threadIdx.x; v[threadIdx.x] = 5 * threadIdx.x; }

int main() {
  for (Enrol *e = Enrol::head; e; e = e->next) CK(cudaMalloc((void **)e->slot, e->count * sizeof(int)));
  pairs<<<1, 20>>>(d_keys, d_values);
  CK(cudaGetLastError());
  int h[20];
  CK(cudaMemcpy(h, d_values, sizeof h, cudaMemcpyDeviceToHost));
  for (int i = 0; i < 20; ++i) EXPECT(h[i] == 5 * i);
  for (Enrol *e = Enrol::head; e; e = e->next) CK(cudaFree(*e->slot));
  puts("ok");
  return 0;
}

// RUN: %cudafix --check --ignore unchecked-call,unchecked-launch %s
// Only the leading counter of a device struct is cleared between passes.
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
struct Queue {
  int count;
  int capacity;
  int items[62];
};
__global__ void push(Queue *q) {
  int at = atomicAdd(&q->count, 1);
  if (at < q->capacity)
    q->items[at] = 7;
}
int main() {
  Queue h = {5, 62, {}};
  Queue *d;
  CK(cudaMalloc(&d, sizeof(Queue)));
  CK(cudaMemcpy(d, &h, sizeof(Queue), cudaMemcpyHostToDevice));
  CK(cudaMemset(d, 0, sizeof(int)));
  push<<<1, 8>>>(d);
  CK(cudaGetLastError());
  CK(cudaMemcpy(&h, d, sizeof(Queue), cudaMemcpyDeviceToHost));
  if (h.count != 8 || h.capacity != 62 || h.items[7] != 7)
    return 1;
  CK(cudaFree(d));
  puts("ok");
}

// RUN: %cudafix --check --ignore unchecked-call,unchecked-launch %s
// A running kernel publishes a value behind a volatile flag and waits for the host's answer.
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
__global__ void serve(int *data, volatile int *flags) {
  *data = 42;
  __threadfence_system();
  flags[0] = 1;
  while (!flags[1]) {
  }
}
int main() {
  int *data, *raw;
  CK(cudaMallocManaged(&data, sizeof(int)));
  CK(cudaMallocManaged(&raw, 2 * sizeof(int)));
  volatile int *flags = raw;
  flags[0] = flags[1] = 0;
  serve<<<1, 1>>>(data, flags);
  CK(cudaGetLastError());
  while (!flags[0]) {
  }
  int got = *data;
  flags[1] = 1;
  CK(cudaDeviceSynchronize());
  if (got != 42)
    return 1;
  CK(cudaFree(data));
  CK(cudaFree(raw));
  puts("ok");
}

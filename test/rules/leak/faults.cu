// RUN: %check-rule %s leak
#include <cstdio>
__global__ void fill(int *values) { values[threadIdx.x] = 1; }

int earlyReturn(int n) {
  int *values, first = 0;
  cudaMalloc(&values, 32 * sizeof(int));
  // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: this memory is lost
  // CHECK-MESSAGES: fixed:
  if (n == 0)
    return 0;
  // CHECK-FIXES: if (n == 0) {
  // CHECK-FIXES-NEXT: cudaFree(values)
  fill<<<1, 32>>>(values);
  cudaMemcpy(&first, values, sizeof first, cudaMemcpyDeviceToHost);
  cudaFree(values);
  return first;
}

void timed() {
  cudaEvent_t done;
  cudaEventCreate(&done);
  // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: this event is lost
  // CHECK-MESSAGES: fixed:
  cudaEventRecord(done);
  cudaEventSynchronize(done);
  // CHECK-FIXES: cudaEventDestroy(done)
}

int *cached() {
  static int *values;
  if (!values)
    cudaMalloc(&values, 32 * sizeof(int));
  return values;
}

// An address that is printed into a string can be read back.
void asText(char *reply) {
  int *values;
  cudaMalloc(&values, 32 * sizeof(int));
  snprintf(reply, 32, "%p", (void *)values);
}

size_t disguised(FILE *log) {
  int *saved, *inverted;
  cudaMalloc(&saved, 4);
  cudaMalloc(&inverted, 4);
  fwrite(&saved, sizeof saved, 1, log);
  return ~(size_t)inverted;
}

void *cleared() {
  void *memory;
  cudaMallocHost(&memory, 32);
  return memset(memory, 0, 32);
}

int main() {
  int *values;
  cudaMalloc(&values, 32 * sizeof(int));
}

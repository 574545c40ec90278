// RUN: %check-rule %s uninitialised-read --unsafe-fixes
__global__ void add(int *total) { atomicAdd(total, 1); }
__global__ void set(int *total) { *total = 0; }
void fillElsewhere(int *);

int count() {
  int *total, result;
  cudaMalloc(&total, sizeof(int));
  add<<<1, 32>>>(total);
  cudaMemcpy(&result, total, sizeof result, cudaMemcpyDeviceToHost);
  return result;
}
// CHECK-MESSAGES: warning: {{.*}}[uninitialised-read]
// CHECK-MESSAGES: fixed:
// CHECK-FIXES: cudaMemset(total, 0, sizeof(int))

void setFirst() {
  int *total;
  cudaMalloc(&total, sizeof(int));
  set<<<1, 1>>>(total);
  add<<<1, 32>>>(total);
}

void filledByUnseenCode() {
  int *total;
  cudaMalloc(&total, sizeof(int));
  fillElsewhere(total);
  add<<<1, 32>>>(total);
}

// nvcc sets fewer conditions on __shared__ than Clang.
// RUN: %check-rule %s unchecked-call
struct Cell {
  int value;
  __device__ Cell() : value(0) {}
};
__global__ void kernel(int *p) {
  __shared__ Cell cell;
  __device__ __shared__ int tile[4];
  extern __shared__ int slot;
  *p = cell.value + tile[0] + slot;
}

void start() {
  cudaSetDevice(0);
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: {{.*}} [unchecked-call]
  // CHECK-FIXES: {{[A-Z_]+}}(cudaSetDevice(0));
}

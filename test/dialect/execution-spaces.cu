// nvcc merges the execution spaces of a function's declarations.
// RUN: %check-rule %s unchecked-call
__device__ int step(int);
int step(int x) { return x + threadIdx.x; }
__host__ __device__ int next(int);
int next(int x) { return x + 2; }
int previous(int);
__host__ __device__ int previous(int x) { return x - 2; }

struct Cell {
  __device__ Cell();
  __host__ __device__ int twice(int) const;
};
Cell::Cell() {}
int Cell::twice(int x) const { return 2 * x; }

template <class T> __device__ T lane(T);
template <class T> T lane(T x) { return x + threadIdx.x; }

__global__ void kernel(int *p) {
  *p = step(1) + next(2) + previous(3) + Cell().twice(4) + lane(5);
}
int onHost() { return next(1) + previous(2); }

void start() {
  cudaSetDevice(0);
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: {{.*}} [unchecked-call]
  // CHECK-FIXES: {{[A-Z_]+}}(cudaSetDevice(0));
}

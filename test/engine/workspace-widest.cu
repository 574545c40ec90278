// RUN: %scratch && cp %s a.cu && (%cudafix --ignore unchecked-call,unchecked-launch a.cu || test $? = 1) && cmp %s a.cu
// A float workspace is sized for double, as a solver behind a function table may use it as either.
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
__global__ void asFloat(float *v, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    v[i] = 1;
}
__global__ void asDouble(double *v, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    v[i] = 2;
}
struct Solver {
  virtual double run(void *work, int n) = 0;
  virtual ~Solver() {}
};
struct Precise : Solver {
  double run(void *w, int n) override {
    asDouble<<<(n + 255) / 256, 256>>>((double *)w, n);
    CK(cudaGetLastError());
    double r;
    CK(cudaMemcpy(&r, (double *)w + n - 1, sizeof r, cudaMemcpyDeviceToHost));
    return r;
  }
};
int main() {
  int n = 4096;
  float *work;
  CK(cudaMalloc(&work, n * sizeof(double)));
  asFloat<<<(n + 255) / 256, 256>>>(work, n);
  CK(cudaGetLastError());
  Solver *s = new Precise;
  if (s->run(work, n) != 2)
    return 1;
  delete s;
  CK(cudaFree(work));
  puts("ok");
}

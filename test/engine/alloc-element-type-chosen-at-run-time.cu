// RUN: %scratch && cp %s a.cu
// RUN: %cudafix --ignore unchecked-call,unchecked-launch a.cu || test $? = 1
// RUN: cmp %s a.cu
// A double pointer holds floats when a flag says so, and is sized to match.
#include <cstdio>
#include <cstdlib>
#define CK(call) \
  do { \
    cudaError_t e_ = (call); \
    if (e_ != cudaSuccess) { printf("line %d: %s\n", __LINE__, cudaGetErrorString(e_)); exit(1); } \
  } while (0)
#define EXPECT(c) do { if (!(c)) { printf("wrong at line %d\n", __LINE__); exit(1); } } while (0)
struct Field { double *values; bool single; int n; };
__global__ void set(Field f) {
  int i = threadIdx.x;
  if (i >= f.n) return;
  if (f.single) ((float *)f.values)[i] = i;
  else f.values[i] = i;
}
static double last(int n, const char *precision) {
  Field f{nullptr, precision[0] == 's', n};
  if (precision[0] != 'd') CK(cudaMalloc(&f.values, n * sizeof(float)));
  else CK(cudaMalloc(&f.values, n * sizeof(double)));
  set<<<1, 128>>>(f);
  CK(cudaGetLastError());
  float s[100];
  double d[100];
  if (f.single) CK(cudaMemcpy(s, f.values, n * sizeof(float), cudaMemcpyDeviceToHost));
  else CK(cudaMemcpy(d, f.values, n * sizeof(double), cudaMemcpyDeviceToHost));
  CK(cudaFree(f.values));
  return f.single ? s[n - 1] : d[n - 1];
}
int main() {
  EXPECT(last(100, "single") == 99 && last(100, "double") == 99);
  puts("ok");
}

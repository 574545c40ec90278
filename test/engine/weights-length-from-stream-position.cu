// RUN: %cudafix --check --ignore unchecked-call,unchecked-launch %s
// The length of a weights file comes from tellg.
#include <cstdio>
#include <cstdlib>
#include <sstream>
#include <cuda_runtime.h>

#define CK(call) do { cudaError_t e_ = (call); if (e_ != cudaSuccess) { \
  fprintf(stderr, "line %d: %s\n", __LINE__, cudaGetErrorString(e_)); exit(1); } } while (0)
#define EXPECT(c) do { if (!(c)) { printf("failed: %s\n", #c); exit(2); } } while (0)

__global__ void total(const float *w, int length, float *sum) {
  float s = 0;
  for (int at = 0; at < length; at += 4) s += *w++;
  *sum = s;
}

int main() {
  std::stringstream file;
  for (int i = 0; i < 50; ++i) { float w = float(i); file.write((const char *)&w, 4); }
  file.seekg(0, std::ios::end);
  const int length = int(file.tellg());
  file.seekg(0);
  float *weights = new float[length]();  // generous, as in the original loader
  file.read((char *)weights, length);
  float *d, *d_sum, sum;
  CK(cudaMalloc(&d, length)); CK(cudaMalloc(&d_sum, 4));
  CK(cudaMemcpy(d, weights, length, cudaMemcpyHostToDevice));
  total<<<1, 1>>>(d, length, d_sum);
  CK(cudaGetLastError());
  CK(cudaMemcpy(&sum, d_sum, 4, cudaMemcpyDeviceToHost));
  EXPECT(sum == 1225.f && length == 200);
  delete[] weights;
  CK(cudaFree(d)); CK(cudaFree(d_sum));
  puts("ok");
  return 0;
}

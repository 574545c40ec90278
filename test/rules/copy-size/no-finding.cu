// RUN: %check-rule %s copy-size
#include <typeinfo>
#include <vector>
void rowsAndTexels(int w, int h, cudaArray_t array) {
  std::vector<float> host(w * h);
  size_t row = w * sizeof(float);
  cudaMemcpy2DToArray(array, 0, 0, host.data(), row, row, h, cudaMemcpyHostToDevice);
}
void aQuarter(float *d, int n) {
  std::vector<float> host(4 * n);
  cudaMemcpy(d, host.data(), 4 * n, cudaMemcpyHostToDevice);
}
void bytesAtOneEnd(char *raw, int n) {
  std::vector<float> host(n);
  cudaMemcpy(raw, host.data(), n, cudaMemcpyHostToDevice);
}
void grownFirst(float *d, int n) {
  std::vector<float> host(n);
  host.resize(2 * n);
  cudaMemcpy(host.data(), d, 2 * n * sizeof(float), cudaMemcpyDeviceToHost);
}
template <class Real> void branchOfAnotherInstance(const void *host) {
  Real *d;
  cudaMalloc(&d, 2 * sizeof(Real));
  if (typeid(Real) == typeid(double))
    cudaMemcpy(d, host, 2 * sizeof(double), cudaMemcpyHostToDevice);
}
template void branchOfAnotherInstance<float>(const void *);

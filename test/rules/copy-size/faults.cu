// RUN: %check-rule %s copy-size
#include <cstring>
#include <vector>
#define UPLOAD(to, from, count) cudaMemcpy(to, from, (count) * sizeof(*(to)), cudaMemcpyHostToDevice)
__constant__ float taps[9];
template <class T> void download(T *d, int n, int limit) {
  std::vector<T> out(n);
  cudaMemcpy(out.data(), d, n < limit ? n : limit, cudaMemcpyDeviceToHost);
  // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: {{.*}} counts elements{{.*}} [copy-size]
  // CHECK-MESSAGES: fixed:
  // CHECK-FIXES: cudaMemcpy(out.data(), d, (n < limit ? n : limit) * sizeof(T), cudaMemcpyDeviceToHost);
}
template void download<short>(short *, int, int);
template void download<double>(double *, int, int);
void scaledTwice(double *d, int n) {
  double *host = new double[n];
  UPLOAD(d, host, n * sizeof(double));
  // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: this size is multiplied by the size of 'double' twice{{.*}} [copy-size]
  // CHECK-MESSAGES: fixed:
  // CHECK-FIXES: UPLOAD(d, host, n);
}
void arrayParameter(const float given[9]) {
  cudaMemcpyToSymbol(taps, given, sizeof(given));
  // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: this is the size of a pointer{{.*}} [copy-size]
  // CHECK-MESSAGES: fixed:
  // CHECK-FIXES: cudaMemcpyToSymbol(taps, given, sizeof(taps));
}
void hostSet(int n) {
  int *counts = new int[n];
  memset(counts, 0, n);
  // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: 'n' counts elements{{.*}} [copy-size]
  // CHECK-MESSAGES: fixed:
  // CHECK-FIXES: memset(counts, 0, n * sizeof(int));
}
void pitch(float *host, float *d, size_t stride, int cols, int rows) {
  cudaMemcpy2D(host, cols, d, stride, cols * sizeof(float), rows, cudaMemcpyDeviceToHost);
  // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: 'cols' counts elements{{.*}} [copy-size]
  // CHECK-MESSAGES: fixed:
  // CHECK-FIXES: cudaMemcpy2D(host, cols * sizeof(float), d, stride,
}
void chunks(int *host, int *d, int chunk) {
  for (int s = 0; s < 4; ++s)
    cudaMemcpyAsync(host + s * chunk, d + s * chunk, chunk, cudaMemcpyDeviceToHost);
    // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: 'chunk' counts elements{{.*}} [copy-size]
    // CHECK-MESSAGES: fixed:
    // CHECK-FIXES: d + s * chunk, chunk * sizeof(int),
}
void withItsAllocation(int n) {
  float *host = new float[n], *d;
  cudaMalloc(&d, n);
  // CHECK-FIXES: cudaMalloc(&d, n * sizeof(float));
  cudaMemcpy(d, host, n, cudaMemcpyHostToDevice);
  // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: 'n' counts elements{{.*}} [copy-size]
  // CHECK-MESSAGES: fixed:
  // CHECK-FIXES: cudaMemcpy(d, host, n * sizeof(float),
}

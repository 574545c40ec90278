// RUN: %check-rule %s copy-size
#include <cstdlib>
#include <vector>
#define SIDE 4
#define BATCH 100
typedef unsigned word;
template <class T> void download(T *to, const T *from, int n) {
  cudaMemcpy(to, from, n, cudaMemcpyDeviceToHost);
  // CHECK-FIXES: cudaMemcpy(to, from, n * sizeof(T), cudaMemcpyDeviceToHost);
}
void upload(word **table, const void *from) {
  cudaMalloc(table, 256 * sizeof(word));
  cudaMemset(*table, 0, 256);
  // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: {{.*}}[copy-size]
  // CHECK-FIXES: cudaMemset(*table, 0, 256 * sizeof(word));
}
int main(int n, char **) {
  std::vector<double> out(n);
  double *d;
  cudaMalloc(&d, n * sizeof(double));
  download(out.data(), d, n);
  // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: {{.*}}[copy-size]
  // CHECK-FIXES: download(out.data(), d, n);

  // A 4 that has a name, and sized both buffers, is part of the count.
  int *pivots, *h = (int *)malloc(SIDE * BATCH * sizeof(int));
  cudaMalloc(&pivots, SIDE * BATCH * sizeof(int));
  cudaMemcpy(h, pivots, SIDE * BATCH, cudaMemcpyDeviceToHost);
  // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: {{.*}}[copy-size]
  // CHECK-FIXES: cudaMemcpy(h, pivots, SIDE * BATCH * sizeof(int), cudaMemcpyDeviceToHost);

  // A number that merely equals the bytes is a count, and is not borrowed.
  int floats = 4096 / sizeof(float), quads = 256;
  float *sums;
  cudaMalloc(&sums, quads * sizeof(float));
  cudaMemset(sums, 0, quads);
  // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: {{.*}}[copy-size]
  // CHECK-FIXES: cudaMemset(sums, 0, quads * sizeof(float));
}

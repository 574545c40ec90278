// RUN: %check-rule %s delete-mismatch
#include <cstdlib>
#define CHECK(call) do { if ((call) != cudaSuccess) abort(); } while (0)
class Exchange {
  double *staging, *one;
public:
  void prepare(int n) {
    cudaMallocHost(&staging, n * sizeof(double));
    one = new double;
  }
  ~Exchange() {
    delete[] staging;
    // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: memory from 'cudaMallocHost' is released with 'delete[]'{{.*}} [delete-mismatch]
    // CHECK-MESSAGES: fixed:
    // CHECK-FIXES: cudaFreeHost(staging)
    delete one;
  }
};
__global__ void onTheDevice(int n) {
  int *scratch = new int[n], *alias = scratch;
  delete alias;
  // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: memory from 'new[]' is released with 'delete'{{.*}} [delete-mismatch]
  // CHECK-MESSAGES: fixed:
  // CHECK-FIXES: delete[] alias;
}
void insideACheck(int n) {
  void *host = malloc(n);
  CHECK(cudaFree(host));
  // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: memory from 'malloc' is released with 'cudaFree'{{.*}} [delete-mismatch]
  // CHECK-MESSAGES: fixed:
  // CHECK-FIXES: {{^  }}free(host);
}
void rowsOfATable(int n) {
  float **rows = new float *[n];
  for (int r = 0; r < n; ++r) rows[r] = new float[8];
  for (int r = 0; r < n; ++r)
    free(rows[r]);
    // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: memory from 'new[]' is released with 'free'{{.*}} [delete-mismatch]
    // CHECK-MESSAGES: fixed:
    // CHECK-FIXES: delete[] rows[r];
  delete[] rows;
}

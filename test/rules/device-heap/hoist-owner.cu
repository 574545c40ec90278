// The buffer is freed with the object that points into it, not at its last use.
// RUN: %check-rule %s device-heap --run --device-new=hoist
#include <cstdio>
struct Table {
  float *cells;
};
__global__ void make(Table *table) { table->cells = new float[5 << 20](); }
// CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: {{.*}} [device-heap]
__global__ void read(const Table *table, int *wrong) { *wrong = table->cells[7] != 0; }
int main() {
  Table *table;
  int *wrong;
  cudaMalloc(&table, sizeof *table);
  cudaMallocManaged(&wrong, sizeof *wrong);
  make<<<1, 1>>>(table);
  read<<<1, 1>>>(table, wrong);
  // CHECK-FIXES: read<<<1, 1>>>(table, wrong);
  // CHECK-FIXES-NOT: cudaFree(cells_storage)
  puts(cudaDeviceSynchronize() == cudaSuccess && !*wrong ? "ok" : "FAIL");
  cudaFree(table);
  // CHECK-FIXES: cudaFree(table);
  // CHECK-FIXES-NEXT: cudaFree(cells_storage)
}

// In C, each way out of the block frees the array.
// RUN: %check-rule %s stack-array
//--- plain.c
#include <cuda_runtime_api.h>
#define OR_FAIL(call) if (call) return -1
// CHECK-FIXES: #include <stdlib.h>
float total(int n, const float *d) {
  float rows[1024][1024];
  // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: 'rows'
  // CHECK-FIXES: float (*rows)[1024] = malloc(1024 * sizeof *rows);
  // CHECK-FIXES-NEXT: if (!rows) abort();
  if (cudaMemcpy(rows, d, sizeof rows, cudaMemcpyDeviceToHost))
    return 0;
  // CHECK-FIXES: cudaMemcpy(rows, d, 1024 * sizeof(rows[0]),
  // CHECK-FIXES-NEXT: free(rows);
  // CHECK-FIXES-NEXT: return 0;
  return rows[n][n];
  // CHECK-FIXES: float result = rows[n][n];
  // CHECK-FIXES-NEXT: free(rows);
  // CHECK-FIXES-NEXT: return result;
}
void inLoop(int n) {
  while (n--) {
    int counts[1 << 20] = {0};
    // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: 'counts'
    // CHECK-FIXES: int *counts = calloc((1 << 20), sizeof *counts);
    for (int i = 0; i < n; ++i)
      if (counts[i]++) break;
    // CHECK-FIXES: if (counts[i]++) break;
    if (n == 3) continue;
    // CHECK-FIXES: if (n == 3) { free(counts); continue; }
    counts[0] = n;
    // CHECK-FIXES: counts[0] = n;
    // CHECK-FIXES: free(counts);
    // CHECK-FIXES-NEXT: }
  }
}
int macroReturns(const float *d) {
  float all[1 << 20];
  // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: 'all'
  // CHECK-MESSAGES: no fix: a macro leaves its block
  OR_FAIL(cudaMemcpy(all, d, sizeof all, cudaMemcpyDeviceToHost));
  return 0;
}

// RUN: %check-rule %s device-heap
// The last way out and the end of the scope meet at one offset.
__global__ void scan(int *out) {
  for (int pass = 0; pass < 4096; ++pass) {
    int *row = (int *)malloc(4096);
    // CHECK-MESSAGES: :[[@LINE-1]]:23: warning: {{.*}} [device-heap]
    row[0] = out[pass];
    if (row[0] < 0) continue;
    // CHECK-FIXES: if (row[0] < 0) { free(row); continue; }
    // CHECK-FIXES-NEXT: free(row);
  }
}

int main() {
  int *out;
  cudaMalloc(&out, 4096 * sizeof(int));
  scan<<<1, 1>>>(out);
}

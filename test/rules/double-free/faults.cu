// RUN: %check-rule %s double-free
void repeated(int n) {
  float *in, *out;
  cudaMalloc(&in, n * sizeof(float));
  cudaMalloc(&out, n * sizeof(float));
  cudaFree(in);
  cudaFree(out);
  cudaFree(in);
  // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: this memory is released a second time
  // CHECK-MESSAGES: note: it is first released here
  // CHECK-MESSAGES: fixed: drop the second release
}
// CHECK-FIXES: cudaFree(out);
// CHECK-FIXES-NOT: cudaFree(in);

struct Table {
  int *rows;
  Table() { cudaMalloc(&rows, 64); }
  void close() { cudaFree(rows); }
  ~Table() { cudaFree(rows); }
  // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: this memory is released a second time
  // CHECK-MESSAGES: fixed: clear the pointer after its first release
  // CHECK-FIXES: rows = nullptr;
};
void closed() {
  Table table;
  table.close();
}
void left() { Table table; }

void inLoop(int n) {
  cudaStream_t stream;
  cudaStreamCreate(&stream);
  for (int i = 0; i < 4; ++i)
    cudaStreamDestroy(stream);
  // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: this stream is released again on the loop's next pass
  // CHECK-MESSAGES: no fix: only the author knows
}

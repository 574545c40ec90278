// RUN: exits 1 %cudafix --check --select unallocated-pointer %s 2>&1 | FileCheck %s --implicit-check-not=warning:
// RUN: %cudafix --check --select unallocated-pointer %s -- -DHAS_OTHER_FILE
// A call through a pointer loses the globals, but no code sets this one.
int *table, *filled;
void (*step)();
void prepare();
static void allocate() { cudaMalloc(&filled, 64); }
int main(int argc, char **) {
  int values[16] = {};
  step = argc > 1 ? allocate : step;
  step();
#ifdef HAS_OTHER_FILE
  prepare();
#endif
  cudaMemcpy(table, values, sizeof values, cudaMemcpyHostToDevice);
  // CHECK: :[[@LINE-1]]:14: warning: 'table' is used on the device, but is never allocated
  cudaMemcpy(filled, values, sizeof values, cudaMemcpyHostToDevice);
  cudaFree(table);
  cudaFree(filled);
}

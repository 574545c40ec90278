// RUN: %check-rule %s size-overflow
static int area(int side) { return side * side; }
void throughAResult() {
  char *d;
  cudaMalloc(&d, area(65536));
  // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: this size needs 4294967296{{.*}} [size-overflow]
  // CHECK-MESSAGES: no fix:
}
void unknownInput(int rows, int cols) {
  char *d;
  cudaMalloc(&d, rows * cols);
}
void wrapsOnPurpose() {
  unsigned seed = 4000000000u;
  char *d;
  cudaMalloc(&d, seed * 31u % 1024 + 1);
}

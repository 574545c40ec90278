// RUN: %check-rule %s size-overflow --unsafe-fixes
struct Volume { int slices, rows, cols; };
static void reserve(const Volume &v) {
  const size_t voxels = v.slices * v.rows * v.cols;
  // CHECK-FIXES: const size_t voxels = static_cast<size_t>(v.slices) * v.rows * v.cols;
  char *d;
  cudaMalloc(&d, voxels);
  // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: this size needs 2684354560, which does not fit in 'int'{{.*}} [size-overflow]
  // CHECK-MESSAGES: fixed:
}
void product() { reserve({640, 2048, 2048}); }
void narrowVariable() {
  int bytes = (1 << 28) * sizeof(double);
  // CHECK-FIXES: size_t bytes = (1 << 28) * sizeof(double);
  double *d;
  cudaMalloc(&d, bytes);
  // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: this size needs 2147483648{{.*}} [size-overflow]
  // CHECK-MESSAGES: fixed:
}

// RUN: %check-rule %s may-overflow
// RUN: cudafix --check --ignore unchecked-call %s --
// RUN: exits 1 cudafix --check --ignore unchecked-call --extend-select may-overflow %s --
short *volume(int nx, int ny, int nz) {
  short *cells;
  cudaMalloc(&cells, nx * ny * nz * sizeof(short));
  // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: this size needs {{[0-9]+}}, which does not fit in 'int'
  // CHECK-FIXES: static_cast<size_t>(nx) * ny * nz * sizeof(short)
  return cells;
}

float *samples(int atoms, int steps, int interval) {
  float *values;
  cudaMalloc(&values, sizeof(float) * (atoms * steps / interval));
  // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: this size needs
  return values;
}

short *wide(size_t nx, int ny) {
  short *cells;
  cudaMalloc(&cells, nx * ny * sizeof(short));
  return cells;
}

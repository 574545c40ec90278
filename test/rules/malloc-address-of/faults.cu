// RUN: %check-rule %s malloc-address-of
struct Grid { float *cells; };
void element(int n) {
  float *planes[3] = {};
  for (int c = 0; c < 3; ++c)
    cudaMalloc((void **)planes[c], n);
    // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: 'cudaMalloc' needs the address of 'planes[c]'{{.*}} [malloc-address-of]
    // CHECK-MESSAGES: fixed:
    // CHECK-FIXES: cudaMalloc((void **)&planes[c], n);
}
void member(Grid *grid, int n) {
  cudaMallocHost((void **)grid->cells, n);
  // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: 'cudaMallocHost' needs the address{{.*}} [malloc-address-of]
  // CHECK-MESSAGES: fixed:
  // CHECK-FIXES: cudaMallocHost((void **)&grid->cells, n);
}

// RUN: %check-rule %s device-heap --device-new=hoist
// Each file is a program of its own, and gets a limit instead.

//--- a-shared-release.cu
static __device__ void drop(int *block) { delete[] block; }
static __global__ void both() {
  int *large = new int[5 << 20];
  // CHECK-MESSAGES: :[[@LINE-1]]:16: warning: {{.*}} [device-heap]
  // CHECK-MESSAGES: note: not hoisted: what frees this block also frees others
  drop(large);
  drop(new int[4]);
}
int main() {
  both<<<1, 1>>>();
  // CHECK-FIXES: cudaDeviceSetLimit(cudaLimitMallocHeapSize, 3 * sizeof(int) * (5 << 20) + (16 << 20))
}

//--- b-piles-up.cu
static __device__ int *kept[64];
static __global__ void many() {
  for (int i = 0; i < 64; ++i)
    kept[i] = new int[1 << 18];
  // CHECK-MESSAGES: :[[@LINE-1]]:15: warning: {{.*}} [device-heap]
  // CHECK-MESSAGES: note: not hoisted: blocks of several passes of a loop are live together
}
int main() {
  many<<<1, 1>>>();
  // CHECK-FIXES: cudaDeviceSetLimit(cudaLimitMallocHeapSize, 3 * sizeof(int) * 64 * (1 << 18) + (16 << 20))
}

//--- c-huge-grid.cu
static __global__ void scratch() {
  char *own = new char[512];
  // CHECK-MESSAGES: :[[@LINE-1]]:15: warning: {{.*}} [device-heap]
  // CHECK-MESSAGES: note: not hoisted: a slice for every thread of the grid may take far more memory
  delete[] own;
}
int main() {
  scratch<<<1 << 18, 256>>>();
  // CHECK-FIXES: cudaDeviceSetLimit(cudaLimitMallocHeapSize, 3 * sizeof(char) * 327680 * 512 + (16 << 20))
}

//--- d-host-too.cu
static __host__ __device__ void work(int count) { delete[] new int[count]; }
// CHECK-MESSAGES: :[[@LINE-1]]:60: warning: {{.*}} [device-heap]
// CHECK-MESSAGES: note: not hoisted: the host runs this code too
static __global__ void run(int count) { work(count); }
int main() {
  work(10);
  run<<<1, 1>>>(6 << 20);
  // CHECK-FIXES: cudaDeviceSetLimit(cudaLimitMallocHeapSize, 3 * sizeof(int) * (6 << 20) + (16 << 20))
}

//--- e-element-destructors.cu
struct Counted {
  int value;
  __device__ ~Counted() { value = 0; }
};
static __global__ void run() {
  Counted *all = new Counted[7 << 20];
  // CHECK-MESSAGES: :[[@LINE-1]]:18: warning: {{.*}} [device-heap]
  // CHECK-MESSAGES: note: not hoisted: 'delete[] all' does more than free the block
  delete[] all;
}
int main() {
  run<<<1, 1>>>();
  // CHECK-FIXES: cudaDeviceSetLimit(cudaLimitMallocHeapSize, 3 * sizeof(Counted) * (7 << 20) + (16 << 20))
}

//--- f-kernel-address.cu
static __global__ void run() {
  int *all = new int[9 << 20];
  // CHECK-MESSAGES: :[[@LINE-1]]:14: warning: {{.*}} [device-heap]
  // CHECK-MESSAGES: note: not hoisted: 'run' is also used where no buffer is at hand
  delete[] all;
}
void (*const chosen)() = run;
int main() {
  run<<<1, 1>>>();
  // CHECK-FIXES: cudaDeviceSetLimit(cudaLimitMallocHeapSize, 3 * sizeof(int) * (9 << 20) + (16 << 20))
  return chosen == nullptr;
}

// RUN: %check-rule %s device-heap
// Each file is a program of its own.

//--- a-from-data.cu
static __global__ void lists(int **out, const int *lengths) {
  out[threadIdx.x] = new int[lengths[threadIdx.x]];
  // CHECK-MESSAGES: :[[@LINE-1]]:22: warning: {{.*}} [device-heap]
  // CHECK-MESSAGES: no fix: a size differs between threads or launches
}
int main() {
  int **out, *lengths;
  cudaMalloc(&out, 256 * sizeof(int *));
  cudaMallocManaged(&lengths, 256 * sizeof(int));
  for (int i = 0; i < 256; ++i)
    lengths[i] = rand();
  lists<<<1, 256>>>(out, lengths);
}

//--- b-known-too-late.cu
static __global__ void fill(char **out, int bytes) { *out = new char[bytes]; }
// CHECK-MESSAGES: :[[@LINE-1]]:61: warning: {{.*}} [device-heap]
// CHECK-MESSAGES: no fix: the demand cannot be written in variables that are known before the first kernel
int main() {
  char **out;
  cudaMalloc(&out, sizeof(char *));
  fill<<<1, 1>>>(out, 8);
  int bytes = rand();
  fill<<<1, 1>>>(out, bytes);
}

//--- c-unseen-call.cu
void startEngine();
static __global__ void fill(char **out) { *out = new char[20 << 20]; }
// CHECK-MESSAGES: :[[@LINE-1]]:50: warning: {{.*}} [device-heap]
// CHECK-MESSAGES: no fix: 'startEngine()' runs code that is not in sight
int main() {
  char **out;
  startEngine();
  cudaMalloc(&out, sizeof(char *));
  fill<<<1, 1>>>(out);
}

//--- d-devices-in-a-loop.cu
static __global__ void fill() { delete[] new char[20 << 20]; }
// CHECK-MESSAGES: :[[@LINE-1]]:42: warning: {{.*}} [device-heap]
// CHECK-MESSAGES: no fix: no point is passed just once
int main() {
  for (int step = 0; step < 10; ++step)
    for (int device = 0; device < 2; ++device) {
      cudaSetDevice(device);
      fill<<<1, 1>>>();
    }
}

//--- e-leak-in-return.cu
static __device__ int last(int count) {
  int *table = new int[count]();
  // CHECK-MESSAGES: :[[@LINE-1]]:16: warning: this block is never freed
  // CHECK-MESSAGES: no fix: 'table' cannot be freed on every way out of its scope
  return table[count - 1];
}
static __global__ void step(int *out) { *out = last(1 << 18); }
int main() {
  int *out;
  cudaMalloc(&out, sizeof(int));
  for (int i = 0; i < 100; ++i)
    step<<<1, 1>>>(out);
}

// RUN: %check-rule %s memcpy-direction
#include <vector>
struct Level {
  std::vector<int> nodes;
  std::vector<int *> rows;
  float *result, *either;
  void open(bool onHost) {
    cudaMalloc(&result, 64);
    if (onHost)
      either = new float[16];
    else
      cudaMalloc(&either, 64);
  }
};
void intoVector(Level &level, const int *from) {
  cudaMemcpy(&level.nodes[0], from, 4, cudaMemcpyHostToDevice);
  // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: the kind is cudaMemcpyHostToDevice, but the destination is host memory
  // CHECK-MESSAGES: no fix:
  cudaMemcpy(level.rows[0], from, 4, cudaMemcpyHostToDevice);
}
void opened(Level &level, bool onHost) { level.open(onHost); }
void fromMember(Level &level, float *to) {
  cudaMemcpy(to, level.result, 64, cudaMemcpyHostToDevice);
  // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: the kind is cudaMemcpyHostToDevice, but the source is device memory
  cudaMemcpy(to, level.either, 64, cudaMemcpyHostToDevice);
}
void byMode(bool managed, float *to) {
  float *d;
  if (managed)
    cudaMallocManaged(&d, 64);
  else
    cudaMalloc(&d, 64);
  if (managed)
    cudaMemcpy(to, d, 64, cudaMemcpyHostToDevice);
  cudaMemcpy(to, d, 64, cudaMemcpyHostToDevice);
  // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: {{.*}}the source is device memory, with managed = 0
}

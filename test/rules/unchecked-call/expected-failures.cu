// A correct run can see each of these calls fail, so none may stop the program.
// RUN: %check-rule %s unchecked-call
#include <cstdlib>
static void note();
static void require(cudaError_t status) {
  note();
  if (status != cudaSuccess)
    exit(1);
}
static int device;
static void note() { cudaGetDevice(&device); }
// CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: {{.*}}'cudaGetDevice'
// CHECK-FIXES: static void note() { CHECK_CUDA_CALL(cudaGetDevice(&device)); }
struct Work {
  float *cache;
  cudaEvent_t begin, end;
};
__global__ void compute(Work work) {
  if (work.cache)
    *work.cache = 1;
}
static void abandon(cudaStream_t stream, cudaGraph_t *graph) { cudaStreamEndCapture(stream, graph); }
int main(int argc, char **) {
  Work work = {};
  require(cudaEventCreateWithFlags(&work.begin, argc > 1 ? 0 : cudaEventDisableTiming));
  cudaMalloc(&work.cache, size_t(1) << 50);
  compute<<<1, 1>>>(work);
  float time = 0;
  cudaEventElapsedTime(&time, work.begin, work.end);
  cudaGraph_t graph;
  abandon(0, &graph);
  for (int next = 0; next < argc; ++next) {
    cudaDeviceProp properties;
    cudaSetDevice(next);
    require(cudaGetDeviceProperties(&properties, next));
  }
}

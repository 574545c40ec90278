// RUN: exits 1 %cudafix --check --ignore unchecked-call,unchecked-launch %s 2>&1 | grep -v '^ ' | FileCheck %s --implicit-check-not=warning:
// A call that is not followed changes only the members that it may write.
struct Job { float *d; int n, depth; };
static void jumps(Job *job, int left) {
  if (left) goto inside;
  while (left < 9) { ++left; inside: job->depth = left; }
}
__global__ void k(float *v, int n) { int i = blockIdx.x * blockDim.x + threadIdx.x; if (i <= n) v[i] = 0; }  // CHECK: :[[@LINE]]:{{.*}} warning: {{.*}} [kernel-bounds]
int main(int c, char **v) {
  Job job{nullptr, atoi(v[1]), 0};
  cudaMalloc(&job.d, job.n * sizeof(float));
  jumps(&job, c);
  k<<<(job.n + 255) / 256, 256>>>(job.d, job.n);
}

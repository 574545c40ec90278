// RUN: %check-rule %s stack-array --host-buffer=pinned --run
#include <cstdio>
constexpr int N = 3 << 20;
// CHECK-FIXES: class PinnedHostBuffer {

static void download(void *to, const int *from) {
  cudaMemcpy(to, from, N * sizeof(int), cudaMemcpyDeviceToHost);
}

int main() {
  int *d;
  cudaMalloc(&d, N * sizeof(int));
  int in[N];
  // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: {{.*}}'in'
  // CHECK-FIXES: PinnedHostBuffer<int> in(N);
  int out[3][N / 3];
  // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: {{.*}}'out'
  // CHECK-FIXES: PinnedHostBuffer<int[3][N / 3]> out_storage(1);
  int awaited[N];
  // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: {{.*}}'awaited'
  // CHECK-FIXES: PinnedHostBuffer<int> awaited(N);
  int staged[N];
  // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: {{.*}}'staged'
  // CHECK-MESSAGES: note: not pinned: it may meet an asynchronous copy
  // CHECK-FIXES: std::vector<int> staged(N);
  int apart[N];
  // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: {{.*}}'apart'
  // CHECK-MESSAGES: note: not pinned: it never meets a copy
  // CHECK-FIXES: std::vector<int> apart(N);
  staged[0] = apart[0] = 1;
  cudaMemcpyAsync(d, staged, sizeof staged, cudaMemcpyHostToDevice);
  staged[0] = 2;
  cudaMemcpyAsync(awaited, d, sizeof awaited, cudaMemcpyDeviceToHost);
  cudaStreamSynchronize(0);
  in[N - 1] = 9;
  cudaMemcpy(d, in, sizeof in, cudaMemcpyHostToDevice);
  download(out, d);
  bool good = awaited[0] == 1 && out[2][N / 3 - 1] == 9;
  puts(good ? "ok" : "FAIL");
  return !good;
}

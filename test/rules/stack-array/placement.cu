// Loops, jumps and threads decide where the storage is made.
// RUN: %check-rule %s stack-array --run -- -Xcompiler -fopenmp
#include <cstdio>
constexpr int N = 3 << 20;

static int hoisted() {
  int sum = 0;
  // CHECK-FIXES: std::vector<int> queue(N); // scratch
  // CHECK-FIXES-NEXT: #pragma GCC ivdep
#pragma GCC ivdep
  for (int pass = 0; pass < 5000; ++pass) {
    int queue[N]; // scratch
    // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: {{.*}}'queue'
    queue[pass] = 1;
    sum += queue[pass];
  }
  return sum;
}

static int notHoistable(int queue) {
  for (int pass = 0; pass < 2; ++pass) {
    int zeroed[N] = {};
    // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: {{.*}}'zeroed'
    // CHECK-FIXES: for (int pass = 0; pass < 2; ++pass) {
    // CHECK-FIXES-NEXT: std::vector<int> zeroed(N);
    if (zeroed[0]++)
      return -1;
    int queue[N];
    // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: {{.*}}'queue'
    // CHECK-FIXES: std::unique_ptr<int[][N]> queue_storage(new int[1][N]);
    queue[0] = 0;
  }
  return queue;
}

static int calledOften(int i) {
  int work[N];
  // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: {{.*}}'work'
  // CHECK-FIXES: std::unique_ptr<int[][N]> work_storage(new int[1][N]);
  return work[i] = 1;
}

static int jumped(int mode) {
  int result = -1;
  // CHECK-FIXES: std::vector<int> table(N);
  // CHECK-FIXES-NEXT: if (mode < 0)
  if (mode < 0)
    goto out;
  switch (mode) {
  case 0:
    int table[N];
    // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: {{.*}}'table'
  case 1:
    result = table[0] = 7;
  }
out:
  return result;
}

static long threads() {
  int i, mine[N];
  // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: {{.*}}'mine'
  long total = 0;
#pragma omp parallel for num_threads(4) private(i, mine) reduction(+ : total)
  // CHECK-FIXES: private(i) firstprivate(mine) reduction(+ : total)
  for (i = 0; i < 4; ++i) {
    int inside[N];
    // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: {{.*}}'inside'
    // CHECK-FIXES: for (i = 0; i < 4; ++i) {
    // CHECK-FIXES-NEXT: inside_storage(new int[1][N]);
    inside[0] = mine[N - 1] = i;
    total += mine[N - 1] + inside[0];
  }
  return total;
}

int main() {
  int sum = 0;
  for (int i = 0; i < 5000; ++i)
    sum += calledOften(i);
  bool good = sum == hoisted() && notHoistable(3) == 3 && jumped(1) == 7 &&
              jumped(-1) == -1 && threads() == 12;
  puts(good ? "ok" : "FAIL");
  return !good;
}

// RUN: %check-rule %s stack-array --run
#include <cstdio>
#include <cstdlib>

static int calls = 0;
static int next() { return ++calls * atoi("3000000"); }

static bool evaluatedOnce(int n) {
  int a[next()];
  // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: {{.*}}'a' is on the stack, and nothing bounds its run-time length
  // CHECK-FIXES: std::vector<int> a(next());
  char vexing[size_t(n)];
  // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: {{.*}}'vexing'
  // CHECK-FIXES: std::vector<char> vexing((size_t(n)));
  bool seen[n++];
  // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: {{.*}}'seen'
  // CHECK-FIXES: const size_t seen_count = n++;
  // CHECK-FIXES: bool *seen = seen_storage.get();
  seen[0] = vexing[0] = 1;
  return sizeof a == 12000000 && calls == 1 && sizeof seen + 1 == size_t(n);
  // CHECK-FIXES: return a.size() * sizeof(int) == 12000000 && calls == 1 && seen_count * sizeof(seen[0]) + 1
}

static bool rows(int height, int width) {
  float fixed[height][4];
  // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: {{.*}}'fixed'
  // CHECK-FIXES: auto fixed = std::make_unique<float[][4]>(height);
  float free[height][width];
  // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: {{.*}}'free'
  // CHECK-FIXES: auto free = reinterpret_cast<float (*)[width]>(free_storage.get());
  fixed[height - 1][3] = free[height - 1][width - 1] = 2;
  return &free[1][0] - &free[0][0] == width && fixed[height - 1][3] == 2;
}

int main() {
  int n = atoi("3000");
  bool good = evaluatedOnce(n) && rows(n, n);
  puts(good ? "ok" : "FAIL");
  return !good;
}

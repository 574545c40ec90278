// Every use that a plain vector can serve.
// RUN: %check-rule %s stack-array --run
#include <algorithm>
#include <array>
#include <cstdio>
#include <cstring>
// CHECK-FIXES: #include <vector>
#define CELLS 2 * 1024 * 1024 + 1
constexpr int N = 3 << 20;

static bool decaysAndSizes() {
  int a[CELLS];
  // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: {{.*}}'a' takes 8 MiB of stack; the limit is 1 MiB [stack-array]
  // CHECK-FIXES: std::vector<int> a(CELLS);
  memset(&a, 1, sizeof a);
  // CHECK-FIXES: memset(a.data(), 1, (CELLS) * sizeof(int));
  auto last = a + sizeof a / sizeof a[0] - 1;
  // CHECK-FIXES: auto last = a.data() + a.size() - 1;
  static_assert(sizeof(a) > N, "still a constant");
  // CHECK-FIXES: static_assert((CELLS) * sizeof(int) > N,
  return *last == 0x01010101 && N % sizeof a == N;
  // CHECK-FIXES: N % ((CELLS) * sizeof(int)) == N;
}

static bool wholeFrame() {
  char tag[16] = "t", x[500000],y[500000], /* kept */ z[500000] = {0}, *p = z;
  // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: {{.*}}'x' takes 488.3 KiB of stack, in a frame of 1.4 MiB
  // CHECK-MESSAGES: :[[@LINE-2]]:{{.*}} warning: {{.*}}'y'
  // CHECK-MESSAGES: :[[@LINE-3]]:{{.*}} warning: {{.*}}'z'
  // CHECK-FIXES: char tag[16] = "t";
  // CHECK-FIXES-NEXT: std::vector<char> x(500000),y(500000), /* kept */ z(500000);
  // CHECK-FIXES-NEXT: char *p = z.data();
  x[0] = y[0] = tag[0];
  return p[499999] == 0 && x[0] == y[0];
}

static bool listAndPointers() {
  long first[N] = {4, 5};
  // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: {{.*}}'first'
  // CHECK-FIXES: std::vector<long> first = {4, 5};
  // CHECK-FIXES-NEXT: first.resize(N);
  const char *names[N] = {};
  // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: {{.*}}'names'
  // CHECK-FIXES: std::vector<const char *> names(N);
  long sum = 0;
  for (long value : first)
    sum += value;
  return sum == 9 && !names[N - 1];
}

static bool snapshot() {
  int state[N];
  // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: {{.*}}'state'
  // CHECK-FIXES: std::vector<int> state(N);
  state[7] = 1;
  auto before = [=] { return state[7]; };
  state[7] = 2;
  return before() == 1;
}

static bool standardArray() {
  std::array<short, N> values;
  // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: {{.*}}'values'
  // CHECK-FIXES: std::vector<short> values(N);
  std::fill(values.begin(), values.end(), 3);
  return values[values.size() - 1] == 3;
}

int main() {
  bool good = decaysAndSizes() && wholeFrame() && listAndPointers() &&
              snapshot() && standardArray();
  puts(good ? "ok" : "FAIL");
  return !good;
}

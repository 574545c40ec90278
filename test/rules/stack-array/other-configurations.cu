// The fix must suit a build with other macros too.
// RUN: %check-rule %s stack-array -- -DNDEBUG
#include <cassert>
#include <cstdio>
constexpr int N = 1 << 20;
#ifdef TRACE
#define DUMP() fwrite(named, sizeof named, 1, stdout)
#define SHOW(array) fwrite(array, sizeof array, 1, stdout)
#else
#define DUMP()
#define SHOW(array) use(array)
#endif
void use(const void *);

void inMacros(const int *other) {
  int named[N], passed[N], asserted[N], indexed[N];
  // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: {{.*}}'named'
  // CHECK-MESSAGES: :[[@LINE-2]]:{{.*}} warning: {{.*}}'passed'
  // CHECK-MESSAGES: :[[@LINE-3]]:{{.*}} warning: {{.*}}'asserted'
  // CHECK-MESSAGES: :[[@LINE-4]]:{{.*}} warning: {{.*}}'indexed'
  // CHECK-FIXES: int (&named)[N] =
  // CHECK-FIXES: int (&passed)[N] =
  // CHECK-FIXES: int (&asserted)[N] =
  // CHECK-FIXES: std::vector<int> indexed(N);
  DUMP();
  SHOW(passed);
  assert(asserted != other);
  SHOW(&indexed[0]);
}
void divided() {
#ifdef WIDE
  double
#else
  float
#endif
      a[N];
  // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: {{.*}}'a'
  // CHECK-MESSAGES: no fix: a directive divides its declaration
  use(a);
}

// RUN: %check-rule %s stack-array
#include <csetjmp>
constexpr int N = 1 << 20;
static jmp_buf target;
void decode(void *);

static void fail() { longjmp(target, 1); }
static void require(bool good) {
  if (!good)
    fail();
}
static void reachesIt(bool good) {
  int a[N];
  // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: {{.*}}'a'
  // CHECK-MESSAGES: no fix: longjmp would skip the destructor
  require(good);
}
static void callsOut() {
  int b[N];
  // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: {{.*}}'b'
  // CHECK-MESSAGES: note: a longjmp may leave this function
  // CHECK-MESSAGES: unsafe fix:
  decode(b);
}
static void guarded() {
  if (!setjmp(target))
    reachesIt(false), callsOut();
}
static void apart() {
  int c[N];
  // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: {{.*}}'c'
  // CHECK-FIXES: std::vector<int> c(N);
  decode(c);
}
int main() {
  guarded();
  apart();
}

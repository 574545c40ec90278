// RUN: %check-rule %s stack-array
#include <csignal>
#include <cstdlib>
constexpr int N = 1 << 20;
void use(void *);

static void dump() {
  int a[N];
  // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: {{.*}}'a'
  // CHECK-MESSAGES: note: this may run in a signal handler
  // CHECK-MESSAGES: unsafe fix:
  use(a);
}
void install() {
  struct sigaction action = {};
  action.sa_handler = [](int) { dump(); };
  sigaction(SIGTERM, &action, nullptr);
}
void *operator new(size_t bytes) {
  int trace[N];
  // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: {{.*}}'trace'
  // CHECK-MESSAGES: no fix: the program's own allocator calls this function
  use(trace);
  return malloc(bytes);
}

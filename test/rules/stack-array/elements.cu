// What a vector would change about the elements.
// RUN: %check-rule %s stack-array --run
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <memory>
#include <string>
constexpr int N = 3 << 20;

static int depth, misplaced;
struct Level {
  int mine = depth++;
  ~Level() { misplaced += --depth != mine; }
};
struct Nested {
  std::string name;
  Level level;
};
struct Named {
  std::string name;
};

static void order(int n) {
  Level direct[n];
  // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: {{.*}}'direct'
  // CHECK-FIXES: std::make_unique<Level[]>(n);
  Nested members[n];
  // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: {{.*}}'members'
  // CHECK-FIXES: std::make_unique<Nested[]>(n);
  Named quiet[n];
  // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: {{.*}}'quiet'
  // CHECK-FIXES: std::vector<Named> quiet(n);
}

struct Bytes {
  char all[4096];
};
typedef Bytes Page __attribute__((aligned(4096)));
typedef float Block[N] __attribute__((aligned(4096)));

static bool aligned() {
  Page pages[1024];
  // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: {{.*}}'pages'
  // CHECK-FIXES: struct pages_holder { Page pages[1024]; };
  Block block;
  // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: {{.*}}'block'
  // CHECK-FIXES: struct block_holder { Block block; };
  volatile uintptr_t both = uintptr_t(pages) | uintptr_t(block);
  return both % 4096 == 0;
}

static bool ends(int count) {
  int a[N];
  // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: {{.*}}'a'
  for (int i = 0; i < N; ++i)
    *&a[i] = 0;
  // CHECK-FIXES: *&a[i] = 0;
  return &a[count] - &a[0] == &a[3 << 20] - &a[1] + 1;
  // CHECK-FIXES: &a.data()[count] - &a[0] == &a.data()[3 << 20] - &a[1] + 1;
}

struct Big {
  std::unique_ptr<int> owned;
  int cells[N];
};
Big movedOut(bool first) {
  Big one;
  // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: {{.*}}'one'
  // CHECK-MESSAGES: no fix: it is moved out of the function
  if (first)
    return one;
  return {};
}
void namesItself() {
  void *ring[N] = {&ring[1]};
  // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: {{.*}}'ring'
  // CHECK-MESSAGES: no fix: its own initialiser names it
}
void needsTheFrame(float first) {
  Block block = {first};
  // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: {{.*}}'block'
  // CHECK-MESSAGES: no fix: its declaration must be kept whole
}
struct Pooled {
  static void *operator new[](size_t) = delete;
  int cell;
};
template <class T> void anyType() {
  T items[N];
  // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: {{.*}}'items'
  // CHECK-MESSAGES: no fix: its class has an operator new or delete of its own
}
void instantiates() { anyType<Pooled>(); }

int main() {
  order(atoi("3"));
  puts(!misplaced && aligned() && ends(N) ? "ok" : "FAIL");
}

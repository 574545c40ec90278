// Where a vector would change the meaning, the name keeps its type.
// RUN: %check-rule %s stack-array --run
#include <array>
#include <cstdint>
#include <cstdio>
constexpr int N = 3 << 20;
#define LAST (inMacro + N - 1)

template <class T, size_t K> size_t extent(T (&)[K]) { return K; }
struct Take {
  explicit Take(int used = 0) : used(used) {}
  double samples[N];
  int used;
};

static bool arrays() {
  int bound[N], bound_storage = 0;
  // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: {{.*}}'bound'
  // CHECK-FIXES: auto bound_storage2 = std::make_unique<int[][N]>(1);
  // CHECK-FIXES-NEXT: int (&bound)[N] = bound_storage2[0];
  // CHECK-FIXES-NEXT: int bound_storage = 0;
  float grid[1024][2048] = {{1}, {2}};
  // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: {{.*}}'grid'
  // CHECK-FIXES: std::unique_ptr<float[][1024][2048]> grid_storage(new float[1][1024][2048]{
  char text[4 * N] = "abc";
  // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: {{.*}}'text'
  // CHECK-FIXES: struct text_holder { char text[4 * N] = "abc"; };
  bool flags[N] = {};
  // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: {{.*}}'flags'
  // CHECK-FIXES: bool (&flags)[N] = flags_storage[0];
  int inMacro[N];
  // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: {{.*}}'inMacro'
  // CHECK-FIXES: int (&inMacro)[N] =
  int inBranch[N];
  // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: {{.*}}'inBranch'
  // CHECK-FIXES: int (&inBranch)[N] =
#ifdef TRACE
  fwrite(inBranch, sizeof inBranch, 1, stdout);
#endif
  inBranch[0] = *LAST = bound_storage;
  return extent(bound) == N && grid[1][0] == 2 && grid[1023][9] == 0 &&
         text[2] == 'c' && !text[N] && !flags[9] && inBranch[0] == 0;
}

static bool aligned() {
  alignas(4096) volatile char page[N];
  // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: {{.*}}'page'
  // CHECK-FIXES: struct page_holder { alignas(4096) volatile char page[N]; };
  // CHECK-FIXES: auto &page = page_storage->page;
  volatile uintptr_t address = reinterpret_cast<uintptr_t>(page);
  return address % 4096 == 0;
}

static bool objects() {
  Take empty, full(5);
  // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: {{.*}}'empty'
  // CHECK-MESSAGES: :[[@LINE-2]]:{{.*}} warning: {{.*}}'full'
  // CHECK-FIXES: auto empty_storage = std::make_unique<Take>();
  // CHECK-FIXES: Take &empty = *empty_storage;
  // CHECK-FIXES: std::unique_ptr<Take> full_storage(new Take(5));
  std::array<int, N> counted;
  // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: {{.*}}'counted'
  // CHECK-FIXES: std::array<int, N> &counted = *counted_storage;
  counted.fill(1);
  return empty.used == 0 && full.used == 5 && counted[9] == 1;
}

template <class T, int K> bool instantiated() {
  T items[K];
  // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: {{.*}}'items' takes 12 MiB
  // CHECK-FIXES: T (&items)[K] = items_storage[0];
  items[K - 1] = T(1);
  return sizeof items == K * sizeof(T) && items[K - 1];
}

int main() {
  bool good = arrays() && aligned() && objects() && instantiated<double, 2>() &&
              instantiated<bool, 4 * N>();
  puts(good ? "ok" : "FAIL");
  return !good;
}

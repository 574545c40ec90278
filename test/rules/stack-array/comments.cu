// A comment or a string changes neither the fix nor its form.
// RUN: %check-rule %s stack-array --run
#include <cstdio>
constexpr int N = 3 << 20;
#define SAY(text) _Pragma("GCC diagnostic push") puts(text); _Pragma("GCC diagnostic pop")

static bool notDirectives() {
  int sum = 0;
  // CHECK-FIXES: std::vector<int /* sum, pass */> a(N);
  // CHECK-FIXES-NEXT: for (int pass
  for (int pass = 0; pass < 2; ++pass) {
    const char *text = "#pragma omp parallel reduction(+ : a)"; // #if
    int /* sum, pass */ a[N];
    // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: {{.*}}'a'
    /*
#pragma omp target map(a)
     */
    SAY("omp task private(a)");
    sum += (a[0] = *text) + sizeof /* decltype */ (a);
  }
  return sum == 2 * ('#' + 4 * N);
}

static bool inDeclarations() {
  float // samples
      a[N /* ] */] /* scratch */, b /* [ */ [N] = {/* none */};
  // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: {{.*}}'a'
  // CHECK-MESSAGES: :[[@LINE-2]]:{{.*}} warning: {{.*}}'b'
  // CHECK-FIXES: std::vector<float /* samples */> a(N /* ] */) /* scratch */, b(N);
  char grid[2][N] = {{1 /* "one" */}};
  // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: {{.*}}'grid'
  // CHECK-FIXES: char (&grid)[2][N] = grid_storage[0];
  a[0] = b[0];
  return a[0] == 0 && grid[0][0] == 1;
}

int main() { puts(notDirectives() && inDeclarations() ? "ok" : "FAIL"); }

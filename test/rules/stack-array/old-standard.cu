// RUN: %check-rule %s stack-array -- -std=c++11
bool flag(int i) {
  bool flags[1 << 22] = {false};
  // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: {{.*}}'flags'
  // CHECK-FIXES: std::unique_ptr<bool[][1 << 22]> flags_storage(new bool[1][1 << 22]());
  alignas(64) float wide[1 << 20];
  // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: {{.*}}'wide'
  // CHECK-MESSAGES: no fix: heap storage is only aligned that strictly from C++17 on
  return flags[i] || (wide[i] = 0);
}
template <class T> T first() {
  T items[1 << 20] = {};
  // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: {{.*}}'items'
  // CHECK-MESSAGES: note: another file may instantiate this
  // CHECK-MESSAGES: unsafe fix:
  return items[0];
}
int firstInt() { return first<int>(); }

// RUN: %check-rule %s stack-array
// A vector's operator[] would take the other conversion.
struct Slot {
  operator long() const { return 7; }
  operator unsigned long() const { return 28; }
};
int main() {
  int table[400000];
  // CHECK-MESSAGES: :[[@LINE-1]]:7: warning: {{.*}} [stack-array]
  // CHECK-FIXES: int (&table)[400000] =
  table[7] = 0;
  return table[Slot()];
}

// RUN: %check-rule %s stack-array
// Where the length's text would mean another number, sizeof keeps its operand.
#define TILE 16
constexpr int count = 300000;
size_t hidden() {
  int cells[count];
  // CHECK-MESSAGES: :[[@LINE-1]]:7: warning: {{.*}} [stack-array]
  // CHECK-FIXES: int (&cells)[count] =
  struct Header {
    int count = 2;
    size_t payload() const { return sizeof cells; }
    // CHECK-FIXES: size_t payload() const { return sizeof cells; }
  };
  cells[0] = 1;
  return Header().payload() + cells[0];
}
size_t restored() {
#pragma push_macro("TILE")
#undef TILE
#define TILE 400000
  int board[TILE];
  // CHECK-MESSAGES: :[[@LINE-1]]:7: warning: {{.*}} [stack-array]
  // CHECK-FIXES: int (&board)[TILE] =
#pragma pop_macro("TILE")
  board[0] = 1;
  return sizeof board + board[0];
  // CHECK-FIXES: return sizeof board + board[0];
}

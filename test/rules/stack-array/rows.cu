// RUN: %check-rule %s stack-array --run
#include <cstdio>
#include <cstdlib>
#include <cstring>
int main(int argc, char **argv) {
  float grid[1024][2048];
  // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: 'grid'
  // CHECK-FIXES: auto grid = std::make_unique<float[][2048]>(1024);
  memset(grid, 0, sizeof grid);
  // CHECK-FIXES: memset(grid.get(), 0, 1024 * sizeof(grid[0]));
  int side = argc > 1 ? atoi(argv[1]) : 2000;
  float square[side][side];
  // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: 'square' {{.*}} which comes from the result of 'atoi(argv[1])'
  // CHECK-MESSAGES: :[[@LINE-3]]:{{.*}} note: the length comes from here
  // CHECK-FIXES: auto square_storage = std::make_unique<float[]>(size_t(side) * side);
  // CHECK-FIXES-NEXT: auto square = reinterpret_cast<float (*)[side]>(square_storage.get());
  square[side - 1][side - 1] = grid[1023][2047] + 1;
  puts(square[side - 1][side - 1] == 1 ? "ok" : "FAIL");
}

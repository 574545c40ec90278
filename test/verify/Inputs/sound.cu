#include <cstdio>

int main(int argc, char **) {
  float field[1 << 19];
  for (int i = 0; i < 1 << 19; ++i)
    field[i] = argc;
  printf("value %g\n", field[argc]);
}

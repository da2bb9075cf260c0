#include "mix/mix.h"

unsigned Mix(int rounds) {
  unsigned state = 1;
  while (rounds-- > 0) state = (state ^ rounds) * 16777619;
  return state;
}

#include <cstdint>

constexpr int rounds = 10000;

[[gnu::noinline]] static uint64_t stir(uint64_t state, int times) {
  for (int i = 0; i < times; i++) state = (state ^ state >> 29) * 31;
  return state;
}

uint64_t mix(uint64_t state) { return stir(state, rounds); }

uint64_t count(uint64_t state) { return stir(state, 5000); }

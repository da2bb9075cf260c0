#include <benchmark/benchmark.h>

#include <cstdint>

uint64_t mix(uint64_t state);
uint64_t count(uint64_t state);

static void Mix(benchmark::State& state) {
  for (auto _ : state) benchmark::DoNotOptimize(mix(1));
}
BENCHMARK(Mix);

static void Count(benchmark::State& state) {
  for (auto _ : state) benchmark::DoNotOptimize(count(1));
}
BENCHMARK(Count);

BENCHMARK_MAIN();

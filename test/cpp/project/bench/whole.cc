#include <benchmark/benchmark.h>

static void Paused(benchmark::State& state) {
  for (auto _ : state) {
    state.PauseTiming();
    state.ResumeTiming();
    benchmark::DoNotOptimize(state.range(0));
  }
}
BENCHMARK(Paused)->Arg(7);

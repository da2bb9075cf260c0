// The benchmarks check their own contracts, and note in `calls.txt` what a test can't otherwise see.
#include <benchmark/benchmark.h>
#include <fcntl.h>
#include <sys/personality.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>

#include "mix/mix.h"

using benchmark::DoNotOptimize;
using benchmark::State;

static void Note(const char* line) {
  FILE* file = std::fopen("calls.txt", "a");
  std::fprintf(file, "%s\n", line);
  std::fclose(file);
}

struct Table : benchmark::Fixture {
  void SetUp(const State&) override {
    Note("set-up");
    usleep(100000);
  }
  void TearDown(const State&) override { Note("tear-down"); }
};

BENCHMARK_DEFINE_F(Table, Find)(State& state) {
  for (auto _ : state) DoNotOptimize(Mix(state.range(0)));
  state.SetItemsProcessed(state.iterations());
}
BENCHMARK_REGISTER_F(Table, Find)->Arg(20000)->MinTime(2)->Repetitions(2);

template <class First, class Second>
void Counters(State& state) {
  for (auto _ : state) DoNotOptimize(&state);
  state.counters["size"] = sizeof(First) + sizeof(Second);
  state.counters["total"] = state.iterations();
  state.counters["each"] = benchmark::Counter(3 * state.iterations(), benchmark::Counter::kAvgIterations);
}
BENCHMARK_TEMPLATE(Counters, int, char*);

void Prepare(const State&) {
  Note("set-up");
  usleep(100000);
}
void Prepared(State& state) {
  for (auto _ : state) DoNotOptimize(Mix(100));
  state.counters["size"] = 1;
}
BENCHMARK(Prepared)->Setup(Prepare);

void Retyped(State& state) {
  const std::string text = std::getenv("TEXT");
  for (auto _ : state) text == "pointer" ? DoNotOptimize(text.c_str()) : DoNotOptimize(text);
}
BENCHMARK(Retyped);

void Paused(State& state) {
  for (auto _ : state) {
    state.PauseTiming();
    usleep(20000);
    state.ResumeTiming();
  }
}
BENCHMARK(Paused);

void Manual(State& state) {
  for (auto _ : state) state.SetIterationTime(0.25);
}
BENCHMARK(Manual)->UseManualTime();

void Threads(State& state) {
  long count = 0;
  for (auto _ : state) count++;
  state.counters["all"] = count;
}
BENCHMARK(Threads)->Threads(3)->UseRealTime();

void Fixed(State& state) {
  long count = 0;
  for (auto _ : state) count++;
  if (count != 7) state.SkipWithError("It had another number of iterations.");
}
BENCHMARK(Fixed)->Iterations(7);

void KeepRunning(State& state) {
  long count = 0;
  while (state.KeepRunning())
    if (++count != state.iterations() || count > state.max_iterations) std::abort();
}
BENCHMARK(KeepRunning);

void Batch(State& state) {
  while (state.KeepRunningBatch(100)) DoNotOptimize(Mix(100000));
}
BENCHMARK(Batch);

void Error(State& state) { state.SkipWithError("No such device"); }
BENCHMARK(Error)->Threads(8);

void Leaves(State& state) {
  for (auto _ : state) break;
}
BENCHMARK(Leaves);

void Surroundings(State& state) {
  if (personality(0xffffffff) & ADDR_NO_RANDOMIZE) state.SkipWithError("Its addresses are not random.");
  if (!(fcntl(3, F_GETFD) & fcntl(4, F_GETFD) & FD_CLOEXEC)) state.SkipWithError("A child would get the channel.");
  for (auto _ : state) DoNotOptimize(&state);
}
BENCHMARK(Surroundings);

void Skips(State& state) { state.SkipWithMessage("Not on this machine"); }
BENCHMARK(Skips);

int main(int argc, char** argv) {
  benchmark::MaybeReenterWithoutASLR(argc, argv);
  for (int value : {1, 2})
    benchmark::RegisterBenchmark("late \"[a-z]+\\\" é", [value](State& state) {
      for (auto _ : state) DoNotOptimize(value);
    });
  benchmark::Initialize(&argc, argv);
  benchmark::RunSpecifiedBenchmarks();
  Note("end of main");
}

// One call of a benchmark's function, as each of its threads goes through it. It uses private members of `State`.
#pragma once

#include "gate.h"
#include "slicer.h"

namespace perfbot {

struct Shared {
  Slicer slicer;
  Gate gate;
};

class Loop {
 public:
  Loop(Shared& shared, benchmark::State& state, const Settings& settings, bool is_leader)
      : slicer_(shared.slicer),
        gate_(shared.gate),
        state_(state),
        threads_(settings.threads),
        is_leader_(is_leader),
        asked_(static_cast<Count>(state.max_iterations)) {
    SetMaxIterations(slicer_.Budget(settings));
    if (is_leader_) slicer_.BeginCall(settings);
  }

  /// When the iterations of the last grant are used up, but for `unused`. The next are a multiple of `batch`.
  Count Grant(Count unused, Count batch) {
    if (has_ended_) return 0;
    const Count done = granted_ - unused;
    done_ += done;
    granted_ = (Decide(done) + batch - 1) / batch * batch;
    has_ended_ = granted_ == 0;
    // A loop that is cut short has had fewer iterations than it was told.
    if (has_ended_ && slicer_.IsFinished()) SetMaxIterations(done_);
    return granted_;
  }

  bool KeepRunning(Count batch) {
    if (has_ended_) return false;
    if (!state_.started_) state_.StartKeepRunning();
    const bool goes_on = Grant(granted_ > 0 ? static_cast<Count>(state_.total_iterations_) : 0, batch) > 0;
    if (!goes_on) state_.FinishKeepRunning();
    state_.total_iterations_ = goes_on ? granted_ - batch : 0;
    SetIterations(done_ + (goes_on ? batch : 0));
    return goes_on;
  }

  void Pause() {
    if (threads_ > 1)
      paused_at_ns_ = Now();
    else if (granted_ > 0)
      slicer_.Pause();
  }

  void Resume() {
    if (threads_ > 1 && paused_at_ns_ > 0)
      slicer_.paused_ns += Now() - paused_at_ns_;
    else if (threads_ == 1 && granted_ > 0)
      slicer_.Resume();
    paused_at_ns_ = 0;
  }

  /// After the function has returned.
  void End() {
    if (!has_ended_)
      Fail("It returned before the end of its loop over the state. To stop early, call state.SkipWithError first.");
    if (!is_leader_)
      gate_.Leave([this] { slicer_.next_counters.Add(state_); });
    else {
      gate_.AwaitFollowers(threads_ - 1);
      slicer_.next_counters.Add(state_);
      if (!slicer_.IsFinished()) slicer_.EndCall(done_);
    }
    // The library checks that it has got what it asked for.
    SetMaxIterations(asked_);
    SetIterations(asked_);
    state_.counters.clear();
  }

 private:
  using Iterations = decltype(benchmark::State::total_iterations_);

  Count Decide(Count done) {
    if (threads_ == 1) return slicer_.Next(done);
    if (!is_leader_) return gate_.Follow();
    gate_.AwaitFollowers(threads_ - 1);
    const Count decision = slicer_.Next(done);
    gate_.Open(decision);
    return decision;
  }

  void SetMaxIterations(Count count) {
    const_cast<Iterations&>(state_.max_iterations) = static_cast<Iterations>(count);
  }

  /// So that `state.iterations()` gives it.
  void SetIterations(Count count) {
    state_.batch_leftover_ = static_cast<Iterations>(count) - state_.max_iterations + state_.total_iterations_;
  }

  Slicer& slicer_;
  Gate& gate_;
  benchmark::State& state_;
  const int threads_;
  const bool is_leader_;
  const Count asked_;
  Count granted_ = 0, done_ = 0, paused_at_ns_ = 0;
  bool has_ended_ = false;
};

}  // namespace perfbot

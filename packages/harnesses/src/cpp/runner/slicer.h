// Deals a benchmark's loop out in slices.
//
// A call of the benchmark's function is told how many iterations it will have, and it gets exactly those. Its loop
// waits between slices, so the set-up before the loop serves many. The first call is short and not measured: it shows
// the counters, and how long the next can be.
#pragma once

#include <sys/time.h>

#include <atomic>

#include "counters.h"
#include "outputs.h"
#include "stopwatch.h"

namespace perfbot {

struct Settings {
  /// Those of `Iterations`, or 0.
  Count fixed_iterations;
  int threads;
  bool has_manual_time, has_real_time;
};

/// The leading thread calls all but the atomics.
class Slicer {
 public:
  void Select(bool only_calls) {
    phase_ = only_calls ? kCalling : kProbing;
    began_ns_ = Now();
  }

  bool IsFinished() const { return phase_ == kFinished; }

  /// The iterations of the next call.
  Count Budget(const Settings& settings) const {
    return settings.fixed_iterations > 0 ? settings.fixed_iterations : budget_;
  }

  void BeginCall(const Settings& settings) {
    settings_ = settings;
    left_in_call_ = Budget(settings);
    has_looped_ = is_paused_ = false;
    next_counters.Clear();
    timed_before_ns_ = stopwatch_.EverNs();
  }

  /// The loop has made `done` more iterations. Gives the number of the next, or 0 to end it.
  Count Next(Count done) {
    stopwatch_.Stop(false);
    left_in_call_ -= done;
    done_ += done;
    if (!has_looped_) set_up_ns_ = Now() - began_ns_;
    if (!has_looped_ && phase_ == kSettingUp) AnswerSelect();
    has_looped_ = true;
    if (left_in_call_ <= 0) {
      loop_ended_ns_ = Now();
      return 0;
    }

    if (phase_ == kProbing && Now() - began_ns_ - set_up_ns_ > kLongestProbeNs)
      AnswerSelect();
    else if (phase_ == kSlicing && done_ >= count_)
      AnswerSlice();
    if (IsFinished()) return 0;
    const Count wanted = phase_ == kSlicing ? count_ - done_ : done_ + 1;
    if (!is_paused_) stopwatch_.Start(false);
    return wanted < left_in_call_ ? wanted : left_in_call_;
  }

  void EndCall(Count iterations) {
    if (phase_ == kCalling) {
      outputs_.Report();
      return Finish();
    }
    set_up_ns_ += Now() - loop_ended_ns_;
    if (phase_ == kProbing || (phase_ == kSlicing && is_call_a_slice_)) {
      counters_ = next_counters;
      counters_.Finish(iterations, settings_.threads);
    }
    if (phase_ == kProbing) {
      // Counters are set after the loop, so each slice must be a whole call. That is not worth a long set-up.
      is_call_a_slice_ = settings_.fixed_iterations == 0 && counters_.HasOwn() && set_up_ns_ < kLongestRepeatedNs;
      call_ns_ = 4 * set_up_ns_ > kCallNs ? 4 * set_up_ns_ : kCallNs;
      phase_ = kSettingUp;
    }
    const double each_ns =
        static_cast<double>(stopwatch_.EverNs() - timed_before_ns_ + 1) / static_cast<double>(iterations);
    const double fitting = static_cast<double>(call_ns_) / each_ns;
    budget_ = fitting < 1 ? 1 : fitting < kMostIterations ? static_cast<Count>(fitting) : kMostIterations;

    if (phase_ == kSettingUp && is_call_a_slice_)
      AnswerSelect();
    else if (phase_ == kSlicing && done_ >= count_)
      AnswerSlice();
    if (is_call_a_slice_) budget_ = count_;
    has_set_up_ = true;
    began_ns_ = Now();
  }

  void Pause() {
    stopwatch_.Stop(true);
    is_paused_ = true;
  }

  void Resume() {
    is_paused_ = false;
    stopwatch_.Start(true);
  }

  void NoteOutput(const char* text) {
    if (phase_ == kCalling && has_looped_) outputs_.Add(text);
  }

  Counters next_counters;
  /// Sums over the threads. Only where there are several does a pause leave the stopwatch running.
  std::atomic<Count> manual_ps{0}, paused_ns{0};

 private:
  enum Phase { kProbing, kSettingUp, kSlicing, kCalling, kFinished };
  /// The first and the last are Google Benchmark's own.
  static constexpr Count kCallNs = 500000000, kLongestProbeNs = 100000000, kLongestRepeatedNs = 60000000,
                         kMostIterations = 1000000000000;

  void AnswerSelect() {
    Answer()
        .Number(R"({"type":"selected","loadNs":)", Now(CLOCK_PROCESS_CPUTIME_ID) - stopwatch_.Total().run_ns)
        .Send("}");
    phase_ = kSlicing;
    AwaitSlice();
  }

  void AnswerSlice() {
    AnswerTimed(false);
    AwaitSlice();
  }

  void AnswerTimed(bool is_empty) {
    const Reading& total = stopwatch_.Total();
    const Count own_ns = total.wall_ns - paused_ns / settings_.threads;
    const double wall_ns = settings_.has_manual_time ? static_cast<double>(manual_ps) / 1000 / settings_.threads
                                                     : static_cast<double>(own_ns);
    Answer answer;
    answer.Number(R"({"type":"timed","compiling":false,"operations":)", done_);
    answer.Fraction(R"(,"wallNs":)", wall_ns > 0 ? wall_ns : 0);
    if (has_set_up_ && settings_.fixed_iterations == 0) answer.Number(R"(,"setUpNs":)", set_up_ns_);
    const bool goes_by_wall = settings_.has_manual_time || settings_.has_real_time || settings_.threads > 1;
    const double rated_ns = goes_by_wall ? wall_ns : static_cast<double>(total.run_ns);
    if (!is_empty) counters_.Report(answer, static_cast<double>(done_) * 1e9 / rated_ns);
    if (!settings_.has_manual_time) stopwatch_.Report(answer, has_set_up_);
    answer.Send("}");
  }

  void AwaitSlice() {
    for (;;) {
      request_.Read();
      if (request_.Has(R"("type":"finish")")) {
        Answer().Send(R"({"type":"finished","warnings":[]})");
        return Finish();
      }
      if (request_.Has(R"("type":"start-profile")")) stopwatch_.meter.Start(request_.Has(R"("switchesPerf":true)"));
      if (request_.Has(R"("type":"stop-profile")")) stopwatch_.meter.Stop();
      if (!request_.Has(R"("type":"slice")")) continue;
      count_ = request_.Number(R"("count":)");
      done_ = manual_ps = paused_ns = 0;
      has_set_up_ = false;
      stopwatch_.Reset();
      if (!request_.Has(R"("empty":true)")) return;
      // Google Benchmark counts its loop in the time, so only the reading of the clocks is taken out.
      stopwatch_.Start(false);
      stopwatch_.Stop(false);
      done_ = count_;
      AnswerTimed(true);
    }
  }

  /// The clean-up after a loop that was cut short may wait for the rest of it.
  void Finish() {
    phase_ = kFinished;
    const itimerval patience = {{0, 0}, {0, 500000}};
    setitimer(ITIMER_REAL, &patience, nullptr);
  }

  Phase phase_ = kProbing;
  Settings settings_ = {};
  Request request_;
  Stopwatch stopwatch_;
  Counters counters_;
  Outputs outputs_;
  bool is_call_a_slice_ = false;
  Count budget_ = 1, call_ns_ = kCallNs;

  // Of the call. Its set-up is all that it does around the loop, and the `Setup` that the library runs before it.
  Count left_in_call_ = 0, began_ns_ = 0, loop_ended_ns_ = 0, set_up_ns_ = 0, timed_before_ns_ = 0;
  bool has_looped_ = false, is_paused_ = false;

  // Of the slice.
  Count count_ = 0, done_ = 0;
  bool has_set_up_ = false;
};

}  // namespace perfbot

// Adds up the timed stretches of a slice.
#pragma once

#include "profile_meter.h"

namespace perfbot {

class Stopwatch {
 public:
  void Reset() {
    total_ = Reading();
    stretches_ = 0;
  }

  /// The counters cost far more than many a pause is long. They hardly move while the thread stays on its core.
  void Start(bool is_pause) {
    if (is_running_) return;
    is_running_ = true;
    meter.Open();
    if (ReadClocksAndSeeGap() || !is_pause) {
      now_.ReadCounters();
      now_.ReadClocks();
    }
    start_ = now_;
    stretches_++;
  }

  void Stop(bool is_pause) {
    if (!is_running_) return;
    is_running_ = false;
    if (ReadClocksAndSeeGap() || !is_pause) now_.ReadCounters();
    meter.Close(start_.wall_ns, now_.wall_ns);
    total_.Add(start_, now_);
    ever_ns_ += now_.wall_ns - start_.wall_ns;
  }

  const Reading& Total() const { return total_; }
  /// Of all slices.
  Count EverNs() const { return ever_ns_; }

  /// `has_set_up` if untimed work came before or after the stretches.
  void Report(Answer& answer, bool has_set_up) const {
    if (!HasSchedstat()) return;
    const bool are_sums = has_set_up || stretches_ != 1;
    (are_sums ? Reading() : start_).Report(answer.Raw(R"(,"readings":{"start":)"));
    (are_sums ? total_ : now_).Report(answer.Raw(R"(,"end":)"));
    if (are_sums) answer.Raw(R"(,"areSums":true)");
    if (ShortFile("/proc/thread-self/children").text[0] != 0) answer.Raw(R"(,"hasRunningChild":true)");
    answer.Raw("}");
  }

  ProfileMeter meter;

 private:
  static constexpr Count kLeastGapNs = 5000;

  bool ReadClocksAndSeeGap() {
    const Count off_core_ns = now_.wall_ns - now_.run_ns;
    now_.ReadClocks();
    return now_.wall_ns - now_.run_ns - off_core_ns > kLeastGapNs;
  }

  Reading now_, start_, total_;
  Count stretches_ = 0, ever_ns_ = 0;
  bool is_running_ = false;
};

}  // namespace perfbot

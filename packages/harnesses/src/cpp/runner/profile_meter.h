// For a profile: when the timed stretches ran, and what they used.
#pragma once

#include "readings.h"

namespace perfbot {

class ProfileMeter {
 public:
  void Start(bool switches_perf) {
    is_on_ = true;
    switches_perf_ = switches_perf;
    count_ = 0;
    user_ns_ = kernel_ns_ = faults_ = switches_ = 0;
    Answer().Send(R"({"type":"profiling"})");
  }

  void Open() {
    if (!is_on_) return;
    Tell("enable\n");
    AddUsage(-1);
  }

  void Close(Count start_ns, Count end_ns) {
    if (!is_on_) return;
    AddUsage(1);
    Tell("disable\n");
    if (count_ == kMostWindows) return;
    windows_[count_][0] = start_ns;
    windows_[count_++][1] = end_ns;
  }

  void Stop() {
    is_on_ = false;
    Answer answer;
    answer.Raw(R"({"type":"profiled","notes":[],"windows":[)");
    for (int index = 0; index < count_; index++)
      answer.Number(index == 0 ? "[" : ",[", windows_[index][0]).Number(",", windows_[index][1]).Raw("]");
    answer.Number(R"(],"usage":{"userNs":)", user_ns_).Number(R"(,"kernelNs":)", kernel_ns_);
    answer.Number(R"(,"pageFaults":)", faults_).Number(R"(,"contextSwitches":)", switches_).Send("}}");
  }

 private:
  /// Later stretches are counted, but their samples are left out.
  static constexpr int kMostWindows = 1 << 16;

  void AddUsage(Count sign) {
    const rusage usage = Usage(RUSAGE_SELF);
    const auto nanoseconds = [](timeval time) { return time.tv_sec * 1000000000LL + time.tv_usec * 1000LL; };
    user_ns_ += sign * nanoseconds(usage.ru_utime);
    kernel_ns_ += sign * nanoseconds(usage.ru_stime);
    faults_ += sign * (usage.ru_minflt + usage.ru_majflt);
    switches_ += sign * usage.ru_nvcsw;
  }

  void Tell(const char* command) const {
    if (!switches_perf_ || write(kToPerf, command, std::strlen(command)) < 0) return;
    char acknowledgement[sizeof "ack\n"];
    while (read(kFromPerf, acknowledgement, sizeof acknowledgement) < 0 && errno == EINTR) {
    }
  }

  bool is_on_ = false, switches_perf_ = false;
  int count_ = 0;
  Count user_ns_ = 0, kernel_ns_ = 0, faults_ = 0, switches_ = 0;
  static Count windows_[kMostWindows][2];
};

Count ProfileMeter::windows_[kMostWindows][2];

}  // namespace perfbot

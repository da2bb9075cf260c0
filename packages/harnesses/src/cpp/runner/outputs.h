// What a call has given to `DoNotOptimize`. The order doesn't count, since it may be that of a hash table.
#pragma once

#include "channel.h"

namespace perfbot {

class Outputs {
 public:
  void Add(const char* text) {
    if (*text == 0) {
      undescribed_++;
      return;
    }
    if (count_++ == 0) std::snprintf(first_, sizeof first_, "%s", text);
    unsigned long long hash = 14695981039346656037ULL;
    for (; *text != 0; text++) hash = (hash ^ static_cast<unsigned char>(*text)) * 1099511628211ULL;
    digest_ += hash;
  }

  void Report() {
    Answer answer;
    answer.Number(R"({"type":"called","usedUp":null,"undescribed":)", undescribed_).Raw(R"(,"outputs":[)");
    if (count_ > 1 || std::strlen(first_) == sizeof first_ - 1)
      std::snprintf(first_, sizeof first_, "%s with the digest %016llx", count_ > 1 ? "values" : "a value", digest_);
    (count_ > 0 ? answer.Text("", first_) : answer.Raw("null")).Send("]}");
  }

 private:
  char first_[80] = {};
  Count count_ = 0, undescribed_ = 0;
  unsigned long long digest_ = 0;
};

}  // namespace perfbot

// The runner's end of the launch protocol. It allocates nothing.
#pragma once

#include <fcntl.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <cstring>

namespace perfbot {

using Count = long long;

enum Descriptor { kRequests = 3, kAnswers = 4, kToPerf = 5, kFromPerf = 6 };

inline void HideFromChildren(bool is_hidden) {
  for (const int descriptor : {kRequests, kAnswers}) fcntl(descriptor, F_SETFD, is_hidden ? FD_CLOEXEC : 0);
}

/// Gives each character of `text` as `JSON.stringify` would write it.
template <class Put>
void Escape(const char* text, Put put) {
  static const char kSpecial[] = "\"\\\b\f\n\r\t";
  for (; *text != 0; text++) {
    char escaped[8] = {*text};
    if (const char* special = std::strchr(kSpecial, *text))
      std::snprintf(escaped, sizeof escaped, "\\%c", "\"\\bfnrt"[special - kSpecial]);
    else if (static_cast<unsigned char>(*text) < ' ')
      std::snprintf(escaped, sizeof escaped, "\\u%04x", *text);
    put(escaped);
  }
}

class Answer {
 public:
  Answer& Raw(const char* json) {
    for (; *json != 0; json++) {
      if (length_ == sizeof text_) Flush();
      text_[length_++] = *json;
    }
    return *this;
  }

  Answer& Number(const char* json, Count number) {
    char digits[32];
    std::snprintf(digits, sizeof digits, "%lld", number);
    return Raw(json).Raw(digits);
  }

  Answer& Fraction(const char* json, double number) {
    char digits[40];
    std::snprintf(digits, sizeof digits, "%.15g", number);
    // The benchmarks may have set a locale.
    if (char* comma = std::strchr(digits, ',')) *comma = '.';
    return Raw(json).Raw(digits);
  }

  Answer& Text(const char* json, const char* text) {
    Raw(json).Raw("\"");
    Escape(text, [this](const char* part) { Raw(part); });
    return Raw("\"");
  }

  void Send(const char* json) { Raw(json).Raw("\n").Flush(); }

 private:
  void Flush() {
    for (size_t sent = 0; sent < length_;) {
      const ssize_t written = write(kAnswers, text_ + sent, length_ - sent);
      if (written < 0 && errno != EINTR) _exit(1);
      if (written > 0) sent += static_cast<size_t>(written);
    }
    length_ = 0;
  }

  char text_[4096] = {};
  size_t length_ = 0;
};

/// `more` is JSON, with its first comma.
[[noreturn]] inline void Fail(const char* message, const char* excerpt = "", const char* more = "") {
  // Every thread of a benchmark may fail at once, and there is one answer.
  static std::atomic_flag has_failed = ATOMIC_FLAG_INIT;
  while (has_failed.test_and_set()) pause();
  Answer().Text(R"({"type":"failed","message":)", message).Text(R"(,"excerpt":)", excerpt).Raw(more).Send("}");
  _exit(1);
}

class Request {
 public:
  /// Blocks. The driver sends nothing more until it has the answer.
  void Read() {
    size_t length = 0;
    while (length == 0 || line_[length - 1] != '\n') {
      const ssize_t got = read(kRequests, line_ + length, sizeof line_ - 1 - length);
      if (got == 0 || (got < 0 && errno != EINTR)) _exit(0);
      if (got > 0) length += static_cast<size_t>(got);
    }
    line_[length] = 0;
  }

  void Set(const char* line) { std::snprintf(line_, sizeof line_, "%s", line); }
  const char* Line() const { return line_; }
  bool Has(const char* json) const { return std::strstr(line_, json) != nullptr; }
  Count Number(const char* key) const { return std::strtoll(std::strstr(line_, key) + std::strlen(key), nullptr, 10); }

 private:
  char line_[1 << 14] = {};
};

}  // namespace perfbot

// Included first in the build that is never timed. It describes numbers, text, and sequences of them.
#pragma once

#include <benchmark/benchmark.h>

#include <cstdio>
#include <string>
#include <type_traits>
#include <vector>

/// It is empty for a value that can't be described.
extern "C" void perfbot_note_output(const char* text);

namespace perfbot {

/// Anything else may hold addresses or padding.
template <class Value, class = void>
struct Describer : std::false_type {
  static void Add(std::string& /*text*/, const Value& /*value*/) {}
};

template <class Value>
struct Describer<Value, typename std::enable_if<std::is_integral<Value>::value || std::is_enum<Value>::value>::type>
    : std::true_type {
  static void Add(std::string& text, Value value) {
    text += std::is_unsigned<Value>::value ? std::to_string(static_cast<unsigned long long>(value))
                                           : std::to_string(static_cast<long long>(value));
  }
};

template <class Value>
struct Describer<Value, typename std::enable_if<std::is_floating_point<Value>::value>::type> : std::true_type {
  static void Add(std::string& text, Value value) {
    char digits[40];
    std::snprintf(digits, sizeof digits, "%.*g", sizeof value == sizeof(float) ? 5 : 10, static_cast<double>(value));
    text += digits;
  }
};

template <>
struct Describer<std::string> : std::true_type {
  static void Add(std::string& text, const std::string& value) {
    text += '"';
    for (const char one : value)
      text += one >= ' ' && one <= '~' ? std::string(1, one) : "\\" + std::to_string(one & 0xff);
    text += '"';
  }
};

template <class Item>
struct Describer<std::vector<Item>> : std::integral_constant<bool, Describer<Item>::value> {
  static void Add(std::string& text, const std::vector<Item>& items) {
    constexpr size_t kMostItems = 300000;
    text += '[';
    for (size_t index = 0; index < items.size() && index < kMostItems; index++) {
      if (index > 0) text += ", ";
      Describer<Item>::Add(text, items[index]);
    }
    text += ']';
  }
};

}  // namespace perfbot

namespace benchmark {

template <class Value>
void PerfbotNoteOutput(const Value& value) {
  std::string text;
  if (perfbot::Describer<Value>::value) perfbot::Describer<Value>::Add(text, value);
  perfbot_note_output(text.c_str());
}

}  // namespace benchmark

#define DoNotOptimize PerfbotNoteOutput

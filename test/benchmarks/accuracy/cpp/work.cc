#include "work.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <random>
#include <string>
#include <unordered_map>
#include <vector>

namespace {

std::vector<unsigned> RandomNumbers(size_t count) {
  std::vector<unsigned> numbers(count);
  std::generate(numbers.begin(), numbers.end(), std::mt19937(1));
  return numbers;
}

const std::vector<unsigned> numbers = RandomNumbers(128);

/// Every number leads to the next of one long cycle.
std::vector<unsigned> Cycle(size_t count) {
  std::vector<unsigned> next(count);
  std::iota(next.begin(), next.end(), 0);
  std::mt19937 random(1);
  for (size_t index = count - 1; index > 0; index--) std::swap(next[index], next[random() % index]);
  return next;
}

}  // namespace

unsigned Tiny(unsigned seed) { return seed * 2654435761U >> 7; }

unsigned Arithmetic(unsigned seed) {
  for (const unsigned number : numbers) seed = (seed ^ number) * 16777619;
  return seed;
}

unsigned Fractions(unsigned seed) {
  double sum = seed % 2;
  for (size_t index = 0; index < 32; index++) sum += std::sin(numbers[index] % 100) * std::sqrt(numbers[index]);
  return static_cast<unsigned>(std::abs(sum));
}

unsigned Strings(unsigned seed) {
  std::string text;
  for (size_t index = 0; index < 32; index++) text += std::to_string(numbers[index]) + ',';
  return seed + static_cast<unsigned>(text.size());
}

unsigned Sorting(unsigned seed) {
  std::vector<unsigned> copy = numbers;
  std::sort(copy.begin(), copy.end());
  return seed + copy[seed % 2];
}

unsigned Allocation(unsigned seed) {
  std::map<unsigned, unsigned> tree;
  for (size_t index = 0; index < 32; index++) tree[numbers[index]] = seed;
  return tree.begin()->second;
}

unsigned Lookups(unsigned seed) {
  static const auto table = [] {
    std::unordered_map<unsigned, unsigned> made;
    for (const unsigned number : numbers) made[number] = number % 7;
    return made;
  }();
  for (const unsigned number : numbers) seed += table.at(number);
  return seed;
}

unsigned Memory(unsigned seed) {
  static const std::vector<unsigned> next = Cycle(1 << 16);
  static unsigned at = 0;
  for (int step = 0; step < 128; step++) at = next[at];
  return seed + (at < next.size() ? 1 : 0);
}

#include "compiler/tests/library/harness.h"

#include <gtest/gtest.h>

#include <cstdio>
#include <cstdlib>
#include <sstream>

#include "compiler/frontend/frontend.h"
#include "sim/machine/atari.h"

namespace xcc::library_test {

size_t case_count(size_t usual) {
  const char* wanted = std::getenv("XCC_LIBRARY_CASES");
  return wanted != nullptr ? std::stoul(wanted) : usual;
}

Build build_proved(const std::string& name, const std::vector<std::string>& macros) {
  FrontendOptions options;
  for (const std::string& macro : macros) options.macros.push_back({macro});
  Build built = build(link_modules({compile_c("compiler/tests/library/" + name, options)}),
                      builtin_target("atari"), {.validation = Validation::on});
  EXPECT_TRUE(built.report.verdict == Verdict::proved && built.report.rolled_back.empty())
      << describe(built.report, name);
  return built;
}

std::vector<std::string> answers(const Build& built, const std::vector<std::string>& cases) {
  constexpr uint64_t kCyclesPerCase = 100'000'000;
  std::string text;
  for (const std::string& line : cases) text.append(line).push_back('\n');
  std::FILE* input = fmemopen(text.data(), text.size(), "r");
  const sim::Outcome outcome =
      sim::run_atari(built.image, {.max_cycles = kCyclesPerCase * cases.size(), .input = input});
  std::fclose(input);
  EXPECT_TRUE(outcome.end == sim::Outcome::End::exited && outcome.status == 0) << outcome.reason;

  std::vector<std::string> lines;
  std::istringstream output(outcome.output);
  for (std::string line; std::getline(output, line);) lines.push_back(line);
  EXPECT_EQ(lines.size(), cases.size());
  lines.resize(cases.size());
  return lines;
}

std::vector<uint64_t> numbers_in(const std::string& line) {
  std::vector<uint64_t> numbers;
  std::istringstream words(line);
  for (uint64_t number = 0; words >> std::hex >> number;) numbers.push_back(number);
  return numbers;
}

uint64_t random_pattern(std::mt19937_64& random) {
  const uint64_t bits = random(), first = random() % 64, second = random() % 64;
  const uint64_t patterns[] = {0,
                               UINT64_MAX << first,
                               UINT64_MAX >> first,
                               uint64_t{1} << first | uint64_t{1} << second,
                               bits >> first,
                               bits,
                               bits};
  return patterns[random() % std::size(patterns)];
}

uint64_t random_float_bits(std::mt19937_64& random, unsigned width, unsigned fraction_bits) {
  const uint64_t top = (uint64_t{1} << (width - 1 - fraction_bits)) - 1, any = random();
  const uint64_t exponents[] = {any % 3, top - any % 3, top / 2 + any % 8, top / 2 - 64 + any % 130,
                                any & top};
  const uint64_t exponent = exponents[random() % std::size(exponents)], sign = random() & 1;
  const uint64_t fraction = random_pattern(random) & ((uint64_t{1} << fraction_bits) - 1);
  return sign << (width - 1) | exponent << fraction_bits | fraction;
}

}  // namespace xcc::library_test

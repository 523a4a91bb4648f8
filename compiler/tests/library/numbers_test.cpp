// The library's arithmetic and its numbers in text, against the host's.
#include <fmt/core.h>
#include <gtest/gtest.h>

#include <array>
#include <cmath>
#include <cstring>

#include "compiler/tests/library/harness.h"

namespace xcc::library_test {
namespace {

template <class T>
uint64_t bits_of(T value) {
  uint64_t bits = 0;
  std::memcpy(&bits, &value, sizeof value);
  return bits;
}

template <class T>
T from_bits(uint64_t bits) {
  T value;
  std::memcpy(&value, &bits, sizeof value);
  return value;
}

// Compares the numbers of an answer one by one. Any NaN matches any other.
template <class... T>
bool matches(const std::string& answer, T... expected) {
  const std::vector<uint64_t> numbers = numbers_in(answer);
  auto next = numbers.begin();
  const auto is_same = []<class U>(uint64_t bits, U value) {
    return bits == bits_of(value) || (std::isnan(value) && std::isnan(from_bits<U>(bits)));
  };
  return numbers.size() == sizeof...(T) && (is_same(*next++, expected) && ...);
}

template <class Real, class OtherReal>
void check_arithmetic(const std::vector<std::string>& macros) {
  constexpr unsigned kWidth = 8 * sizeof(Real), kFraction = std::numeric_limits<Real>::digits - 1;
  std::mt19937_64 random(kWidth);
  std::vector<std::string> cases(case_count(1000));
  for (std::string& line : cases) {
    const uint64_t x = random_float_bits(random, kWidth, kFraction);
    const uint64_t near = x ^ (random() & 0xFF) >> random() % 9;
    const uint64_t y = random() % 8 == 0 ? near : random_float_bits(random, kWidth, kFraction);
    line = fmt::format("{1:0{0}x} {2:0{0}x} {3:016x}", kWidth / 4, x, y, random_pattern(random));
  }
  const std::vector<std::string> lines = answers(build_proved("arithmetic.c", macros), cases);
  for (size_t i = 0; i < cases.size(); ++i) {
    const std::vector<uint64_t> operands = numbers_in(cases[i]);
    const Real x = from_bits<Real>(operands[0]), y = from_bits<Real>(operands[1]);
    const uint64_t n = operands[2];
    const auto within = [x](Real low, Real high) { return x > low && x < high ? x : 0; };
    ASSERT_TRUE(matches(lines[i], x + y, x - y, x * y, x / y,
                        int{x < y} | (x == y) << 1 | (x > y) << 2, Real(int32_t(n)),
                        Real(uint32_t(n)), Real(int64_t(n)), Real(n), OtherReal(x),
                        int32_t(within(-0x1p31, 0x1p31)), uint32_t(within(-1, 0x1p32)),
                        int64_t(within(-0x1p63, 0x1p63)), uint64_t(within(-1, 0x1p64))))
        << cases[i] << " gave " << lines[i];
  }
}

TEST(Library, FloatArithmeticMatchesTheHost) {
  check_arithmetic<float, double>({"REAL=float", "OTHER_REAL=double"});
}
TEST(Library, DoubleArithmeticMatchesTheHost) {
  check_arithmetic<double, float>({"REAL=double", "OTHER_REAL=float"});
}

template <class T>
std::string host_print(const std::string& format, T value) {
  std::array<char, 2048> text{};
  std::snprintf(text.data(), text.size(), format.c_str(), value);
  return text.data();
}

std::string random_format(std::mt19937_64& random, char conversion) {
  std::string format = "%";
  for (const char flag : std::string_view("-+ #0")) {
    if (random() % 4 == 0) format += flag;
  }
  if (random() % 2 == 0) format += std::to_string(1 + random() % 30);
  if (random() % 4 != 0) format += fmt::format(".{}", random() % (random() % 2 == 0 ? 4 : 40));
  return format + (std::strchr("diouxX", conversion) != nullptr ? "ll" : "") + conversion;
}

TEST(Library, PrintfMatchesTheHost) {
  constexpr std::string_view kConversions = "aAeEfFgGfgdiouxX";
  std::mt19937_64 random(1);
  std::vector<std::string> cases, expected;
  while (cases.size() < case_count(150)) {
    const std::string format = random_format(random, kConversions[random() % kConversions.size()]);
    const bool is_integer = format.find('l') != std::string::npos;
    const double tie = static_cast<double>(random() % 16000) / 16;
    const uint64_t bits = is_integer          ? random_pattern(random)
                          : random() % 4 == 0 ? bits_of(tie)
                                              : random_float_bits(random, 64, 52);
    cases.push_back(fmt::format("{:016x} {}", bits, format));
    expected.push_back(is_integer ? host_print(format, bits)
                                  : host_print(format, from_bits<double>(bits)));
  }
  const std::vector<std::string> lines = answers(build_proved("print.c"), cases);
  for (size_t i = 0; i < cases.size(); ++i) ASSERT_EQ(lines[i], expected[i]) << cases[i];
}

// Often halfway between two doubles, or just beside that.
std::string random_numeral(std::mt19937_64& random) {
  const auto value = from_bits<double>(random_float_bits(random, 64, 52));
  const long double halfway = (static_cast<long double>(value) + std::nextafter(value, 0)) / 2;
  const std::string precision = std::to_string(random() % 25);
  const std::string numerals[] = {host_print("%." + precision + "g", value),
                                  host_print("%." + precision + "Le", halfway),
                                  host_print("%.780Lg", halfway),
                                  host_print("%La", halfway),
                                  host_print("%lld", random_pattern(random)),
                                  host_print("%#llx", random_pattern(random))};
  return numerals[random() % std::size(numerals)];
}

TEST(Library, StrtodAndStrtolMatchTheHost) {
  std::vector<std::string> cases{"-",
                                 " +.e1",
                                 ".5.",
                                 "-0",
                                 "1.e+",
                                 "0x",
                                 "0x.p1",
                                 "0X.8P-1x",
                                 "00.010e2",
                                 "1e99999",
                                 "1e-99999",
                                 "0e99999",
                                 "-iNfinit",
                                 "INFINITY",
                                 "in",
                                 "nan(a_1)",
                                 "nan(",
                                 "089",
                                 "9223372036854775808",
                                 "-9223372036854775809",
                                 "2.4703282292062328e-324",
                                 "16777217",
                                 "9007199254740993." + std::string(900, '0') + "1"};
  std::mt19937_64 random(2);
  while (cases.size() < case_count(50)) cases.push_back(random_numeral(random));
  const std::vector<std::string> lines = answers(build_proved("parse.c"), cases);
  for (size_t i = 0; i < cases.size(); ++i) {
    const char* text = cases[i].c_str();
    std::array<char*, 4> ends{};
    const double wide = std::strtod(text, &ends[0]);
    const float narrow = std::strtof(text, &ends[1]);
    const int64_t integer = std::strtoll(text, &ends[2], 0);
    const uint64_t natural = std::strtoull(text, &ends[3], 16);
    ASSERT_TRUE(matches(lines[i], wide, ends[0] - text, narrow, ends[1] - text, integer,
                        ends[2] - text, natural, ends[3] - text))
        << text << " gave " << lines[i];
  }
}

struct Function {
  std::string_view call;
  long double (*reference)(long double x, long double y);
  uint64_t allowed_ulps;
};

// The host's long double has more bits, where it can, than the result needs.
#define UNARY(name, ulps) \
  {#name "(x)", [](long double x, long double) { return std::name(x); }, ulps}
#define BINARY(name, ulps) \
  {#name "(x, y)", [](long double x, long double y) { return std::name(x, y); }, ulps}
#define EXACT(call)                                            \
  {#call,                                                      \
   [](long double wide_x, long double wide_y) -> long double { \
     [[maybe_unused]] double x = wide_x, y = wide_y;           \
     return call;                                              \
   },                                                          \
   0}

const std::vector<std::vector<Function>> kFunctionGroups = {
    {EXACT(sqrt(x)), EXACT(floor(x)), EXACT(ceil(x)), EXACT(round(x)), EXACT(rint(x)),
     EXACT(trunc(x)), EXACT(logb(x)), EXACT(fmod(x, y)), EXACT(remainder(x, y)),
     EXACT(nextafter(x, y)), EXACT(fdim(x, y)), EXACT(ldexp(x, -1030)), EXACT(modf(x, &y)),
     EXACT(sqrtf(x)), EXACT(nextafterf(x, y))},
    {UNARY(sin, 2), UNARY(cos, 2), UNARY(tan, 4), UNARY(asin, 3), UNARY(acos, 3), UNARY(atan, 2),
     BINARY(atan2, 2), BINARY(hypot, 2)},
    {UNARY(exp, 1), UNARY(exp2, 1), UNARY(expm1, 2), UNARY(log, 2), UNARY(log2, 1), UNARY(log10, 1),
     UNARY(log1p, 2), UNARY(cbrt, 1), BINARY(pow, 1)},
    {UNARY(sinh, 3), UNARY(cosh, 2), UNARY(tanh, 3), UNARY(asinh, 3), UNARY(acosh, 3),
     UNARY(atanh, 3)},
    {UNARY(erf, 2), UNARY(erfc, 8), EXACT(fma(x, y, x)), EXACT(fma(x, y, -x* y)),
     EXACT(fmaf(x, y, 1)), EXACT(nexttowardf(x, y))},
    {UNARY(tgamma, 4),
     {"lgamma(fabs(x))", [](long double x, long double) { return std::lgamma(std::fabs(x)); }, 4}},
};

double random_argument(std::mt19937_64& random) {
  const double edges[] = {0,  -0.0, 1,   -1,       0.5,       2.5, -3,
                          10, M_PI, 710, HUGE_VAL, -HUGE_VAL, NAN, 0x1.6ac5b262ca1ffp849};
  const double unit = std::ldexp(static_cast<double>(static_cast<int64_t>(random())), -63);
  const int scale = static_cast<int>(random() % 40);
  const double arguments[] = {edges[random() % std::size(edges)], unit,
                              std::ldexp(unit, scale / 2 - 8), 1 + std::ldexp(unit, -scale),
                              from_bits<double>(random_float_bits(random, 64, 52))};
  return arguments[random() % std::size(arguments)];
}

uint64_t ulps_between(double a, double b) {
  if (std::isnan(a) && std::isnan(b)) return 0;
  return std::max(bits_of(a), bits_of(b)) - std::min(bits_of(a), bits_of(b));
}

TEST(Library, MathIsWithinItsStatedError) {
  std::mt19937_64 random(3);
  for (const std::vector<Function>& group : kFunctionGroups) {
    std::string calls = "FUNCTIONS=";
    for (const Function& function : group) calls += fmt::format("CALL({}) ", function.call);
    std::vector<std::string> cases(case_count(20) * group.size());
    for (size_t i = 0; i < cases.size(); ++i) {
      const double x = random_argument(random), y = random_argument(random);
      cases[i] = fmt::format("{:02x} {:016x} {:016x}", i % group.size(), bits_of(x), bits_of(y));
    }
    const std::vector<std::string> lines = answers(build_proved("functions.c", {calls}), cases);
    for (size_t i = 0; i < cases.size(); ++i) {
      const Function& function = group[i % group.size()];
      const std::vector<uint64_t> numbers = numbers_in(cases[i] + " " + lines[i]);
      const auto x = from_bits<double>(numbers[1]), y = from_bits<double>(numbers[2]);
      EXPECT_LE(ulps_between(from_bits<double>(numbers.at(3)), function.reference(x, y)),
                function.allowed_ulps)
          << fmt::format("{} at {:a}, {:a}", function.call, x, y);
    }
  }
}

}  // namespace
}  // namespace xcc::library_test

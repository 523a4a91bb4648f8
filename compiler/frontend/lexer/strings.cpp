#include "compiler/frontend/lexer/strings.h"

#include <bit>
#include <charconv>

#include "semantics/domain/bits.h"

namespace xcc::c {
namespace {

unsigned unit_bits_of(std::string_view text) {
  if (text.starts_with('U')) return 32;
  return text.starts_with('L') || (text.starts_with('u') && !text.starts_with("u8")) ? 16 : 8;
}

// Appends the code units of one token to a literal.
class Decoder {
 public:
  Decoder(const Token& token, StringLiteral& literal, Diagnostics& diagnostics)
      : where_(token.location), literal_(literal), diagnostics_(diagnostics) {
    rest_ = token.text.substr(token.text.find(token.text.back()) + 1);
    rest_.remove_suffix(1);
  }

  void run() {
    while (!rest_.empty()) {
      const uint8_t byte = take();
      if (byte == '\\') {
        escape();
      } else if (literal_.unit_bits == 8) {
        literal_.units.push_back(byte);
      } else {
        add_code_point(finish_utf8(byte));
      }
    }
  }

 private:
  uint8_t take() {
    const uint8_t byte = rest_[0];
    rest_.remove_prefix(1);
    return byte;
  }

  uint32_t finish_utf8(uint8_t lead) {
    const int length = std::countl_one(lead);
    if (length < 2 || length > 4) return lead;
    uint32_t point = lead & (0x7F >> length);
    for (int i = 1; i < length && !rest_.empty() && (rest_[0] & 0xC0) == 0x80; ++i) {
      point = point << 6 | (take() & 0x3F);
    }
    return point;
  }

  void add_code_point(uint32_t point) {
    std::vector<uint32_t>& units = literal_.units;
    if (literal_.unit_bits == 8 && point >= 0x80) {
      const int more = point < 0x800 ? 1 : point < 0x10000 ? 2 : 3;
      units.push_back(((0xFF80 >> more) & 0xFF) | point >> (6 * more));
      for (int i = more - 1; i >= 0; --i) units.push_back(0x80 | ((point >> (6 * i)) & 0x3F));
    } else if (literal_.unit_bits == 16 && point >= 0x10000) {
      units.push_back(0xD800 + ((point - 0x10000) >> 10));
      units.push_back(0xDC00 + (point & 0x3FF));
    } else {
      units.push_back(point);
    }
  }

  uint32_t number(int radix, size_t fewest_digits, size_t most_digits, uint64_t largest) {
    const std::string_view digits = rest_.substr(0, most_digits);
    uint64_t value = 0;
    const auto [end, problem] = std::from_chars(digits.begin(), digits.end(), value, radix);
    const size_t length = end - digits.begin();
    if (length < fewest_digits) diagnostics_.fail(where_, "escape sequence lacks digits");
    if (problem != std::errc{} || value > largest) {
      diagnostics_.fail(where_, "escape sequence is out of range");
    }
    rest_.remove_prefix(length);
    return value;
  }

  void escape() {
    constexpr std::string_view kLetters = "abefnrtv\\'\"?", kMeanings = "\a\b\033\f\n\r\t\v\\'\"?";
    const uint64_t largest = low_mask(literal_.unit_bits);
    if (rest_[0] >= '0' && rest_[0] <= '7') {
      return literal_.units.push_back(number(8, 1, 3, largest));
    }
    const char letter = static_cast<char>(take());
    if (letter == 'x') return literal_.units.push_back(number(16, 1, rest_.size(), largest));
    if (letter == 'u' || letter == 'U') {
      const size_t length = letter == 'u' ? 4 : 8;
      return add_code_point(number(16, length, length, 0x10FFFF));
    }
    const size_t known = kLetters.find(letter);
    if (known != std::string_view::npos) return literal_.units.push_back(kMeanings[known]);
    diagnostics_.warning(Warning::unknown_escape, where_, "unknown escape sequence '\\{}'", letter);
    literal_.units.push_back(static_cast<uint8_t>(letter));
  }

  std::string_view rest_;
  Location where_;
  StringLiteral& literal_;
  Diagnostics& diagnostics_;
};

}  // namespace

StringLiteral read_string(std::span<const Token> pieces, Diagnostics& diagnostics) {
  StringLiteral literal;
  for (const Token& piece : pieces) {
    literal.unit_bits = std::max(literal.unit_bits, unit_bits_of(piece.text));
  }
  for (const Token& piece : pieces) Decoder(piece, literal, diagnostics).run();
  return literal;
}

CharacterConstant read_character(const Token& token, Diagnostics& diagnostics) {
  const StringLiteral literal = read_string({&token, 1}, diagnostics);
  if (literal.units.empty()) diagnostics.fail(token.location, "empty character constant");
  if (literal.units.size() > 1) {
    diagnostics.warning(Warning::multichar, token.location, "multi-character character constant");
  }
  uint64_t value = 0;
  for (const uint32_t unit : literal.units) value = value << literal.unit_bits | unit;
  return {literal.unit_bits, static_cast<uint32_t>(value)};
}

std::string quote(std::string_view text) {
  std::string quoted = "\"";
  for (const char c : text) {
    if (c == '"' || c == '\\') quoted += '\\';
    quoted += c;
  }
  return quoted + '"';
}

}  // namespace xcc::c

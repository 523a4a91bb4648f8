// Gathers the characters that a conversion can have, from its % to its letter. The library is
// compiled for just those. A format that is not a constant can have any.
#include "compiler/frontend/linking/formats.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <span>

namespace xcc::c {
namespace {

class Characters {
 public:
  void add(unsigned char character) {
    if (character < 128) words_[character / 64] |= uint64_t{1} << character % 64;
  }
  void add_all_but(std::string_view exceptions) {
    for (char character = 0; character < 127; ++character) {
      if (exceptions.find(character) == std::string_view::npos) add(character);
    }
  }
  void add_conversions(std::string_view format) {
    constexpr std::string_view kModifiers = "-+ #*.0123456789hljztL";
    bool is_inside = false;
    char previous = 0;
    for (const char character : format) {
      if (is_inside || character == '%') add(character);
      // The library knows all of %lc, %ls and %l[ as an S.
      if (is_inside && previous == 'l' &&
          (character == 'c' || character == 's' || character == '['))
        add('S');
      previous = character;
      is_inside =
          is_inside ? kModifiers.find(character) != std::string_view::npos : character == '%';
    }
  }
  void define(std::string_view family, std::vector<MacroOption>& macros) const {
    macros.push_back({fmt::format("__{}_MARKS={:#x}ULL", family, words_[0])});
    macros.push_back({fmt::format("__{}_LETTERS={:#x}ULL", family, words_[1])});
  }

 private:
  std::array<uint64_t, 2> words_{};
};

// Each also has a form that starts with a v.
struct Routine {
  std::string_view name;
  size_t format_position;
  size_t character_size = 1;
};
constexpr Routine kPrinters[] = {{"printf", 0},     {"fprintf", 1},    {"sprintf", 1},
                                 {"snprintf", 2},   {"wprintf", 0, 2}, {"fwprintf", 1, 2},
                                 {"swprintf", 2, 2}};
constexpr Routine kScanners[] = {{"scanf", 0},     {"fscanf", 1},     {"sscanf", 1},
                                 {"wscanf", 0, 2}, {"fwscanf", 1, 2}, {"swscanf", 1, 2}};

class Survey {
 public:
  Survey(const ir::Module& program, std::span<const Routine> family)
      : program_(program), family_(family) {}

  Characters run() && {
    for (const Symbol& symbol : program_.symbols) {
      for (const Relocation& relocation : symbol.relocations) {
        if (routine_at(relocation.target)) found_.add_all_but("");
      }
    }
    for (const auto& [id, fn] : program_.functions) {
      for (const ir::Inst& inst : fn.values) {
        if (const Routine* routine = routine_at(inst.symbol)) visit(fn, inst, *routine);
      }
    }
    return found_;
  }

 private:
  const Routine* routine_at(SymbolId id) const {
    if (!id || program_.symbols[id].is_defined) return nullptr;
    std::string_view name = program_.symbols[id].name;
    if (name.starts_with('v')) name.remove_prefix(1);
    const auto found = std::ranges::find(family_, name, &Routine::name);
    return found == family_.end() ? nullptr : &*found;
  }

  // Of wide text, only the low bytes count: the library fails on a format that has others.
  std::optional<std::string> constant_text(const ir::Inst& pointer, size_t step) const {
    if (pointer.op != ir::Op::address) return std::nullopt;
    const Symbol& object = program_.symbols[pointer.symbol];
    if (!object.is_defined || !object.is_constant || !object.relocations.empty()) return {};
    std::string text;
    for (size_t at = pointer.imm; at < object.data.size() && object.data[at] != 0; at += step) {
      text += static_cast<char>(object.data[at]);
    }
    return text;
  }

  // Variadic arguments lie in a local of the caller's, whose address comes last.
  bool may_pass_double(const ir::Inst& arguments) const {
    constexpr uint32_t kDoubleSize = 8;
    if (arguments.op == ir::Op::constant) return false;
    return arguments.op != ir::Op::address ||
           program_.symbols[arguments.symbol].size >= kDoubleSize;
  }

  void visit(const ir::Function& fn, const ir::Inst& use, const Routine& routine) {
    const bool is_call =
        use.op == ir::Op::call && use.operands.size() == routine.format_position + 2;
    if (!is_call) {
      found_.add_all_but("");
    } else if (const auto format = constant_text(fn[use.operands[routine.format_position]],
                                                 routine.character_size)) {
      found_.add_conversions(*format);
    } else {
      const bool has_floats =
          routine.name.ends_with("scanf") || may_pass_double(fn[use.operands.back()]);
      found_.add_all_but(has_floats ? "" : "aAeEfFgG");
    }
  }

  const ir::Module& program_;
  std::span<const Routine> family_;
  Characters found_;
};

}  // namespace

std::vector<MacroOption> describe_formats(const ir::Module& program) {
  std::vector<MacroOption> macros;
  Survey(program, kPrinters).run().define("PRINT", macros);
  Survey(program, kScanners).run().define("SCAN", macros);
  return macros;
}

}  // namespace xcc::c

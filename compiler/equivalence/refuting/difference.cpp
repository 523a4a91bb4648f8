#include "compiler/equivalence/refuting/difference.h"

#include <fmt/core.h>

#include <algorithm>

#include "compiler/equivalence/running/run.h"
#include "semantics/ir/meaning.h"

namespace xcc::equivalence {
namespace {

constexpr unsigned kPointerBits = ir::domain_width(ir::kPtr);

class Judge {
 public:
  Judge(const Rivals& rivals, const Layout& layout) : rivals_(rivals), layout_(layout) {}

  // What each side does at the first event that differs.
  std::optional<Both<std::string>> compare(const Trace& before, const Trace& after) const {
    for (size_t i = 0; i < std::min(before.events.size(), after.events.size()); ++i) {
      const Event &expected = before.events[i], &actual = after.events[i];
      if (!are_alike(expected, actual)) return {{describe(expected), describe(actual)}};
      if (auto difference = compare_memory(expected, actual)) return difference;
    }
    return std::nullopt;
  }

  std::string describe_inputs(const Trace& before, const Trace& after) const {
    constexpr size_t kMostLines = 24;
    std::string text;
    std::set<Input> seen;
    for (const Trace* trace : {&before, &after}) {
      for (const Reading& reading : trace->readings) {
        if (!seen.insert(reading.input).second || seen.size() > kMostLines) continue;
        const Bits value{reading.value, ir::domain_width(reading.type)};
        text += fmt::format("    {} = {}\n", describe(reading), describe(value));
      }
    }
    if (seen.size() > kMostLines)
      text += fmt::format("    and {} more\n", seen.size() - kMostLines);
    return text.empty() ? "" : "  on these inputs:\n" + text;
  }

 private:
  static SymbolId object_of(Bits value) {
    if (value.width != kPointerBits && value.width != ir::kCellBits) return {};
    return Layout::object_of(value.value >> (value.width - ir::kTagBits));
  }

  // Objects that each side has for itself lie apart in a run, but need not in a program.
  bool may_be_one(SymbolId a, SymbolId b) const {
    if (!a || !b || a == b) return false;
    const Symbol &first = rivals_.symbol(a), &second = rivals_.symbol(b);
    if (first.kind != second.kind || !first.is_defined || !second.is_defined) return false;
    if (first.kind == Symbol::Kind::local) return true;
    return !rivals_.is_shared(a) && !rivals_.is_shared(b) &&
           (!first.is_constant || first.data == second.data);
  }

  bool are_alike(Bits a, Bits b) const {
    const unsigned width = object_of(a) || object_of(b) ? a.width - ir::kTagBits : a.width;
    return a.width == b.width &&
           (((a.value ^ b.value) & low_mask(width)) == 0 || may_be_one(object_of(a), object_of(b)));
  }

  bool are_alike(const Event& a, const Event& b) const {
    return a.kind == b.kind &&
           (a.subject == b.subject ||
            may_be_one(layout_.object_at(a.subject), layout_.object_at(b.subject))) &&
           std::ranges::equal(a.values, b.values, [&](Bits x, Bits y) { return are_alike(x, y); });
  }

  static Bits cell_in(const Event& event, const Event& other, uint16_t address) {
    const auto own = event.memory.find(address);
    return {own != event.memory.end() ? own->second.now : other.memory.at(address).was,
            ir::kCellBits};
  }

  std::optional<Both<std::string>> compare_memory(const Event& before, const Event& after) const {
    for (const Event* event : {&before, &after}) {
      for (const auto& [address, change] : event->memory) {
        const bool is_comparable =
            layout_.role(layout_.object_at(address)) != Layout::Role::local ||
            (before.memory.contains(address) && after.memory.contains(address));
        if (is_comparable &&
            !are_alike(cell_in(before, after, address), cell_in(after, before, address)))
          return {{describe(before, after, address), describe(after, before, address)}};
      }
    }
    return std::nullopt;
  }

  std::string place(SourceLine line) const {
    const auto& files = rivals_.module.files;
    if (line.line == 0 || line.file >= files.size()) return "";
    return fmt::format("{}:{}: ", files[line.file], line.line);
  }

  std::string name_at(uint16_t address) const {
    const SymbolId object = layout_.object_at(address);
    if (!object) return fmt::format("${:04X}", address);
    const std::string name(short_name(rivals_.symbol(object)));
    const unsigned offset = address - layout_.base(object);
    return offset == 0 ? name : fmt::format("{}+{}", name, offset);
  }

  std::string describe(Bits value) const {
    if (value.width == kPointerBits) {
      const SymbolId object = layout_.object_at(value.value);
      if (object && rivals_.symbol(object).name.starts_with("const.string")) {
        const std::vector<uint8_t>& data = rivals_.symbol(object).data;
        const size_t start =
            std::min<size_t>(value.value % 0x10000 - layout_.base(object), data.size());
        return fmt::format("{:?}", std::string(data.begin() + start, data.end()));
      }
      return fmt::format("{}{}", layout_.object_at(value.value) ? "&" : "", name_at(value.value));
    }
    if (value.width == ir::kCellBits) value = Integers::constant(8, value.value);
    const int64_t as_negative = as_signed(value.value, value.width);
    return value.width > 1 && as_negative < 0 ? fmt::format("{} (or {})", value.value, as_negative)
                                              : std::to_string(value.value);
  }

  std::string parameter_name(uint32_t position) const {
    const ir::Function& fn = rivals_.versions[kBefore];
    for (const ir::ValueId id : fn[ir::kEntry].insts) {
      const auto home = slot_of(rivals_.module.symbols, fn, fn[id]);
      if (home && fn[id].operands[0] == fn[ir::kEntry].parameters[position] &&
          rivals_.symbol(home->object).kind == Symbol::Kind::local)
        return std::string(short_name(rivals_.symbol(home->object)));
    }
    return fmt::format("argument {}", position + 1);
  }

  std::string describe(const Reading& reading) const {
    const auto [kind, number] = reading.input;
    const std::string subject = name_at(reading.subject);
    if (kind == Input::Kind::argument) return parameter_name(number);
    if (kind != Input::Kind::memory) {
      return fmt::format("{} {} (event {})",
                         kind == Input::Kind::result ? "the result of" : "the read of", subject,
                         number + 1);
    }
    const unsigned calls = number >> ir::kAddressBits;
    const SymbolId object = layout_.object_at(reading.subject);
    const bool is_whole = object && layout_.size(object) == reading.type.bytes();
    return fmt::format("{}{}{}", is_whole ? "" : fmt::format("the {} bits at ", reading.type.width),
                       subject, calls == 0 ? "" : fmt::format(" after call {}", calls));
  }

  std::string action(const Event& event) const {
    std::string values;
    for (const Bits value : event.values) values += (values.empty() ? "" : ", ") + describe(value);
    switch (event.kind) {
      case Event::Kind::read:
        return fmt::format("reads {}", name_at(event.subject));
      case Event::Kind::write:
        return fmt::format("writes {} to {}", values, name_at(event.subject));
      case Event::Kind::call:
        return fmt::format("calls {}({})", name_at(event.subject), values);
      case Event::Kind::assembly:
        return fmt::format("runs asm block {}({})", event.subject + 1, values);
      case Event::Kind::return_:
        return values.empty() ? "returns" : fmt::format("returns {}", values);
      default:
        return fmt::format("has undefined behaviour: {}", event.fault);
    }
  }

  std::string describe(const Event& event) const { return place(event.line) + action(event); }

  // A scalar is shown whole if each of its bytes is known.
  std::string describe(const Event& event, const Event& other, uint16_t address) const {
    const auto store = event.memory.find(address);
    const SourceLine line = store != event.memory.end() ? store->second.line : event.line;
    const SymbolId object = layout_.object_at(address);
    bool is_whole = object && layout_.size(object) <= 4;
    Bits whole;
    for (unsigned byte = 0; is_whole && byte < layout_.size(object); ++byte) {
      const uint16_t at = layout_.base(object) + byte;
      is_whole = event.memory.contains(at) || other.memory.contains(at);
      if (is_whole) whole = Integers::concat(whole, {cell_in(event, other, at).value & 0xFF, 8});
    }
    return fmt::format("{}{}{} is {} when it {}", place(line), is_whole ? "" : "the byte at ",
                       name_at(is_whole ? layout_.base(object) : address),
                       describe(is_whole ? whole : cell_in(event, other, address)), action(event));
  }

  const Rivals& rivals_;
  const Layout& layout_;
};

}  // namespace

std::optional<std::string> find_difference(const Rivals& rivals, Inputs& inputs, size_t& work) {
  const Layout layout(rivals);
  const Judge judge(rivals, layout);
  const auto trace_of = [&](size_t side, uint8_t uninitialised) {
    Trace trace = run(rivals, layout, inputs, {side, uninitialised});
    work += trace.steps;
    return trace;
  };
  const Trace before = trace_of(kBefore, kUninitialised[kBefore]);
  if (!before.is_defined()) return std::nullopt;
  const Trace after = trace_of(kAfter, kUninitialised[kAfter]);
  const auto difference = judge.compare(before, after);
  if (!difference) return std::nullopt;
  // The second version may stand for any contents of the first one's uninitialised memory.
  for (const uint8_t uninitialised : {0xFF, 0x5A}) {
    const Trace again = trace_of(kBefore, uninitialised);
    if (!again.is_defined() || judge.compare(before, again)) return std::nullopt;
  }
  return fmt::format("{}  before: {}\n  after:  {}\n", judge.describe_inputs(before, after),
                     (*difference)[kBefore], (*difference)[kAfter]);
}

}  // namespace xcc::equivalence

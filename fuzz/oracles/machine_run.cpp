#include "fuzz/oracles/machine_run.h"

#include <fmt/core.h>

#include <algorithm>

#include "fuzz/support/words.h"

namespace xcc::fuzz {
namespace {

using Content = ir::VolatileAccess::Content;

// Relates the source's objects to the addresses of one build.
class Layout {
 public:
  Layout(const SymbolTable& symbols, const Image& image)
      : symbols_(symbols), image_(image), starts_(symbols.size()) {
    for (const Placement& placement : image.placements) {
      if (starts_.contains(placement.symbol)) starts_[placement.symbol] = placement.address;
    }
  }

  bool matches(const ir::VolatileAccess& expected, sim::Access actual) const {
    if (expected.is_write != actual.is_write || !may_be_at(expected.place, actual.address))
      return false;
    if (expected.content == Content::data) return expected.value == actual.value;
    if (expected.content == Content::unspecified || is_local(expected.points_to)) return true;
    const std::optional<uint16_t> target = address_of(expected.points_to);
    const auto part =
        expected.content == Content::pointer_low ? cpu::Native::low : cpu::Native::high;
    return target && part(*target) == actual.value;
  }

  std::string describe(const ir::VolatileAccess& access) const {
    std::string value = fmt::format("${:02X}", access.value);
    if (access.content == Content::unspecified) value = "any value";
    if (access.content == Content::pointer_low) value = "<" + describe(access.points_to);
    if (access.content == Content::pointer_high) value = ">" + describe(access.points_to);
    return describe(access.is_write, value, describe(access.place));
  }

  std::string describe(sim::Access access) const {
    const Placement* holder = holder_of(access.address);
    const std::string place =
        holder != nullptr ? fmt::format("{}+{}", holder->name, access.address - holder->address)
                          : fmt::format("${:04X}", access.address);
    return describe(access.is_write, fmt::format("${:02X}", access.value), place);
  }

  // What an object of several bytes holds may be an address, which differs between builds.
  ir::VolatileAccess generalise(sim::Access access) const {
    ir::VolatileAccess general{{.offset = access.address}, access.is_write, access.value};
    const Placement* holder = holder_of(access.address);
    if (holder == nullptr || !symbols_.contains(holder->symbol)) return general;
    general.place = {holder->symbol, static_cast<uint16_t>(access.address - holder->address)};
    if (holder->size > 1 || is_local(general.place)) general.content = Content::unspecified;
    return general;
  }

 private:
  static std::string describe(bool is_write, const std::string& value, const std::string& place) {
    return fmt::format("a {} of {} at {}", is_write ? "write" : "read", value, place);
  }

  std::string describe(ir::Location place) const {
    return place.object ? fmt::format("{}+{}", symbols_[place.object].name, place.offset)
                        : fmt::format("${:04X}", place.offset);
  }

  bool is_local(ir::Location place) const {
    return place.object && symbols_[place.object].kind == Symbol::Kind::local;
  }

  std::optional<uint16_t> address_of(ir::Location place) const {
    if (!place.object) return place.offset;
    if (!starts_[place.object]) return std::nullopt;
    return *starts_[place.object] + place.offset;
  }

  const Placement* holder_of(uint16_t address) const {
    const auto found = std::ranges::find_if(image_.placements, [&](const Placement& placement) {
      return address >= placement.address && address < placement.address + placement.size;
    });
    return found == image_.placements.end() ? nullptr : &*found;
  }

  // Inlining copies a local and recursion stacks it, so it can be anywhere but in a source global.
  bool may_be_at(ir::Location place, uint16_t address) const {
    if (address_of(place) == address) return true;
    if (!is_local(place)) return false;
    const Placement* holder = holder_of(address);
    return holder == nullptr || holder->kind == Symbol::Kind::local ||
           !symbols_.contains(holder->symbol);
  }

  const SymbolTable& symbols_;
  const Image& image_;
  IdVector<SymbolId, std::optional<uint16_t>> starts_;
};

// The Atari prints its own end of line as a newline, which the interpreter does not know.
char as_printed(char byte) { return byte == '\x9B' ? '\n' : byte; }

}  // namespace

std::string describe_outputs(std::string_view expected, std::string_view actual) {
  constexpr size_t kContext = 24;
  const size_t same = std::ranges::mismatch(expected, actual).in1 - expected.begin();
  const size_t from = same - std::min(same, kContext);
  return fmt::format("the output{} should be {}, but is {}",
                     from == 0 ? "" : fmt::format(" from byte {}", from),
                     quoted_bytes(expected.substr(from, 2 * kContext)),
                     quoted_bytes(actual.substr(from, 2 * kContext)));
}

std::string describe_statuses(unsigned expected, unsigned actual) {
  return fmt::format("the status should be {}, but is {}", expected, actual);
}

// The stack is at its deepest before an instruction that takes from it, or that ends the program.
// Data that looks like one does no harm.
static std::vector<uint16_t> instructions_to_watch(const Image& image) {
  using enum cpu::Op;
  std::vector<uint16_t> addresses = image.volatile_instructions;
  for (const Segment& segment : image.segments) {
    for (size_t offset = 0; offset < segment.bytes.size(); ++offset) {
      const cpu::Opcode opcode = cpu::opcodes()[segment.bytes[offset]];
      const cpu::Op op = opcode.op;
      if (op == rts || op == rti || op == pla || op == plp || op == txs ||
          opcode.mode == cpu::Mode::indirect)
        addresses.push_back(segment.address + offset);
    }
  }
  return addresses;
}

MachineRun run_on_machine(const Image& image, uint64_t max_cycles) {
  VolatileRecorder recorder(image);
  sim::Outcome outcome =
      sim::Atari(image, {max_cycles}).run(recorder, instructions_to_watch(image));
  return {std::move(outcome), std::move(recorder.trace),
          static_cast<unsigned>(recorder.deepest_stack)};
}

ir::Execution generalise(const MachineRun& run, const SymbolTable& symbols, const Image& image) {
  const Layout layout(symbols, image);
  ir::Execution execution{.status = run.outcome.status, .output = run.outcome.output};
  for (const sim::Access access : run.trace) execution.trace.push_back(layout.generalise(access));
  return execution;
}

std::optional<std::string> find_difference(const ir::Execution& expected,
                                           const SymbolTable& symbols, const MachineRun& actual,
                                           const Image& image) {
  const sim::Outcome& outcome = actual.outcome;
  const bool has_exited = outcome.end == sim::Outcome::End::exited;
  const Layout layout(symbols, image);
  const auto [wanted, seen] =
      std::ranges::mismatch(expected.trace, actual.trace,
                            [&](const auto& a, const auto& b) { return layout.matches(a, b); });
  if (!has_exited && seen == actual.trace.end()) return outcome.reason;
  if (wanted != expected.trace.end() || seen != actual.trace.end()) {
    return fmt::format("volatile access {} should be {}, but is {}",
                       wanted - expected.trace.begin() + 1,
                       wanted == expected.trace.end() ? "absent" : layout.describe(*wanted),
                       seen == actual.trace.end() ? "absent" : layout.describe(*seen));
  }
  if (!std::ranges::equal(outcome.output, expected.output, {}, as_printed, as_printed))
    return describe_outputs(expected.output, outcome.output);
  if (outcome.status != expected.status) return describe_statuses(expected.status, outcome.status);
  if (image.stack_bytes && actual.deepest_stack > *image.stack_bytes) {
    return fmt::format("it uses {} bytes of the hardware stack, but the bound is {}",
                       actual.deepest_stack, *image.stack_bytes);
  }
  return std::nullopt;
}

}  // namespace xcc::fuzz

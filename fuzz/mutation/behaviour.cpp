#include "fuzz/mutation/behaviour.h"

#include <fmt/core.h>

#include <algorithm>

#include "fuzz/oracles/machine_run.h"

namespace xcc::fuzz {
namespace {

using End = ir::Execution::End;
using Input = Behaviour::Input;

// Long programs get fewer inputs: no more are tried once their steps add up to kEnoughSteps.
constexpr size_t kMostInputs = 16;
constexpr uint64_t kEnoughSteps = 300'000, kMostSteps = 3'000'000, kMostCycles = 100'000'000;

// A run that is longer than this, where another took `usual`, is taken to hang.
uint64_t patience(uint64_t usual) { return 4 * usual + 10'000; }

Behaviour::Flip pick_flip(const SymbolTable& symbols, Dice& dice) {
  const Symbol& symbol = dice.pick(symbols, [](const Symbol& any) {
    return any.kind == Symbol::Kind::global && any.is_defined && !any.is_constant &&
           any.relocations.empty();
  });
  const auto offset = static_cast<uint16_t>(dice.below(symbol.size));
  return {{SymbolId(&symbol - symbols.data()), offset}, static_cast<uint8_t>(1 + dice.below(255))};
}

Input pick_input(const SymbolTable& symbols, const ir::Execution& plain, Dice& dice) {
  Input input{.surroundings = {.unset_byte = static_cast<uint8_t>(dice.below(256))}};
  const auto is_data_read = [](const ir::VolatileAccess& any) {
    return !any.is_write && any.content == ir::VolatileAccess::Content::data;
  };
  // Past an asm block nothing could tell us whether the program is still defined.
  if (plain.end == End::opaque) return input;
  try {
    if (!dice.one_in(4) && std::ranges::any_of(plain.trace, is_data_read)) {
      input.surroundings.disturbed_access =
          &dice.pick(plain.trace, is_data_read) - plain.trace.data();
      input.surroundings.disturbance = 1 + dice.below(255);
    }
    for (size_t left = dice.below(6); left > 0; --left)
      input.flips.push_back(pick_flip(symbols, dice));
  } catch (const NoChoice&) {
    input.flips.clear();
  }
  return input;
}

ir::Execution run(ir::Module module, const Input& input, uint64_t most_steps) {
  for (const auto& [place, mask] : input.flips) {
    Symbol& symbol = module.symbols[place.object];
    symbol.data.resize(symbol.size);
    if (place.offset < symbol.size) symbol.data[place.offset] ^= mask;
  }
  return ir::interpret(module, most_steps, input.surroundings);
}

std::optional<uint16_t> address_of(const Image& image, SymbolId symbol) {
  const auto found = std::ranges::find(image.placements, symbol, &Placement::symbol);
  return found != image.placements.end() ? std::optional(found->address) : std::nullopt;
}

// Gives a run on the simulator the input that the interpreter had.
class Meddler : public VolatileRecorder {
 public:
  Meddler(const Executable& file, const Input& input)
      : VolatileRecorder(file.image),
        image_(file.image),
        input_(input),
        entry_(address_of(file.image, file.entry)) {}

  void before_instruction(sim::Machine& machine) {
    if (entry_ == machine.cpu.pc) flip_globals(machine);
    const size_t next = trace.size();
    VolatileRecorder::before_instruction(machine);
    if (trace.size() > next && next == input_.surroundings.disturbed_access)
      machine.memory[next_read(machine)] ^= input_.surroundings.disturbance;
  }

 private:
  void flip_globals(sim::Machine& machine) {
    entry_.reset();
    for (const auto& [place, mask] : input_.flips) {
      if (const auto start = address_of(image_, place.object))
        machine.memory[static_cast<uint16_t>(*start + place.offset)] ^= mask;
    }
  }

  static uint16_t next_read(sim::Machine copy) {
    uint16_t address = 0;
    sim::RamBus bus(copy, [&](sim::Access access) { address = access.address; });
    cpu::Processor(copy.cpu, bus).step();
    return address;
  }

  const Image& image_;
  const Input& input_;
  std::optional<uint16_t> entry_;
};

MachineRun run(const Executable& file, const Input& input, uint64_t most_cycles) {
  const auto unset = [&](uint16_t first, uint16_t end) {
    return Segment{first, std::vector<uint8_t>(end - first, input.surroundings.unset_byte)};
  };
  // All of the RAM but the system's part of page zero, and pages two and three.
  Image image{.segments = {unset(0x0080, 0x0200), unset(0x0400, 0xD000)},
              .start = file.image.start};
  std::ranges::copy(file.image.segments, std::back_inserter(image.segments));
  Meddler meddler(file, input);
  sim::Outcome outcome = sim::Atari(image, {most_cycles}).run(meddler);
  return {std::move(outcome), std::move(meddler.trace)};
}

// The interpreter cannot go through assembly, so there a right run of the file is the standard.
ir::Execution as_execution(const MachineRun& run) {
  ir::Execution execution{.status = run.outcome.status, .output = run.outcome.output};
  for (const sim::Access& access : run.trace)
    execution.trace.push_back({{.offset = access.address}, access.is_write, access.value});
  return execution;
}

}  // namespace

template <class Keep>
void Behaviour::choose_cases(const ir::Module& source, Dice& dice, Keep keep) {
  const ir::Execution plain = ir::interpret(source, kMostSteps);
  uint64_t steps = 0;
  for (size_t tried = 0; tried < kMostInputs && (tried < 2 || steps < kEnoughSteps); ++tried) {
    Case next{.input = tried == 0 ? Input{} : pick_input(symbols_, plain, dice)};
    next.expected =
        tried == 0 ? plain : run(source, next.input, std::min(patience(plain.steps), kMostSteps));
    const ir::Execution& expected = next.expected;
    steps += expected.steps;
    const bool is_defined = !expected.used_uninitialised &&
                            (expected.end == End::exited || expected.end == End::opaque);
    if (is_defined && keep(next)) cases_.push_back(std::move(next));
  }
}

Behaviour::Behaviour(const ir::Module& source, const ir::Module& right, Dice& dice)
    : symbols_(source.symbols) {
  choose_cases(source, dice, [&](const Case& next) { return !find_difference(next, right); });
}

Behaviour::Behaviour(const ir::Module& source, const Executable& right, Dice& dice)
    : symbols_(source.symbols) {
  choose_cases(source, dice, [&](Case& next) {
    const MachineRun actual = run(right, next.input, kMostCycles);
    next.most_cycles = patience(actual.outcome.total_cycles);
    if (next.expected.end == End::opaque) {
      next.expected = as_execution(actual);
      next.expected.end = End::opaque;
      return actual.outcome.end == sim::Outcome::End::exited;
    }
    return !fuzz::find_difference(next.expected, symbols_, actual, right.image);
  });
}

static std::optional<std::string> differ_at_end(const ir::Execution& expected,
                                                const ir::Execution& actual) {
  if (expected.trace.size() != actual.trace.size())
    return fmt::format("{} volatile accesses became {}", expected.trace.size(),
                       actual.trace.size());
  if (expected.output != actual.output) return "the output differs";
  if (expected.status != actual.status) return "the status differs";
  return std::nullopt;
}

std::optional<std::string> Behaviour::find_difference(const Case& known,
                                                      const ir::Module& module) const {
  using Content = ir::VolatileAccess::Content;
  const ir::Execution& expected = known.expected;
  const ir::Execution actual = run(module, known.input, patience(expected.steps) * 8);
  if (actual.end != expected.end) return "it ends otherwise: " + actual.reason;
  // Inlining makes new locals, so any local may stand for another.
  const auto is_same = [&](ir::Location a, ir::Location b) {
    return a == b || (a.object && b.object && a.offset == b.offset &&
                      symbols_[a.object].kind == Symbol::Kind::local &&
                      module.symbols[b.object].kind == Symbol::Kind::local);
  };
  for (size_t i = 0; i < std::min(expected.trace.size(), actual.trace.size()); ++i) {
    const ir::VolatileAccess &wanted = expected.trace[i], &seen = actual.trace[i];
    const bool has_same_value =
        wanted.content == Content::data
            ? wanted.value == seen.value
            : wanted.content != seen.content || is_same(wanted.points_to, seen.points_to);
    if (wanted.is_write != seen.is_write || !is_same(wanted.place, seen.place) || !has_same_value)
      return fmt::format("volatile access {} differs", i + 1);
  }
  return differ_at_end(expected, actual);
}

std::optional<std::string> Behaviour::find_difference(const Case& known,
                                                      const Executable& file) const {
  const MachineRun actual = run(file, known.input, known.most_cycles);
  if (known.expected.end != End::opaque)
    return fuzz::find_difference(known.expected, symbols_, actual, file.image);
  if (actual.outcome.end != sim::Outcome::End::exited) return actual.outcome.reason;
  return differ_at_end(known.expected, as_execution(actual));
}

}  // namespace xcc::fuzz

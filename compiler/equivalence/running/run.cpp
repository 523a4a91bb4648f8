#include "compiler/equivalence/running/run.h"

#include <algorithm>

#include "semantics/ir/meaning.h"

namespace xcc::equivalence {
namespace {

using namespace ir;
using Role = Layout::Role;
using Values = IdVector<ValueId, Bits>;

constexpr size_t kMostSteps = 600'000, kDeepestCall = 100;

// A run that may be endless is cut short, but one through long code must get to its end.
size_t most_events(const Rivals& rivals) {
  constexpr size_t kLeast = 300, kMost = 20'000;
  return std::clamp(rivals.versions[kBefore].values.size(), kLeast, kMost);
}

struct Stopped {
  Trace::End end;
};

uint64_t mix(uint64_t a, uint64_t b) {
  const uint64_t product = (a * 0x9E3779B97F4A7C15 + b) * 0xD6E8FEB86659FD93;
  return (product ^ product >> 32) * 0xBF58476D1CE4E5B9;
}

class Machine {
 public:
  Machine(const Rivals& rivals, const Layout& layout, Inputs& inputs, const RunOptions& options)
      : rivals_(rivals), layout_(layout), inputs_(inputs), options_(options) {}

  Trace run() && {
    const Function& fn = rivals_.versions[options_.side];
    std::vector<Bits> arguments;
    for (const ValueId parameter : fn[kEntry].parameters) {
      const auto position = static_cast<uint32_t>(arguments.size());
      arguments.push_back(take({Input::Kind::argument, position}, fn[parameter].type));
    }
    try {
      const Bits result = execute(fn, arguments);
      add_event(Event::Kind::return_, 0,
                result.width != 0 ? std::vector{result} : std::vector<Bits>{});
    } catch (const Stopped& stop) {
      trace_.end = stop.end;
    }
    return std::move(trace_);
  }

 private:
  [[noreturn]] static void give_up() { throw Stopped{Trace::End::unknown}; }

  [[noreturn]] void fail(std::string_view fault) {
    trace_.events.push_back({.kind = Event::Kind::undefined, .line = line_, .fault = fault});
    throw Stopped{Trace::End::finished};
  }

  Bits take(Input input, Type type, uint16_t subject = 0) {
    trace_.readings.push_back({input, type, inputs_.get(input, type), subject});
    return {trace_.readings.back().value, domain_width(type)};
  }

  Bits pointer_to(SymbolId object) const {
    return {layout_.base(object) | Layout::tag_of(object) << kAddressBits, domain_width(kPtr)};
  }

  bool is_open(SymbolId object) const {
    return layout_.role(object) == Role::open || passed_.contains(object);
  }

  void add_event(Event::Kind kind, uint64_t subject, std::vector<Bits> values) {
    if (trace_.events.size() == most_events(rivals_)) throw Stopped{Trace::End::many_events};
    trace_.events.push_back({kind, subject, std::move(values), line_});
    if (kind < Event::Kind::call) return;
    for (const auto& [address, change] : memory_) {
      const SymbolId object = layout_.object_at(address);
      if (kind == Event::Kind::return_ ? layout_.role(object) <= Role::state : is_open(object))
        trace_.events.back().memory[address] = change;
    }
  }

  uint32_t last_event() const { return trace_.events.size() - 1; }

  // None if the byte starts with known contents.
  std::optional<Input> input_at(uint16_t address) const {
    const SymbolId object = layout_.object_at(address);
    const bool may_have_changed = is_open(object);
    if (!may_have_changed && layout_.role(object) != Role::state) return std::nullopt;
    return Input{Input::Kind::memory, (may_have_changed ? calls_ << kAddressBits : 0) | address};
  }

  uint64_t cell_at(uint16_t address) {
    if (const auto set = memory_.find(address); set != memory_.end()) return set->second.now;
    if (const auto input = input_at(address)) return inputs_.get(*input, kI8);
    const SymbolId object = layout_.object_at(address);
    return layout_.role(object) == Role::local
               ? options_.uninitialised
               : layout_.initial_cell(object, address - layout_.base(object));
  }

  uint16_t reach(Bits pointer, unsigned size, bool is_write) {
    const auto address = static_cast<uint16_t>(pointer.value);
    const SymbolId object = Layout::object_of(meaning_.tag_of(pointer).value);
    if (object) {
      const unsigned offset = static_cast<uint16_t>(address - layout_.base(object));
      if (offset + size > layout_.size(object)) fail("an access outside its object");
      if (is_write && rivals_.symbol(object).is_constant) fail("a write to a constant");
      return address;
    }
    if (address == 0 || address + size > 0xFFFF) give_up();
    for (unsigned byte = 0; byte < size; ++byte) {
      if (!is_open(layout_.object_at(address + byte))) give_up();
    }
    return address;
  }

  Bits load(uint16_t address, Type type, bool is_volatile) {
    const auto input = is_volatile || memory_.contains(address) ? std::nullopt : input_at(address);
    if (input) take(*input, type, address);
    std::array<Bits, 8> cells;
    for (unsigned byte = 0; byte < type.bytes(); ++byte, ++address) {
      if (is_volatile) add_event(Event::Kind::read, address, {});
      cells[byte] = {is_volatile
                         ? take({Input::Kind::volatile_read, last_event()}, kI8, address).value
                         : cell_at(address),
                     kCellBits};
    }
    return meaning_.from_cells(type, {cells.data(), type.bytes()});
  }

  void store(uint16_t address, Type type, Bits value, bool is_volatile) {
    const SymbolId object = layout_.object_at(address);
    const bool is_array =
        !object || (rivals_.is_shared(object) && layout_.size(object) > kLargestScalar);
    for (unsigned byte = 0; byte < type.bytes(); ++byte, ++address) {
      const uint64_t old = cell_at(address), cell = meaning_.cell_of(type, value, byte).value;
      Change& change = memory_.try_emplace(address, Change{old}).first->second;
      change = {change.was, cell, line_};
      if (is_array) arrays_ += mix(address, cell & 0xFF) - mix(address, old & 0xFF);
      if (is_volatile) add_event(Event::Kind::write, address, {{cell, kCellBits}});
    }
  }

  Bits call_outside(Event::Kind kind, uint64_t subject, const std::vector<Bits>& arguments,
                    Type result) {
    for (const Bits argument : arguments) {
      const SymbolId object = argument.width == domain_width(kPtr)
                                  ? Layout::object_of(meaning_.tag_of(argument).value)
                                  : SymbolId{};
      if (object && layout_.role(object) != Role::fixed && !rivals_.symbol(object).is_constant)
        passed_.insert(object);
    }
    add_event(kind, subject, arguments);
    std::erase_if(memory_,
                  [&](const auto& byte) { return is_open(layout_.object_at(byte.first)); });
    ++calls_;
    return result == kVoid ? Bits{} : take({Input::Kind::result, last_event()}, result, subject);
  }

  Bits call(uint16_t address, const std::vector<Bits>& arguments, Type result) {
    const SymbolId callee = layout_.object_at(address);
    const auto& bodies = rivals_.units->bodies[options_.side];
    const auto body = bodies.find(callee);
    if (options_.watch || body == bodies.end())
      return call_outside(Event::Kind::call, address, arguments, result);
    const Function& version = rivals_.versions[options_.side];
    const Function& fn = callee == version.symbol ? version : body->second;
    const auto width_of = [&](ValueId id) { return domain_width(fn[id].type); };
    if (fn.result != result ||
        !std::ranges::equal(arguments, fn[kEntry].parameters, {}, &Bits::width, width_of))
      give_up();
    return call_inside(fn, arguments);
  }

  // Every run of a function has its locals at the same addresses, so the outer run's are put aside.
  Bits call_inside(const Function& fn, const std::vector<Bits>& arguments) {
    const auto is_exposed = [&](SymbolId local) { return rivals_.symbol(local).is_exposed; };
    if (active_.size() == kDeepestCall ||
        (std::ranges::count(active_, fn.symbol) != 0 && std::ranges::any_of(fn.locals, is_exposed)))
      give_up();
    const auto take_locals = [&] {
      std::map<uint16_t, Change> taken;
      for (const SymbolId local : fn.locals) move_object(local, taken);
      return taken;
    };
    auto outer = take_locals();
    const Bits result = execute(fn, arguments);
    take_locals();
    memory_.merge(outer);
    return result;
  }

  void move_object(SymbolId object, std::map<uint16_t, Change>& to) {
    for (unsigned byte = 0; byte < layout_.size(object); ++byte)
      to.insert(memory_.extract(layout_.base(object) + byte));
  }

  Bits evaluate(const Inst& inst, std::span<const Bits> in) const {
    return meaning_.evaluate(inst, in, [&](SymbolId object) { return pointer_to(object); });
  }

  Bits step(const Function& fn, const Inst& inst, const std::vector<Bits>& in) {
    line_ = inst.line;
    if (is_access(inst.op)) {
      const Type type = fn.access_type(inst);
      const bool is_store = inst.op == Op::store;
      const uint16_t address = reach(meaning_.accessed(inst, in), type.bytes(), is_store);
      if (is_store) store(address, type, in[0], inst.is_volatile);
      return is_store ? Bits{} : load(address, type, inst.is_volatile);
    }
    if (inst.op == Op::call) return call(layout_.base(inst.symbol), in, inst.type);
    if (inst.op == Op::call_indirect)
      return call(in[0].value, {in.begin() + 1, in.end()}, inst.type);
    if (inst.op == Op::inline_asm) return call_outside(Event::Kind::assembly, inst.imm, in, kVoid);
    if (meaning_.is_defined(inst, in).value == 0)
      fail(is_division(inst.op) ? "a division by zero"
           : inst.op == Op::mul ? "an index outside any object"
                                : "a shift by the width or more");
    return evaluate(inst, in);
  }

  void show(BlockId block, const Values& values) {
    const auto read = [&](uint16_t address, Type type) { return load(address, type, false); };
    if (options_.watch) options_.watch({block, mix(arrays_, trace_.events.size()), values, read});
  }

  static const Edge& edge_taken(const Terminator& end, uint64_t value) {
    if (end.kind == Terminator::Kind::branch) return end.edges[value != 0 ? 0 : 1];
    return end.edges[std::ranges::find(end.cases, value) - end.cases.begin()];
  }

  Bits execute(const Function& fn, std::vector<Bits> in) {
    active_.push_back(fn.symbol);
    Values values(fn.values.size());
    for (const auto& [key, id] : fn.constants) values[id] = evaluate(fn[id], {});
    const auto gather = [&](const std::vector<ValueId>& ids) {
      in.clear();
      for (const ValueId id : ids) in.push_back(values[id]);
    };
    for (BlockId block = kEntry;;) {
      trace_.steps += fn[block].insts.size() + 1;
      if (trace_.steps > kMostSteps) give_up();
      for (size_t i = 0; i < in.size(); ++i) values[fn[block].parameters[i]] = in[i];
      show(block, values);
      for (const ValueId id : fn[block].insts) {
        gather(fn[id].operands);
        values[id] = step(fn, fn[id], in);
      }
      const Terminator& end = fn[block].terminator;
      const Bits value = end.value ? values[end.value] : Bits{};
      line_ = end.line;
      if (end.kind == Terminator::Kind::unreachable) fail("code that is marked unreachable");
      if (end.kind == Terminator::Kind::return_) {
        active_.pop_back();
        return value;
      }
      const Edge& edge = edge_taken(end, value.value);
      gather(edge.arguments);
      block = edge.target;
    }
  }

  const Rivals& rivals_;
  const Layout& layout_;
  Inputs& inputs_;
  const RunOptions& options_;
  Integers integers_;
  Meaning<Integers> meaning_{integers_};

  Trace trace_;
  std::map<uint16_t, Change> memory_;
  std::set<SymbolId> passed_;  // objects whose address an outside function has been given
  std::vector<SymbolId> active_;
  uint32_t calls_ = 0;
  uint64_t arrays_ = 0;
  SourceLine line_;
};

}  // namespace

Trace run(const Rivals& rivals, const Layout& layout, Inputs& inputs, const RunOptions& options) {
  if (!layout.fits()) return {Trace::End::unknown};
  return Machine(rivals, layout, inputs, options).run();
}

}  // namespace xcc::equivalence

// One side of a proof, as the engine sees it: something that runs straight on until it must choose
// a way, or does something that the other side must do too.
#pragma once

#include <optional>
#include <string>

#include "semantics/witness/witness.h"
#include "verifier/state/memory.h"

namespace xcc::verifier {

using witness::Point;

// One byte of a volatile access. `cell` is what was stored or, for a read, what memory held.
struct VolatileByte {
  bool is_write = false;
  Term address;
  Cell cell;
};

// How far one side has come on one path.
struct Thread {
  uint32_t block = 0, position = 0;
  uint32_t leftovers = 0;             // how many arbitrary values calls and jump tables have left
  bool is_past_prologue = false;      // of selected code: its check of the stacks lies behind it
  FlatMap<uint32_t, Term> variables;  // those that have been set in this segment
  Memory memory;
  std::vector<VolatileByte> trace;

  // The same variable stands for the nth volatile byte on both sides.
  Term load(World& world, ir::Type type, Term pointer, bool is_volatile);
  void store(World& world, ir::Type type, Term pointer, Term value, bool is_volatile);
};

struct Stop {
  enum class Kind : uint8_t { fork, call, inline_asm, return_, undefined, stack_overflow };
  Kind kind = Kind::undefined;
  // For a fork, one condition for each way; they cover all cases. Otherwise what is handed over.
  std::vector<Term> terms;
  uint64_t identity = 0;  // whatever else the two sides must have in common
  const Footprint* reads = nullptr;
  const Footprint* writes = nullptr;
  ir::Type result;            // of a call of the IR
  bool is_indirect = false;   // a call through a pointer
  bool may_be_early = false;  // a fork that may come before the code of the source's block
};

// What an access does with its bytes.
struct Manner {
  bool is_write = false, is_volatile = false;
  bool operator==(const Manner&) const = default;
};

// Hears what a side's instructions take for granted. The source may assume it; the target must not.
class Watcher {
 public:
  virtual ~Watcher() = default;
  virtual void requires_that(Term condition) = 0;
  // These two may return an equal term to go on with.
  virtual Term accesses(ir::ValueId by, Term pointer, unsigned size, Manner manner) = 0;
  virtual Term computes(ir::ValueId /*id*/, Term value) { return value; }
};

class Program {
 public:
  virtual ~Program() = default;

  // Without a point, at the entry.
  virtual Thread start(std::optional<Point> point) const = 0;
  // Stays at the stop, so asking again gives the same one.
  virtual Stop advance(Thread& thread, Watcher& watcher) const = 0;
  // Leaves a fork, and gives the point that this arrives at, if any.
  virtual std::optional<Point> take(Thread& thread, size_t way) const = 0;
  // Goes on after a call or asm block. Both sides get the same results for the same `number`.
  virtual void resume(Thread& thread, uint32_t number, const Stop& of_source) const = 0;

  // For a target that is code of a lower level than the source: its event in the source's terms,
  // and what its calling convention asks of it at a stop of this kind. A cut counts as a fork.
  virtual Stop conform(const Thread& /*thread*/, Stop own, const Stop& /*of_source*/) const {
    return own;
  }
  virtual std::vector<Term> promises(const Thread& /*thread*/, Stop::Kind /*at*/) const {
    return {};
  }

  // Void if there is no such variable.
  virtual ir::Type type_of(uint32_t variable) const = 0;
  virtual Term read(const Thread& thread, uint32_t variable) const = 0;
  virtual void assign(Thread& thread, uint32_t variable, Term value) const = 0;
  virtual bool is_available(uint32_t variable, Point point) const = 0;
  // The variables that equal the other side's, in order, with no equation to say so.
  virtual std::vector<uint32_t> implicit_variables(bool at_entry) const = 0;

  virtual bool has_point(Point point) const = 0;
  // No path without a cycle passes more forks than this.
  virtual size_t fork_count() const = 0;
  virtual std::string describe(Point point) const = 0;

  // Only for SSA code, whose values keep their meaning wherever they are available: the nearest
  // point that dominates this one, and the condition under which the point is entered.
  virtual bool is_ssa() const { return false; }
  virtual std::optional<Point> dominator(Point /*point*/) const { return std::nullopt; }
  virtual Term entry_condition(Point /*point*/) const { return {}; }
};

}  // namespace xcc::verifier

// Runs one version of a function on chosen inputs. Unlike the interpreter, which runs whole
// programs, it lets the inputs answer for the rest of the program and for devices.
#pragma once

#include <functional>

#include "compiler/equivalence/pairing/slots.h"
#include "compiler/equivalence/running/inputs.h"
#include "compiler/equivalence/running/layout.h"
#include "semantics/domain/bits.h"

namespace xcc::equivalence {

// A byte of memory that the run has changed, as cells of meaning.h.
struct Change {
  uint64_t was = 0, now = 0;
  SourceLine line;
};

struct Event {
  enum class Kind : uint8_t { read, write, call, assembly, return_, undefined };
  Kind kind = Kind::return_;
  uint64_t subject = 0;      // an address, or the number of an asm block
  std::vector<Bits> values;  // what is written, passed or returned
  SourceLine line;
  std::map<uint16_t, Change> memory;  // what the other party can see
  std::string_view fault;             // what is undefined
};

struct Reading {
  Input input;
  ir::Type type;
  uint64_t value = 0;
  uint16_t subject = 0;  // the address that was read or called
};

struct Trace {
  enum class End : uint8_t {
    finished,     // the last event is a return, or what is undefined
    many_events,  // it may be meant to run for ever
    unknown,      // it ran too long, or did something that inputs cannot answer for
  };
  End end = End::finished;
  std::vector<Event> events;
  std::vector<Reading> readings;
  size_t steps = 0;

  bool is_defined() const {
    return end != End::unknown && events.back().kind != Event::Kind::undefined;
  }
};

// The state as a block of the function is entered.
struct Glimpse {
  ir::BlockId block;
  uint64_t progress = 0;  // a hash of the events so far, and of the arrays that both sides have
  const IdVector<ir::ValueId, Bits>& values;
  std::function<Bits(uint16_t address, ir::Type)> read;
};

// Both sides' progress leaves out objects up to this size, as one side may keep them in a local.
inline constexpr uint32_t kLargestScalar = 8;

struct RunOptions {
  size_t side = kBefore;
  uint8_t uninitialised = 0;
  // If set, every call is an event, as in a proof. Otherwise the file's own functions are run.
  std::function<void(const Glimpse&)> watch;
};

Trace run(const Rivals& rivals, const Layout& layout, Inputs& inputs, const RunOptions& options);

}  // namespace xcc::equivalence

// A local that a pointer or an index can reach is "pinned": it has its bytes to itself for as long
// as its function runs. Any other byte is followed back from each read to the writes that feed it,
// and nothing on the way may write its address.
#include "verifier/image/overlay.h"

#include <algorithm>
#include <bitset>
#include <map>
#include <set>

#include "semantics/mir/effects.h"
#include "verifier/image/refuse.h"

namespace xcc::verifier {
namespace {

using mir::Inst;
using mir::Mode;
using Span = AddressSpace::Span;
using Addresses = std::bitset<kAddressCount>;

bool is_indexed(Mode mode) {
  return mode == Mode::absolute_x || mode == Mode::absolute_y || mode == Mode::zero_page_x ||
         mode == Mode::zero_page_y || mode == Mode::indirect_x;
}

// The locals that one function names.
struct Frame {
  std::set<SymbolId> named, own, pinned;
  std::set<SymbolId> results;  // its callees', which it can pass on without naming them
};

// What every function can write while it runs.
class Frames {
 public:
  Frames(const Reach& reach, const AddressSpace& space)
      : reach_(reach), space_(space), component_of_(reach.bodies.size()) {
    for (size_t body = 0; body < reach.bodies.size(); ++body) frames_.push_back(survey(body));
    const auto groups = components(reach.callees);
    written_.resize(groups.size());
    for (size_t group = 0; group < groups.size(); ++group) {
      for (const size_t body : groups[group]) component_of_[body] = group;
      for (const size_t body : groups[group]) {
        for (const size_t callee : reach.callees[body]) written_[group] |= written_by(callee);
        for (const SymbolId local : frames_[body].named) {
          for (const uint32_t address : space.addresses_of(local)) written_[group].set(address);
        }
      }
    }
  }

  const Frame& operator[](size_t body) const { return frames_[body]; }
  const Addresses& written_by(size_t body) const { return written_[component_of_[body]]; }

  // Refuses if one of the callees, or anything that they call, names a local that overlaps these
  // addresses of `local`. Those bodies that `may_name` accepts can name `local` itself.
  template <class Test>
  void require_spared(std::vector<size_t> callees, SymbolId local, Span span, Test may_name) const {
    for (std::set<size_t> seen; !callees.empty();) {
      const size_t body = callees.back();
      callees.pop_back();
      if (!seen.insert(body).second) continue;
      for (const SymbolId other : frames_[body].named) {
        if (overlaps(other, span) && !(other == local && may_name(body)))
          refuse_sharing(local, body, other);
      }
      callees.insert(callees.end(), reach_.callees[body].begin(), reach_.callees[body].end());
    }
  }

  bool overlaps(SymbolId local, Span span) const {
    const Span own = space_.addresses_of(local);
    return own.front() <= span.back() && span.front() <= own.back();
  }

  [[noreturn]] void refuse_sharing(SymbolId alive, size_t body, SymbolId other) const {
    refuse("'{}' is alive while '{}' uses its address for '{}'", reach_.name_of(alive),
           reach_.name_of(reach_.bodies[body]), reach_.name_of(other));
  }

 private:
  Frame survey(size_t index) const {
    const Body& body = reach_.bodies[index];
    const mir::Function& fn = *body.fn;
    Frame frame{.own = {fn.locals.begin(), fn.locals.end()}};
    const auto name = [&](SymbolId id, bool escapes, bool has_index) {
      if (!reach_.is_local(id)) return;
      frame.named.insert(id);
      if (!frame.own.contains(id)) {
        if (escapes)
          refuse("'{}' takes the address of '{}', which is not its own", reach_.name_of(body),
                 reach_.name_of(id));
      } else if (escapes || has_index || reach_.program.symbols[id].is_exposed) {
        frame.pinned.insert(id);
      }
    };
    for (const mir::Location& input : fn.contract.inputs) name(input.symbol, false, false);
    for (const mir::Location& output : fn.contract.outputs) name(output.symbol, false, false);
    for (const Inst& outer : fn.code) {
      for (const Inst& inst : reach_.contents(outer)) {
        const bool escapes = outer.kind == Inst::Kind::inline_asm || inst.mode == Mode::immediate ||
                             (mir::is_call(inst) && inst.mode == Mode::absolute);
        name(inst.operand.symbol, escapes, is_indexed(inst.mode));
      }
    }
    for (const size_t callee : reach_.callees[index]) {
      for (const mir::Location& output : reach_.bodies[callee].fn->contract.outputs)
        frame.results.insert(output.symbol);
    }
    return frame;
  }

  const Reach& reach_;
  const AddressSpace& space_;
  std::vector<Frame> frames_;
  std::vector<size_t> component_of_;
  std::vector<Addresses> written_;
};

struct Byte {
  SymbolId local;
  int32_t offset = 0;
  auto operator<=>(const Byte&) const = default;
};

class FunctionOverlay {
 public:
  FunctionOverlay(const Reach& reach, const AddressSpace& space, const Frames& frames, size_t body)
      : reach_(reach),
        space_(space),
        frames_(frames),
        index_(body),
        body_(reach.bodies[body]),
        fn_(*body_.fn),
        frame_(frames[body]),
        predecessors_(reversed(body_.flow)),
        writes_(fn_.code.size()),
        followed_(fn_.code.size()) {}

  void check() {
    find_rivals();
    for (const SymbolId local : frame_.pinned) check_pinned(local);
    for (size_t position = 0; position < fn_.code.size(); ++position) note_accesses(position);
    for (auto& [byte, positions] : reads_) follow(byte, std::move(positions));
  }

 private:
  // The addresses that an instruction may write under the name of a local.
  struct Write {
    SymbolId local;
    uint32_t first = 0, size = 0;
    bool is_certain = false;
  };
  // The moments when a byte is read.
  struct Reads {
    std::vector<size_t> before, after;
  };

  void find_rivals() {
    for (const size_t callee : reach_.callees[index_])
      written_in_calls_ |= frames_.written_by(callee);
    Addresses named;
    for (const SymbolId local : frame_.named) {
      for (const uint32_t address : space_.addresses_of(local)) {
        shared_[address] = named[address];
        named[address] = true;
      }
    }
  }

  void check_pinned(SymbolId local) const {
    const Span span = space_.addresses_of(local);
    const auto meets = [&](const Addresses& set) {
      return std::ranges::any_of(span, [&](uint32_t address) { return set[address]; });
    };
    if (meets(shared_)) {
      for (const SymbolId other : frame_.named) {
        if (other != local && frames_.overlaps(other, span))
          frames_.refuse_sharing(local, index_, other);
      }
    }
    if (!meets(written_in_calls_)) return;
    // The runtime passes locals round, and a recursive function saves its own.
    frames_.require_spared(reach_.callees[index_], local, span, [&](size_t body) {
      return fn_.is_runtime || (fn_.is_recursive && body == index_);
    });
  }

  bool is_followed(SymbolId id) const { return reach_.is_local(id) && !frame_.pinned.contains(id); }

  void note_accesses(size_t position) {
    const Inst& inst = fn_.code[position];
    if (inst.kind != Inst::Kind::instruction) return;
    const bool leaves = inst.op == mir::Op::jmp && mir::is_call(inst);
    for (const mir::Location& output : fn_.contract.outputs) {
      if ((leaves || inst.op == mir::Op::rts) && is_followed(output.symbol))
        reads_[{output.symbol, output.offset}].after.push_back(position);
    }
    for (const size_t callee : body_.calls[position]) {
      for (const mir::Location& input : reach_.bodies[callee].fn->contract.inputs) {
        const bool may_be_set =
            frame_.named.contains(input.symbol) || frame_.results.contains(input.symbol);
        if (may_be_set && is_followed(input.symbol))
          reads_[{input.symbol, input.offset}].before.push_back(position);
      }
    }
    if (is_followed(inst.operand.symbol)) note_operand(inst, position);
  }

  void note_operand(const Inst& inst, size_t position) {
    const SymbolId local = inst.operand.symbol;
    const bool holds_pointer = mir::uses_pointer(inst.mode) || inst.mode == Mode::indirect;
    const bool is_exact = !is_indexed(inst.mode);
    const int32_t offset = is_exact ? inst.operand.offset : 0;
    const uint32_t size = !is_exact ? space_.size_of(local) : holds_pointer ? 2 : 1;
    const mir::Effects effects = mir::effects_of(inst);
    for (uint32_t i = 0; (effects.reads_memory || holds_pointer) && i < size; ++i)
      reads_[{local, offset + static_cast<int32_t>(i)}].before.push_back(position);
    if (effects.writes_memory && !holds_pointer)
      writes_[position] = {local, address_of({local, offset}), size, is_exact};
  }

  uint16_t address_of(Byte byte) const { return space_.address_of(byte.local) + byte.offset; }

  void follow(Byte byte, Reads reads) {
    const uint16_t address = address_of(byte);
    if (!shared_[address] && !written_in_calls_[address]) return;
    std::vector<size_t>& pending = reads.after;  // the byte is alive after these
    const auto need_before = [&](size_t position) {
      for (const size_t earlier : predecessors_[position]) pending.push_back(earlier);
    };
    for (const size_t position : reads.before) need_before(position);
    for (++pass_; !pending.empty();) {
      const size_t position = pending.back();
      pending.pop_back();
      if (std::exchange(followed_[position], pass_) == pass_) continue;
      const Write& write = writes_[position];
      if (address - write.first < write.size) {
        if (write.local != byte.local) frames_.refuse_sharing(byte.local, index_, write.local);
        if (write.is_certain) continue;
      }
      if (body_.calls[position].empty() || passes_call(byte, address, position))
        need_before(position);
    }
  }

  // Whether the byte's value comes from before the call, which must then spare it.
  bool passes_call(Byte byte, uint16_t address, size_t position) const {
    const std::vector<size_t>& callees = body_.calls[position];
    const auto gives_it = [&](size_t callee) {
      return std::ranges::any_of(
          reach_.bodies[callee].fn->contract.outputs,
          [&](const mir::Location& output) { return Byte{output.symbol, output.offset} == byte; });
    };
    if (!fn_.is_runtime && !frame_.own.contains(byte.local)) return false;
    if (fn_.code[position].mode == Mode::absolute && callees.size() == 1 && gives_it(callees[0]))
      return false;
    if (std::ranges::any_of(callees,
                            [&](size_t callee) { return frames_.written_by(callee)[address]; }))
      frames_.require_spared(callees, byte.local, Span(address, address + 1),
                             [&](size_t) { return fn_.is_runtime; });
    return true;
  }

  const Reach& reach_;
  const AddressSpace& space_;
  const Frames& frames_;
  size_t index_;
  const Body& body_;
  const mir::Function& fn_;
  const Frame& frame_;
  Graph predecessors_;
  Addresses shared_;  // by two locals that the function names
  Addresses written_in_calls_;
  std::map<Byte, Reads> reads_;
  std::vector<Write> writes_;
  std::vector<size_t> followed_;  // the last pass that came by each position
  size_t pass_ = 0;
};

}  // namespace

void check_overlay(const Reach& reach, const AddressSpace& space) {
  const Frames frames(reach, space);
  for (size_t body = 0; body < reach.bodies.size(); ++body)
    FunctionOverlay(reach, space, frames, body).check();
}

}  // namespace xcc::verifier

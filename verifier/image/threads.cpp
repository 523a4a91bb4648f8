#include "verifier/image/threads.h"

#include <map>

#include "verifier/image/refuse.h"
#include "verifier/programs/convention.h"

namespace xcc::verifier {
namespace {

using mir::Inst;
using mir::Mode;

// How a thread's code names a global.
struct Touch {
  bool writes = false;
  bool is_plain = false;  // by an access that is not volatile, and not in assembly
};

struct Thread {
  std::string name;
  Damage damage;
  std::set<uint16_t> exposed;  // the bytes of locals that another thread may have a pointer to
  std::map<SymbolId, Touch> globals;
};

class ThreadSurvey {
 public:
  ThreadSurvey(const Reach& reach, const AddressSpace& space, const Encoding& encoding)
      : reach_(reach), symbols_(reach.program.symbols), space_(space), encoding_(encoding) {}

  Thread of_main() && {
    thread_.name = "the main program";
    std::vector<size_t> roots{0};
    for (size_t body = 0; body < reach_.bodies.size(); ++body) {
      const mir::Function& fn = *reach_.bodies[body].fn;
      if (body == reach_.hook || (symbols_[fn.symbol].fixed_address && !ir::is_handler(fn.kind)))
        roots.push_back(body);
    }
    add_all(roots);
    note_file_arguments();
    return std::move(thread_);
  }

  // A handler's own code leaves only for the ROM and for assembly files, which enter what they
  // name. It may name an exposed function just to compare its address.
  Thread of_handler(size_t handler) && {
    thread_.name = "'" + reach_.name_of(reach_.bodies[handler]) + "'";
    bool leaves = false;
    for (std::vector<size_t> pending{handler}; !pending.empty();) {
      const size_t body = pending.back();
      pending.pop_back();
      if (!add(body)) continue;
      for (const Inst& outer : reach_.bodies[body].fn->code) {
        for (const Inst& inst : reach_.contents(outer)) {
          leaves |= reach_.is_computed(inst);
          const auto callee = reach_.callable(inst.operand.symbol);
          if (callee && (mir::is_call(inst) || outer.kind == Inst::Kind::inline_asm ||
                         !symbols_[inst.operand.symbol].is_exposed))
            pending.push_back(*callee);
        }
      }
    }
    seen_.clear();
    if (leaves) {
      add_all(named_by_files());
      note_file_arguments();
    }
    return std::move(thread_);
  }

 private:
  std::vector<size_t> named_by_files() const {
    std::vector<size_t> bodies;
    for (const SymbolId named : reach_.named_by_files) {
      if (const auto body = reach_.callable(named)) bodies.push_back(*body);
    }
    return bodies;
  }

  void note_file_arguments() {
    for (const SymbolId named : reach_.named_by_files) {
      if (is_argument(symbols_[named])) note(named, {});
    }
  }

  void add_all(std::vector<size_t> pending) {
    while (!pending.empty()) {
      const size_t body = pending.back();
      pending.pop_back();
      if (add(body))
        pending.insert(pending.end(), reach_.callees[body].begin(), reach_.callees[body].end());
    }
  }

  bool add(size_t body) {
    if (!seen_.insert(body).second) return false;
    thread_.damage.own_bodies.insert(body);
    const mir::Function& fn = *reach_.bodies[body].fn;
    thread_.damage.bytes.insert(encoding_.scratch[body].begin(), encoding_.scratch[body].end());
    for (const auto* slots : {&fn.contract.inputs, &fn.contract.outputs}) {
      for (const mir::Location& slot : *slots) note(slot.symbol, {});
    }
    for (const Inst& outer : fn.code) {
      for (const Inst& inst : reach_.contents(outer))
        note(inst, outer.kind == Inst::Kind::inline_asm);
    }
    return true;
  }

  void note(const Inst& inst, bool is_assembly) {
    const mir::Effects effects = mir::effects_of(inst);
    mir::Registers& registers = thread_.damage.registers;
    registers = registers | effects.writes;
    const SymbolId named = inst.operand.symbol;
    if (mir::is_call(inst) && !inst.operand.label && !reach_.callable(named))
      registers = mir::Registers::all();
    const Touch access{effects.writes_memory, !inst.is_volatile};
    const bool holds_pointer = mir::uses_pointer(inst.mode) || inst.mode == Mode::indirect;
    if (is_assembly) {
      note(named, {.writes = true});
    } else if (inst.mode != Mode::immediate || reach_.is_local(named)) {
      note(named, holds_pointer ? Touch{.is_plain = true} : access);
    }
    if (holds_pointer && inst.object && !reach_.is_local(inst.object)) note(inst.object, access);
  }

  // Each run of a function has slots of its own in a save table, since a handler's S is lower.
  void note(SymbolId id, Touch touch) {
    if (!id || symbols_[id].kind == Symbol::Kind::function || reach_.is_exit_vector(id) ||
        is_save_table(symbols_[id]))
      return;
    if (reach_.is_local(id) || is_argument(symbols_[id])) {
      for (const uint32_t address : space_.addresses_of(id)) {
        thread_.damage.bytes.insert(address);
        if (symbols_[id].is_exposed) thread_.exposed.insert(address);
      }
    } else if (!symbols_[id].is_constant) {
      thread_.globals[id].writes |= touch.writes;
      thread_.globals[id].is_plain |= touch.is_plain;
    }
  }

  const Reach& reach_;
  const SymbolTable& symbols_;
  const AddressSpace& space_;
  const Encoding& encoding_;
  Thread thread_;
  std::set<size_t> seen_;
};

void check_pair(const Reach& reach, const Thread& one, const Thread& other) {
  for (const uint16_t address : one.exposed) {
    if (other.damage.bytes.contains(address))
      refuse("{} uses ${:04X}, where {} has an exposed local", other.name, address, one.name);
  }
  for (const auto& [global, touch] : one.globals) {
    const auto rival = other.globals.find(global);
    if (rival != other.globals.end() && touch.is_plain && (touch.writes || rival->second.writes))
      refuse("{} shares '{}' with {}, by an access that is not volatile", one.name,
             reach.name_of(global), other.name);
  }
}

}  // namespace

std::vector<Damage> check_separation(const Reach& reach, const AddressSpace& space,
                                     const Encoding& encoding) {
  std::vector<Thread> threads;
  threads.reserve(reach.handlers.size() + 1);
  for (const size_t handler : reach.handlers)
    threads.push_back(ThreadSurvey(reach, space, encoding).of_handler(handler));
  threads.push_back(ThreadSurvey(reach, space, encoding).of_main());
  std::vector<Damage> damages;
  for (Thread& thread : threads) {
    Damage& damage = damages.emplace_back(thread.damage);
    for (const Thread& other : threads) {
      if (&other == &thread) continue;
      check_pair(reach, thread, other);
      for (const size_t body : other.damage.own_bodies) damage.own_bodies.erase(body);
      for (const uint16_t address : damage.bytes) {
        if (other.damage.bytes.contains(address)) damage.borrowed.insert(address);
      }
    }
  }
  damages.pop_back();
  return damages;
}

}  // namespace xcc::verifier

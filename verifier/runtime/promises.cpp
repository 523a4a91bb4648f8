#include "verifier/runtime/promises.h"

#include <algorithm>

#include "semantics/image/memory_map.h"
#include "semantics/ir/handlers.h"
#include "verifier/runtime/specification.h"
#include "verifier/state/failure.h"

namespace xcc::verifier {
namespace {

using mir::Location;
using mir::Register;

class Promise {
 public:
  Promise(Terms& terms, const RoutineMachine& machine, const mir::Program& program,
          const mir::Function& fn, const RoutineRun& run)
      : terms_(terms),
        machine_(machine),
        symbols_(program.symbols),
        fn_(fn),
        run_(run),
        inputs_(run.first.at(fn.contract.inputs)),
        is_kept_(terms.truth(true)) {}

  Term is_kept() {
    const std::string& name = symbols_[fn_.symbol].name;
    if (const auto effect = meaning_of_routine(terms_, name, inputs_)) {
      computes(*effect);
    } else if (name == "__xcc_exit" && inputs_.size() == 2) {
      exits_with(inputs_[0]);
      keeps(kStackPointerCell);
    } else if (name == ir::kOverflowTrap) {
      exits_with(byte(kOverflowStatus));
      equal(run_.last.at(kStackPointerCell), byte(UINT8_MAX));
    } else if (name == "__xcc_call_indirect" && inputs_.size() == 5) {
      calls_target();
    } else if (name == "__xcc_putchar" && inputs_.size() == 1) {
      puts_through_rom(inputs_[0]);
    } else if (name == "__xcc_getchar" && inputs_.empty()) {
      gets_through_rom();
    } else {
      throw Failure{"nothing says what a routine with this name and these inputs means"};
    }
    keeps(kDecimalCell);
    keeps(kInterruptCell);
    return is_kept_;
  }

 private:
  static constexpr unsigned kOverflowStatus = 139;

  Term byte(unsigned value) const { return terms_.constant(8, value); }
  void holds(Term condition) { is_kept_ = terms_.both(is_kept_, condition); }
  void holds(bool condition) { holds(terms_.truth(condition)); }
  void equal(Term a, Term b) { holds(terms_.equal(a, b)); }
  void keeps(const Location& cell) { equal(run_.last.at(cell), run_.first.at(cell)); }

  void computes(const Effect& effect) {
    const std::vector<Term> outputs = run_.last.at(fn_.contract.outputs);
    if (outputs.size() != effect.output_bytes.size())
      throw Failure{"the contract has the wrong number of outputs"};
    for (size_t i = 0; i < outputs.size(); ++i) equal(outputs[i], effect.output_bytes[i]);
    for (const Register preserved : fn_.contract.preserved) keeps({preserved});
    keeps(kStackPointerCell);
    holds(!run_.jumps_to && run_.last.outside.empty());
  }

  // Other code runs next, so no register can be promised.
  void jumps_to(Term address, size_t plain_stores = 0) {
    if (!run_.jumps_to) throw Failure{"it returns, where it must jump"};
    equal(*run_.jumps_to, address);
    holds(fn_.contract.preserved.empty() && run_.last.outside.size() == plain_stores);
  }

  void exits_with(Term status) {
    const auto vector = std::ranges::find(symbols_, kExitVector, &Symbol::name);
    jumps_to(machine_.word_at(run_.first, {SymbolId(vector - symbols_.begin())}));
    equal(run_.last.at({Register::a}), status);
  }

  void calls_target() {
    jumps_to(terms_.concat(inputs_[0], inputs_[1]));
    const std::vector<Location> registers{{Register::a}, {Register::x}, {Register::y}};
    for (size_t i = 0; i < registers.size(); ++i) equal(run_.last.at(registers[i]), inputs_[2 + i]);
    keeps(kStackPointerCell);
    holds(fn_.contract.outputs == registers);
  }

  // The Atari's CIO is entered with X at channel 0, whose control block holds the request.
  void asks_rom(unsigned command, unsigned length, size_t stores) {
    constexpr int32_t kCio = 0xE456, kCommand = 0x342, kLength = 0x348;
    jumps_to(terms_.constant(16, kCio), stores);
    equal(run_.last.at({Register::x}), byte(0));
    equal(stored(kCommand), byte(command));
    equal(stored_word(kLength), terms_.constant(16, length));
    keeps(kStackPointerCell);
  }

  // With a length of zero, CIO gives one character in A. Its status is in Y.
  void gets_through_rom() {
    constexpr unsigned kGetCharacters = 0x07, kStores = 3;
    asks_rom(kGetCharacters, 0, kStores);
    holds(fn_.contract.outputs == std::vector<Location>{{Register::a}, {Register::y}});
  }

  // One character, from a buffer. The Atari's newline is $9B.
  void puts_through_rom(Term character) {
    constexpr int32_t kBuffer = 0x344;
    constexpr unsigned kPutCharacters = 0x0B, kNewline = 0x9B, kStores = 5;
    asks_rom(kPutCharacters, 1, kStores);
    const SymbolId buffer = fn_.locals.empty() ? throw Failure{"it has no buffer"} : fn_.locals[0];
    equal(stored_word(kBuffer), machine_.address_of({buffer}));
    equal(run_.last.at({.symbol = buffer}),
          terms_.select(terms_.equal(character, byte('\n')), byte(kNewline), character));
    holds(fn_.contract.outputs.empty());
  }

  Term stored(int32_t address) const {
    const auto found = run_.last.outside.find(address);
    if (found == run_.last.outside.end()) throw Failure{"the control block is not filled in"};
    return found->second;
  }
  Term stored_word(int32_t address) const {
    return terms_.concat(stored(address), stored(address + 1));
  }

  Terms& terms_;
  const RoutineMachine& machine_;
  const SymbolTable& symbols_;
  const mir::Function& fn_;
  const RoutineRun& run_;
  const std::vector<Term> inputs_;
  Term is_kept_;
};

}  // namespace

Term keeps_promise(Terms& terms, const RoutineMachine& machine, const mir::Program& program,
                   const mir::Function& fn, const RoutineRun& run) {
  return Promise(terms, machine, program, fn, run).is_kept();
}

}  // namespace xcc::verifier

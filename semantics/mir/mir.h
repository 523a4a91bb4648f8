// Machine code before placement: 6502 instructions whose operands are symbols and labels.
//
// It means what the instructions do with the decimal flag clear, with these additions. An operand
// `symbol + offset`, indexed or not, must lie inside that symbol. Any other access reaches only
// `Inst::object`, or else exposed objects and absolute addresses. Registers and locals that a
// call's contract does not cover hold arbitrary values after it.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "semantics/cpu/opcodes.h"
#include "semantics/ir/ir.h"

namespace xcc::mir {

using cpu::Mode;
using cpu::Op;
using LabelId = Id<struct LabelTag>;

enum class Register : uint8_t { a, x, y, c, z, n, v };
inline constexpr unsigned kRegisterCount = 7;

// Symbol plus offset, label plus offset, or with neither a plain number.
struct Operand {
  enum class Part : uint8_t { whole, low, high };  // an immediate takes one byte of an address
  SymbolId symbol;
  LabelId label;
  int32_t offset = 0;
  Part part = Part::whole;
  auto operator<=>(const Operand&) const = default;
};

struct Inst {
  enum class Kind : uint8_t {
    instruction,
    label,       // operand.label
    inline_asm,  // Program::asm_blocks[operand.offset]; changes every register and flag
    jump_table,  // goes to Function::jump_tables[operand.offset][X]; changes A, N and Z
  };
  Kind kind = Kind::instruction;
  // JSR to a symbol calls it. JMP to a symbol calls it and then returns.
  Op op = Op::nop;
  // The absolute modes stand for the zero-page ones too: the linker picks the shorter, and it makes
  // far branches reach. STX abs,Y and STY abs,X need a symbol that is `in_zero_page`. The
  // pointer of an indirect mode does not: if page zero is full, the linker copies it there for use.
  Mode mode = Mode::implied;
  Operand operand;
  SymbolId object;  // what an indirect access is known to lie in, if anything
  bool is_volatile = false;
  uint32_t frequency = 1;  // an estimate of how often it runs for each call of its function
  SourceLine line;
  bool operator==(const Inst&) const = default;
};

// A register, or with a symbol one byte of memory.
struct Location {
  Register reg = Register::a;
  SymbolId symbol;
  int32_t offset = 0;
  auto operator<=>(const Location&) const = default;
};

// How a function is called. Besides this, it may read and write globals and exposed objects.
struct Contract {
  std::vector<Location> inputs;   // the bytes of its arguments in order, lowest first
  std::vector<Location> outputs;  // the bytes of its result
  std::vector<Register> preserved;
  bool operator==(const Contract&) const = default;
};

// A local of a recursive function, in its frame on the software stack.
struct Stacked {
  SymbolId symbol;
  uint32_t offset = 0;
  bool operator==(const Stacked&) const = default;
};

struct Function {
  SymbolId symbol;
  Contract contract;
  std::vector<SymbolId> locals;  // its static frame: variables, temporaries and argument slots
  std::vector<Inst> code;
  std::vector<std::vector<LabelId>> jump_tables;
  uint32_t label_count = 0;
  bool is_recursive = false;  // a call that it makes can overwrite its frame
  bool is_runtime = false;    // written in assembly and shipped with xcc; no pass touches it
  bool is_library = false;    // as in the IR
  ir::Function::Kind kind = ir::Function::Kind::ordinary;

  // A recursive function starts by trapping if S is below the floor, or if its frame does not fit.
  uint32_t stack_floor = 0;
  // The frame is as long as these need. Accesses name them as `object`.
  std::vector<Stacked> stacked;

  LabelId new_label() { return LabelId(label_count++); }
  bool operator==(const Function&) const = default;
};

// The user's assembly, with its names resolved. Its labels are its own.
struct AsmBlock {
  std::vector<Inst> code;
  uint32_t label_count = 0;
  bool operator==(const AsmBlock&) const = default;
};

struct Program {
  SymbolTable symbols;  // begins with the IR's symbols, under the same ids
  std::map<SymbolId, Function> functions;
  std::vector<AsmBlock> asm_blocks;
  std::vector<std::string> files;
  SymbolId entry;
};

}  // namespace xcc::mir

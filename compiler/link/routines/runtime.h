// The routines of compiler/runtime/asm. Adding one to a program also adds those that it uses, and
// adding it again changes nothing. References into `program.symbols` do not survive an addition.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "semantics/ir/ir.h"
#include "semantics/mir/mir.h"

namespace xcc {

// A multiplication, division, remainder or shift. The widths are in bytes, from 1 to 8.
struct Arithmetic {
  ir::Op op = ir::Op::mul;
  unsigned left = 0, right = 0, result = 0;
  bool is_signed = false;  // for `mul`: operands narrower than the result are sign-extended
  // A routine can have a fast form, with unrolled loops or tables, and a small one.
  enum class Form : uint8_t { usual, fast, small };
  Form form = Form::usual;
};

// How to call a routine for some Arithmetic. `left` and `right` can be longer than was asked for:
// extend the operand, with its sign for a signed `mul`, `sdiv`, `srem` and the left of `ashr`. A
// shift's count is one byte. `result` has exactly the bytes that were asked for.
struct RoutineCall {
  SymbolId routine;
  std::vector<mir::Location> left, right, result;
};

class Runtime {
 public:
  explicit Runtime(mir::Program& program);

  // Gives nothing if there is no such routine. If the program declares the name without defining
  // it, as C code does for `__xcc_putchar` and `__xcc_exit`, that symbol gets the body.
  std::optional<SymbolId> add(std::string_view name);

  // Adds the narrowest routine that can do the job, in the form asked for if it has that.
  RoutineCall add(const Arithmetic& arithmetic);

 private:
  mir::Program& program_;
  std::map<std::string, SymbolId, std::less<>> known_;  // the program's `__xcc_` symbols
};

}  // namespace xcc

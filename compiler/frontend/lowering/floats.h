// A floating value is an i32 or an i64, and its operations are calls of the library.
#pragma once

#include "compiler/frontend/lowering/emitter.h"
#include "compiler/frontend/lowering/module_builder.h"

namespace xcc::c {

class Floats {
 public:
  Floats(ModuleBuilder& module, Emitter& out) : module_(module), out_(out) {}

  // A comparison gives an i1.
  ValueId binary(ir::Op op, ValueId left, ValueId right);
  // Between arithmetic types, of which one is floating.
  ValueId convert(ValueId value, const Type& from, const Type& to);

 private:
  ValueId compare(ir::Op op, ValueId left, ValueId right);
  ValueId call(unsigned width, std::string_view name, ir::Type result,
               std::vector<ValueId> arguments);

  ModuleBuilder& module_;
  Emitter& out_;
};

}  // namespace xcc::c

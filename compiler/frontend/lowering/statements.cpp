// A function's entry, exit and statements.
#include <algorithm>

#include "compiler/frontend/lowering/function_builder.h"
#include "semantics/domain/bits.h"
#include "semantics/ir/cfg.h"

namespace xcc::c {

using ir::Op;
using Kind = Stmt::Kind;
using End = ir::Terminator::Kind;

// A case range with more values than this is tested before the switch, not listed in it.
constexpr uint64_t kMaxListedRange = 16;

void FunctionBuilder::build() {
  out_.new_block();
  at(function_.location);
  take_parameters();
  statement(*function_.body);
  fall_off_end();
  ir::compact(fn_);
}

void FunctionBuilder::take_parameters() {
  const Type& result = *function_.type->target;
  if (result.is_record()) {
    result_pointer_ = fn_.add_parameter(ir::kEntry, ir::kPtr);
  } else {
    fn_.result = ir_type(result);
  }
  for (size_t i = 0; i < function_.parameters.size(); ++i) {
    const Entity& parameter = *function_.parameters[i];
    // Without a prototype, callers promote their arguments.
    const Type& passed = function_.type->has_prototype ? *function_.type->parameters[i]
                                                       : *promoted_argument(parameter.type);
    const ValueId argument = fn_.add_parameter(ir::kEntry, ir_type(passed));
    if (parameter.type->is_record()) {
      homes_[&parameter] = argument;
    } else {
      memory_.store(home_of(parameter, parameter.location),
                    convert(argument, passed, *parameter.type), false);
    }
  }
  if (function_.type->is_variadic) variadic_pointer_ = fn_.add_parameter(ir::kEntry, ir::kPtr);
}

void FunctionBuilder::fall_off_end() {
  at(function_.end);
  if (!function_.type->target->is_void() && function_.name != "main" &&
      std::ranges::count(ir::reverse_postorder(fn_), out_.block) != 0) {
    if (fn_.kind == ir::Function::Kind::naked) {
      module_.diagnostics.fail(
          function_.end,
          "assembly cannot give the result of '{}'; store it in a variable, and return that",
          function_.name);
    }
    module_.diagnostics.warning(Warning::return_type, function_.end,
                                "'{}' can end without returning a value", function_.name);
  }
  return_statement({});
}

BlockId FunctionBuilder::block_of(LabelId label) {
  BlockId& block = labels_[label];
  if (!block) block = out_.new_block();
  return block;
}

void FunctionBuilder::statement(const Stmt& stmt) {
  at(stmt.location);
  switch (stmt.kind) {
    case Kind::block:
      for (const Stmt* child : stmt.children) statement(*child);
      return clean_up(stmt);
    case Kind::expression:
      return discard(*stmt.value);
    case Kind::initialise:
      initialise(*stmt.entity);
      return;
    case Kind::if_:
      return if_statement(stmt);
    case Kind::loop:
      return loop(stmt);
    case Kind::do_:
      return do_loop(stmt);
    case Kind::switch_:
      return switch_statement(stmt);
    case Kind::label:
      return out_.fall_into(block_of(stmt.label));
    case Kind::goto_:
      clean_up(stmt);
      return out_.jump(block_of(stmt.label));
    case Kind::return_:
      return return_statement(stmt);
    case Kind::assembly:
      return assembly(stmt);
  }
}

void FunctionBuilder::if_statement(const Stmt& stmt) {
  const BlockId done = out_.new_block();
  const Stmt* link = &stmt;
  while (link && link->kind == Kind::if_) {
    const Stmt* otherwise = link->children.size() > 1 ? link->children[1] : nullptr;
    const BlockId yes = out_.new_block(), no = otherwise ? out_.new_block() : done;
    branch(*link->value, yes, no);
    out_.block = yes;
    statement(*link->children[0]);
    out_.jump(done);
    out_.block = no;
    link = otherwise;
  }
  if (!link) return;
  statement(*link);
  out_.fall_into(done);
}

void FunctionBuilder::enter_loop(const Stmt& stmt, BlockId top) {
  out_.fall_into(top);
  if (stmt.must_unroll) fn_[top].must_unroll = module_.line_of(stmt.location);
}

void FunctionBuilder::loop(const Stmt& stmt) {
  const bool has_step = stmt.children.size() > 1;
  const BlockId top = has_step ? out_.new_block() : block_of(stmt.label);
  enter_loop(stmt, top);
  if (stmt.value) {
    const BlockId body = out_.new_block();
    branch(*stmt.value, body, block_of(stmt.break_label));
    out_.block = body;
  }
  statement(*stmt.children[0]);
  if (has_step) {
    if (labels_.contains(stmt.label)) out_.fall_into(block_of(stmt.label));
    statement(*stmt.children[1]);
  }
  out_.jump(top);
  out_.block = block_of(stmt.break_label);
}

void FunctionBuilder::do_loop(const Stmt& stmt) {
  // The `do ... while (0)` of a macro needs no blocks of its own.
  const bool repeats = !stmt.value->is(Expr::Kind::constant) || stmt.value->value != 0;
  const BlockId top = out_.new_block();
  if (repeats) enter_loop(stmt, top);
  statement(*stmt.children[0]);
  if (labels_.contains(stmt.label)) out_.fall_into(block_of(stmt.label));
  if (repeats) branch(*stmt.value, top, block_of(stmt.break_label));
  if (labels_.contains(stmt.break_label)) out_.fall_into(block_of(stmt.break_label));
}

void FunctionBuilder::switch_statement(const Stmt& stmt) {
  ir::Terminator table{End::switch_, value(*stmt.value)};
  const uint64_t mask = low_mask(stmt.value->type->width());
  for (const Case& entry : stmt.cases) {
    const uint64_t span = (entry.high - entry.low) & mask;
    if (span >= kMaxListedRange) {
      const BlockId rest = out_.new_block();
      const ValueId distance = out_.with_constant(Op::sub, table.value, entry.low);
      out_.branch(out_.with_constant(Op::ule, distance, span), block_of(entry.label), rest);
      out_.block = rest;
      continue;
    }
    for (uint64_t i = 0; i <= span; ++i) {
      table.cases.push_back((entry.low + i) & mask);
      table.edges.push_back({block_of(entry.label)});
    }
  }
  table.edges.push_back({block_of(stmt.label)});
  out_.terminate(std::move(table));
  statement(*stmt.children[0]);
  out_.fall_into(block_of(stmt.break_label));
}

void FunctionBuilder::clean_up(const Stmt& stmt) {
  for (const Expr* cleanup : stmt.cleanups) discard(*cleanup);
}

void FunctionBuilder::return_statement(const Stmt& stmt) {
  const Expr* result = stmt.value;
  ValueId returned;
  if (result && result_pointer_) {
    put({{result->type}, result_pointer_}, *result);
  } else if (result) {
    returned = value(*result);
  } else if (fn_.result != ir::kVoid) {
    returned = out_.constant(fn_.result, 0);
  }
  clean_up(stmt);
  out_.terminate({End::return_, returned});
}

void FunctionBuilder::assembly(const Stmt& stmt) {
  ir::Inst inst{.op = Op::inline_asm, .imm = module_.module.asm_blocks.size()};
  module_.module.asm_blocks.push_back(stmt.assembly);
  for (const Expr* address : stmt.addresses) {
    const Entity* named = address->is(Expr::Kind::address_of) ? (*address)[0].entity : nullptr;
    inst.operands.push_back(value(*address));
    if (named && !ir::is_constant(fn_[inst.operands.back()].op)) {
      module_.diagnostics.fail(
          address->location,
          "assembly cannot name '{}', a struct or union parameter; copy it to a local",
          named->name);
    }
  }
  out_.emit(std::move(inst));
}

}  // namespace xcc::c

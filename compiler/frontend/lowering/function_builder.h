// Lowers one function. Every variable lives in memory, and operands are evaluated left to right.
//
// A record argument is a pointer to the caller's copy. A record result goes through a pointer that
// comes first. Variadic arguments lie one after another in a buffer, whose pointer comes last.
#pragma once

#include <span>

#include "compiler/frontend/lowering/floats.h"
#include "compiler/frontend/lowering/memory.h"

namespace xcc::c {

class FunctionBuilder {
 public:
  FunctionBuilder(ModuleBuilder& module, const Entity& function, ir::Function& fn)
      : module_(module),
        function_(function),
        fn_(fn),
        out_(fn),
        memory_(module, out_),
        floats_(module, out_) {}

  void build();

 private:
  // The target of an update, and what it held once that has been read.
  struct Update {
    Place place;
    ValueId old;
  };

  // statements.cpp
  void take_parameters();
  void fall_off_end();
  void statement(const Stmt& stmt);
  BlockId block_of(LabelId label);
  void if_statement(const Stmt& stmt);
  void enter_loop(const Stmt& stmt, BlockId top);
  void loop(const Stmt& stmt);
  void do_loop(const Stmt& stmt);
  void switch_statement(const Stmt& stmt);
  void return_statement(const Stmt& stmt);
  void clean_up(const Stmt& stmt);
  void assembly(const Stmt& stmt);

  // objects.cpp
  ValueId add_local(std::string_view name, uint32_t size);
  Place temporary(const Type* type);
  Place home_of(const Entity& entity, Location use);
  // Of an lvalue, or of the value of a record.
  Place place(const Expr& expr);
  Place pointed_to(const Expr& pointer, const Type* type);
  Place record_value(const Expr& expr);
  void put(Place destination, const Expr& source);
  Place initialise(const Entity& object);

  // expressions.cpp
  void at(Location where) { out_.line = module_.line_of(where); }
  void discard(const Expr& expr);
  // Nothing for void, and the address of a record.
  ValueId value(const Expr& expr);
  ValueId conversion(const Expr& expr);
  ValueId convert(ValueId source, const Type& from, const Type& to);
  ValueId binary(const Expr& expr);
  ValueId shift_by_any_count(ir::Op op, ValueId shifted, ValueId count);
  ValueId truth(const Expr& expr);
  void branch(const Expr& test, BlockId yes, BlockId no);
  template <class Arm>
  ValueId choice(const Expr& test, ir::Type type, Arm arm);
  ValueId assignment(const Expr& expr, bool is_used);
  ValueId call(const Expr& expr);
  ValueId variadic_area(std::span<const Expr* const> arguments);

  ModuleBuilder& module_;
  const Entity& function_;
  ir::Function& fn_;
  Emitter out_;
  Memory memory_;
  Floats floats_;
  std::unordered_map<const Entity*, ValueId> homes_;
  std::unordered_map<LabelId, BlockId> labels_;
  std::vector<Update> updates_;
  ValueId result_pointer_, variadic_pointer_;
};

}  // namespace xcc::c

// A checked translation unit. Every conversion is explicit, and constants are already folded.
#pragma once

#include "compiler/frontend/ast/type.h"
#include "semantics/domain/bits.h"
#include "semantics/ir/ir.h"

namespace xcc::c {

struct Entity;
struct Stmt;

struct Expr {
  enum class Kind : uint8_t {
    constant,          // value: an integer, an absolute address, or the bits of a float
    entity,            // a variable, a string or a function
    compound_literal,  // an automatic entity that is initialised here
    dereference,
    member,  // of operand 0, at offset `value`
    address_of,
    load,  // the value of an lvalue
    convert,
    binary,  // `op`; on floats, the unsigned one, with xor to negate
    logical_not,
    logical_and,
    logical_or,
    conditional,
    comma,
    assign,
    update,      // stores operand 1, which is made from an old_value, in operand 0
    old_value,   // what the target of the nearest update holds
    call,        // of the pointer in operand 0
    statements,  // ({ body; operand 0; }), where the operand is optional
    variadic_area,
    unreachable,
  };

  // In the dialect, an integer constant that is made of literals alone has C's type only until it
  // meets a fixed-width operand.
  enum class Literal : uint8_t {
    none,
    number,
    mask,  // made with `~`, so its leading ones are bits and not a sign
  };

  Kind kind = Kind::constant;
  const Type* type = nullptr;
  Location location;
  std::vector<const Expr*> operands;
  uint64_t value = 0;
  ir::Op op{};
  BitRange bits;  // of the bit-field that it names, or whose value it is
  Entity* entity = nullptr;
  const Stmt* body = nullptr;
  bool is_reversed = false;  // a binary's operand 1 is evaluated first
  bool is_postfix = false;   // an update gives the old value
  bool has_call = false;
  uint32_t depth = 1;
  Literal literal = Literal::none;

  const Expr& operator[](size_t index) const { return *operands[index]; }
  bool is(Kind other) const { return kind == other; }
  bool is_literal() const { return literal != Literal::none; }
  bool is_comparison() const { return is(Kind::binary) && ir::is_comparison(op); }
  bool is_integer_constant() const { return is(Kind::constant) && type->is_integer(); }
  int64_t signed_value() const {
    return type->is_signed() ? as_signed(value, type->width()) : static_cast<int64_t>(value);
  }
  bool is_negative() const { return type->is_signed() && signed_value() < 0; }
  bool is_lvalue() const {
    if (is(Kind::member)) return operands[0]->is_lvalue();
    return is(Kind::entity) || is(Kind::compound_literal) || is(Kind::dereference);
  }
};

// Gives a part of an object its value. Later items override earlier ones; the rest is zero.
struct InitialItem {
  Part part;
  const Expr* value = nullptr;  // none sets the part back to zero
};

using Initialiser = std::vector<InitialItem>;

// Labels, cases, and the targets of break and continue are numbered through their function.
using LabelId = Id<struct StatementLabelTag>;

struct Case {
  uint64_t low = 0, high = 0;
  LabelId label;
};

struct Stmt {
  enum class Kind : uint8_t {
    block,       // children
    expression,  // value
    initialise,  // entity
    if_,         // value; one child or two
    loop,        // value, if any; the body, and then the step if any
    do_,         // one child; value
    switch_,     // value; one child; cases, or else `label`
    label,
    goto_,     // also break and continue
    return_,   // value, if any
    assembly,  // with an address for each name
  };

  Kind kind = Kind::block;
  Location location;
  const Expr* value = nullptr;
  std::vector<const Stmt*> children;
  Entity* entity = nullptr;
  LabelId label;        // in a loop, where continue goes
  LabelId break_label;  // of a loop or a switch
  std::vector<Case> cases;
  ir::AsmBlock assembly;
  std::vector<const Expr*> addresses;
  // What ends the lives of variables, as a block ends or as a goto or a return leaves it.
  std::vector<const Expr*> cleanups;
  bool must_unroll = false;
};

enum class Linkage : uint8_t { none, internal, external };

// Where the source says that an entity lies.
struct Placement {
  std::optional<uint16_t> address;
  std::string section;
  bool in_zero_page = false;
  bool prefers_zero_page = false;

  bool is_pinned() const { return address || !section.empty(); }
};

// An object or a function.
struct Entity {
  std::string_view name;  // none for a string or a compound literal
  const Type* type = nullptr;
  Location location;
  Linkage linkage = Linkage::none;
  uint32_t alignment = 1;
  bool is_automatic = false;
  bool is_register = false;
  bool is_string = false;
  bool is_defined = false;  // a tentative definition counts
  bool is_used = false;
  std::optional<Initialiser> initialiser;
  bool may_be_set = false;  // it is assigned to, or its address is taken
  Location first_read;
  const Expr* room = nullptr;     // points to a variable-length array
  const Entity* alias = nullptr;  // the definition for which this is another name
  LinkRequests requests;
  Placement placement;

  bool is_inline = false;
  bool is_only_inline = true;  // every declaration says inline, and none extern
  bool never_inline = false;
  bool always_inline = false;
  bool never_returns = false;
  ir::Function::Kind function_kind = ir::Function::Kind::ordinary;
  std::vector<Entity*> parameters;
  const Stmt* body = nullptr;
  Location end;

  // An inline definition serves its own unit only.
  bool is_external() const { return linkage == Linkage::external && !(body && is_only_inline); }
};

struct Unit {
  bool is_xc = false;
  Types types;
  std::deque<Expr> expressions;
  std::deque<Stmt> statements;
  std::deque<Entity> entities;
};

// A number, or the address of a static entity plus a number.
struct StaticValue {
  const Entity* base = nullptr;
  uint64_t bits = 0;
};

// The value of a scalar expression, or the address of an lvalue, if the linker can work it out.
std::optional<StaticValue> static_value(const Expr& expr);
std::optional<StaticValue> static_address(const Expr& lvalue);

// The bytes of a narrow string literal, up to its first zero.
std::string text_of(const Entity& string);

const Expr& without_conversions(const Expr& expr);
// The entity whose address this is, if any.
const Entity* addressed(const Expr& expr);
bool has_effects(const Expr* expr);

// The bytes up to the end of the last item, which a flexible array can put past the type's size.
uint32_t extent_of(const Initialiser& initialiser);

}  // namespace xcc::c

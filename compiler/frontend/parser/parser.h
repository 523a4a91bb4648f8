// A recursive-descent parser for C17. A method is named for its grammar rule, which heads it.
#pragma once

#include <map>
#include <set>
#include <utility>

#include "compiler/frontend/parser/prototypes.h"
#include "compiler/frontend/parser/scopes.h"
#include "compiler/frontend/typing/typer.h"

namespace xcc::mir {
struct OutsideName;
}

namespace xcc::c {

using Exprs = std::vector<const Expr*>;

struct Attributes {
  bool never_inline = false;
  bool never_returns = false;
  bool may_be_unused = false;
  bool is_packed = false;
  uint32_t integer_size = 0;  // from `mode`
  uint32_t alignment = 1;
  const Expr* cleanup = nullptr;
  const Token* alias = nullptr;
  LinkRequests requests;
  Placement placement;
  bool always_inline = false;
  ir::Function::Kind function_kind = ir::Function::Kind::ordinary;
};

struct Specifiers {
  const Type* type = nullptr;
  std::string_view storage;  // its keyword, if any
  bool is_inline = false;
  bool is_inferred = false;          // from the initialiser
  const Token* type_name = nullptr;  // the identifier that gave the type, if one did
  Attributes attributes;
};

struct ParameterList {
  std::vector<Entity*> entities;  // in an old-style list, they have no type yet
  Scope scope;
  Exprs sizes;
  bool has_prototype = false;
  bool is_variadic = false;
};

// One step of a declarator: "pointer to", "array of" or "function returning".
struct Derivation {
  TypeKind kind = TypeKind::pointer;
  Location location;
  Qualifiers qualifiers = 0;
  const Expr* length = nullptr;
  bool is_star = false;  // a variable length that is not given
  ParameterList parameters;
};

struct Declarator {
  std::string_view name;
  Location location;
  const Type* type = nullptr;
  Attributes attributes;
  std::optional<ParameterList> parameters;  // if it declares a function with brackets of its own
};

enum class Naming : uint8_t { required, parameter, abstract };

class Parser : TokenReader {
 public:
  Parser(std::vector<Token> tokens, Unit& unit, Prototypes& library, Diagnostics& diagnostics)
      : TokenReader(std::move(tokens), diagnostics),
        unit_(unit),
        types_(unit.types),
        typer_(unit, diagnostics),
        library_(library) {}

  void translation_unit();

 private:
  using Stmts = std::vector<const Stmt*>;
  friend class InitialiserReader;

  struct Label {
    std::string_view name;  // none for one that the parser makes
    Location location;      // of its definition, or until then of its first use
    size_t region = 0;
    bool is_defined = false;
    bool is_used = false;
    bool is_addressed = false;
  };
  struct Switch {
    Stmt* statement = nullptr;
    std::map<uint64_t, std::pair<uint64_t, Location>> ranges;  // by their first value, in order
  };
  // Where break, continue and case lead.
  struct Targets {
    LabelId break_label, continue_label;
    Switch* switch_ = nullptr;
  };
  // Code that no jump may enter, such as the scope of a variable-length array. Region 0 is the
  // function.
  struct Region {
    size_t enclosing = 0;
    std::string_view description;
    const Expr* cleanup = nullptr;  // runs on every way out
    size_t depth = 0;
    LabelId dispatch;  // where a computed goto from it leads
  };
  // A goto or a return.
  struct Jump {
    Stmt* statement = nullptr;
    size_t region = 0;
  };
  struct FunctionState {
    Entity* entity = nullptr;
    Stmts prologue;
    IdVector<LabelId, Label> labels;
    std::map<std::string_view, LabelId> label_names;
    std::vector<Jump> jumps;
    std::vector<Region> regions{{}};
    size_t region = 0;
    // Every computed goto sets this variable and goes to a switch on it.
    const Expr* computed_target = nullptr;
    std::set<std::string_view> undeclared;
    bool unrolls_next_loop = false;
  };

  // The declarators that share one list of specifiers.
  struct DeclaratorList {
    const Specifiers& specifiers;
    size_t start = 0;
    bool repeats_star = false;
  };
  struct PostponedBody {
    Entity* function = nullptr;
    Declarator declarator;
    size_t start = 0;
  };

  // parser.cpp
  Nested nest() { return {depth_, diagnostics_, here()}; }
  const Token& identifier();
  bool at_range() const { return peek().is_in_xc() && (peek().is("..") || peek().is("...")); }
  void recover(size_t start);
  [[noreturn]] void unknown_name(const Token& name, const std::string& problem);
  void finish_unit();
  void warn_of_unused(size_t first_local);

  // specifiers.cpp
  bool starts_type(size_t ahead = 0) const;
  bool starts_declaration() const;
  const Type* typedef_named(const Token& token) const;
  Specifiers specifiers(bool allows_storage);
  bool modifier(Specifiers& specifiers, Qualifiers& qualifiers, bool allows_storage);
  const Type* named_type();
  const Type* typeof_specifier();
  Qualifiers qualifiers(Attributes& found);

  // attributes.cpp
  void attributes(Attributes& found);
  void attribute_group(Attributes& found);
  void attribute(Attributes& found);
  bool attribute_with_operand(std::string_view name, Attributes& found);
  uint16_t priority();
  void take_requests(Entity& entity, const Declarator& declarator);
  void alignment_specifier(Attributes& found);
  void closing_attributes(Attributes& found);
  const Type* with_mode(const Type* type, const Declarator& declarator);
  void resolve_aliases();

  // placement.cpp
  void placement(const Token& keyword, Placement& found);
  void set_function_kind(ir::Function::Kind& kind, ir::Function::Kind asked, Location where);
  void take_placement(Entity& entity, const Declarator& declarator);
  void take_function_kind(Entity& entity, const Declarator& declarator);
  void refuse_placement(const Declarator& declarator, std::string_view what);

  // tags.cpp
  const Type* tag_specifier();
  Tag& declare_tag(std::string_view keyword, const Token* name, bool is_here);
  void record_body(Tag& tag, Attributes& found);
  void member_declaration(class RecordLayout& layout);
  unsigned bit_field_width(const Declarator& field);
  const Type* underlying_type();
  void enum_body(Tag& tag, const Type* underlying, bool is_xc_form, Attributes& found);

  // declarators.cpp
  Declarator declarator(const Specifiers& specifiers, Naming naming);
  void derivations(Naming naming, Declarator& result, std::vector<Derivation>& steps);
  bool starts_inner_declarator(Naming naming) const;
  Derivation array_suffix(Naming naming);
  Derivation function_suffix();
  Entity* parameter();
  const Type* derive(const Type* base, const Derivation& step);
  const Type* array_type(const Type* element, const Derivation& step);
  // What must be evaluated for a variably modified type is added to `sizes`.
  const Type* type_name(Exprs* sizes = nullptr);

  // variable_arrays.cpp
  const Type* variable_array(const Type* element, const Expr* length);
  const Expr* after(const Exprs& sizes, const Expr* value);
  void begin_variable_type(const Specifiers& specifiers, const Declarator& declarator, Stmts& out);
  void allocate(Entity& array, Stmts& out);
  const Expr* mark_room(Stmts& out, Location where);
  const Expr* alloca_call(Location where);

  // declarations.cpp
  void declaration(Stmts& out);
  void static_assertion();
  void init_declarator(const Specifiers& specifiers, const Declarator& declarator, Stmts& out);
  void inferred_declarator(const Specifiers& specifiers, Declarator declarator, Stmts& out);
  void begin_life(Entity& variable, const Attributes& attributes, Stmts& out);
  void bind(std::string_view name, const Name& meaning);
  void declare_typedef(const Declarator& declarator);
  Entity& declare(const Specifiers& specifiers, const Declarator& declarator);
  Entity& declare_linked(const Specifiers& specifiers, const Declarator& declarator);
  Entity& declare_implicitly(const Token& name);
  void function_definition(const Specifiers& specifiers, Declarator declarator);
  void finish_definition(Entity& function, Declarator declarator);
  const Stmt* function_body(const Exprs& sizes);
  void old_style_declarations(const std::vector<Entity*>& parameters);
  void check_old_style(const Entity& function);
  [[noreturn]] void clash(Location where, const std::string& problem, Location before);

  // initialisers.cpp
  void initialiser(Entity& object);

  // expressions.cpp
  const Expr* expression();
  const Expr* assignment();
  const Expr* conditional();
  const Expr* arm(bool is_skipped, const Expr* (Parser::*rule)());
  const Expr* integer_constant();
  const Expr* binary(int weaker);
  const Expr* cast();
  const Expr* unary();
  const Expr* size_query();
  const Expr* postfix(const Expr* operand);
  const Expr* increment(const Token& op, const Expr* target, bool is_postfix);
  const Expr* compound_literal(const Type* type);
  const Expr* primary();
  std::span<const Token> string_pieces();
  const Expr* name_use(const Token& name);
  const Expr* generic_selection();
  const Expr* kept_test(const Expr* test, Location where);
  const Expr* union_of(const Expr* value, const Type* type, Location where);
  Exprs arguments();

  // built_ins.cpp
  void declare_built_ins();
  const Expr* string_constant(std::string_view text, Location where);
  const Expr* built_in(const Token& name);
  const Expr* built_in_form(std::string_view name, Location where);
  const Expr* bit_function(const std::string& name, Location where);
  const Expr* library_function(std::string_view name, Location where);
  const Expr* library_call(std::string_view name, Exprs arguments, Location where);
  void check_library_names();

  // jumps.cpp
  LabelId new_label() { return function_.labels.add({.region = function_.region}); }
  LabelId named_label(const Token& name);
  LabelId used_label();
  LabelId define_label(const Token& name);
  void local_labels();
  const Expr* label_address(Location where);
  const Stmt* computed_goto(Location where);
  size_t cleaned_region(size_t region) const;
  LabelId dispatch_label(size_t region);
  const Stmt* dispatcher();
  const Stmt* jump(Stmt stmt);
  void open_region(std::string_view description, const Expr* cleanup = nullptr);
  size_t leave_regions(size_t region, size_t outer, Stmt& leaving) const;
  void resolve_jumps();

  // statements.cpp
  Stmt* add(Stmt stmt) { return &unit_.statements.emplace_back(std::move(stmt)); }
  const Stmt* evaluate(const Expr* value) {
    return add({Stmt::Kind::expression, value->location, value});
  }
  Stmt* block();
  void block_item(Stmts& out);
  const Stmt* statement();
  const Stmt* body(Targets targets);
  const Stmt* unlabelled_statement();
  bool starts_label() const;
  const Stmt* label();
  LabelId case_label(const Token& keyword);
  std::pair<uint64_t, uint64_t> case_range(const Type* type);
  const Expr* condition();
  const Expr* bracketed_condition();
  const Stmt* if_statement(Location where);
  const Stmt* unrolled_loop();
  Stmt* new_loop(Stmt::Kind kind, Location where);
  void loop_body(Stmt& loop);
  const Stmt* while_statement(Location where);
  const Stmt* do_statement(Location where);
  const Stmt* for_statement(Location where);
  void for_clauses(Location where, Stmts& out);
  const Stmt* switch_statement(Location where);
  const Stmt* jump_statement(const Token& keyword);
  const Stmt* return_statement(Location where);
  const Stmt* expression_statement(std::string_view closer);
  const Expr* statement_expression(Location where);

  // assembly.cpp
  const Stmt* assembly_statement(Location where);
  const Stmt* assembly_block(const struct AsmText& source, Location where,
                             const std::optional<struct Clobbers>& listed);
  std::optional<Clobbers> clobbers();
  const Stmt* string_assembly(Location where);
  const Expr* assembly_operand(const mir::OutsideName& used, Location where);

  // xc/declarations.cpp
  void declare_xc_names();
  bool restates_xc_type(const Declarator& declarator);
  bool lacks_semicolon() const;
  Declarator later_declarator(DeclaratorList& list);
  void annotations(Attributes& found);
  bool postpone_body(Entity& function, Declarator& declarator);
  void read_postponed_bodies();
  void index_function_heads();
  bool declare_ahead(const Token& name);

  // xc/loops.cpp
  bool starts_for_in() const;
  void for_in(Location where, Stmts& out);
  Entity& loop_variable(Declarator declarator, const Expr* value, Stmts& out);
  void array_loop(const Declarator& declarator, const Expr* array, Stmt& loop, Stmts& out);
  struct LoopRange loop_range(const Expr* first, size_t start);
  void range_loop(Declarator declarator, const LoopRange& range, Stmt& loop, Stmts& out);
  const Expr* xc_member(const Expr* operand, const Token& name);
  const Expr* length_of(const Expr& array, Location where);

  // xc/stdio.cpp
  bool use_declaration();
  const Expr* stdio_use(const Token& name);

  Unit& unit_;
  Types& types_;
  Typer typer_;
  Prototypes& library_;
  Scopes scopes_;
  std::unordered_map<std::string_view, Entity*> linked_;  // all that have linkage
  FunctionState function_;
  Targets targets_;
  std::map<std::string_view, Entity*> library_functions_;
  std::vector<std::pair<Entity*, const Token*>> aliases_;
  Exprs sizes_;  // these set the sizes of the variable-length arrays in the type at hand
  unsigned depth_ = 0;
  std::vector<PostponedBody> postponed_;
  std::map<std::string_view, size_t> function_heads_;  // where each one's declaration starts
  bool uses_stdio_ = false;
};

// Gives a variable a value for as long as it lives.
template <class T>
class Overridden {
 public:
  Overridden(T& variable, T value) : variable_(variable), old_(std::move(variable)) {
    variable_ = std::move(value);
  }
  Overridden(const Overridden&) = delete;
  ~Overridden() { variable_ = std::move(old_); }

 private:
  T& variable_;
  T old_;
};

}  // namespace xcc::c

// Turns statements into the bytes of segments. As in ca65 there is one pass, which fixes the length
// of each instruction; values that need later names are filled in at the end.
#pragma once

#include "semantics/ca65/expander.h"
#include "semantics/ca65/names.h"

namespace xcc::ca65 {

class Assembler {
 public:
  Assembler(const File& source, const Settings& settings);

  // Throws InputError.
  ir::Module run() &&;

 private:
  // How a value is stored.
  enum class Field : uint8_t { byte, low, high, word, big_word, double_word, branch };

  struct Fixup {
    Field field;
    Value at;
    Expression expression;
    Place place;
  };

  struct Export {
    Reference name;
    bool can_import = false;  // `.global`
    Place place;
  };

  struct Assertion {
    Expression expression;
    bool is_error = false;
    std::string message;
    Place place;
  };

  // A `.proc`, `.scope`, `.enum`, `.struct` or `.union` that is open.
  struct Block {
    std::string kind;
    bool has_scope = true;
    Value start;
    int64_t next = 0;  // the next enumerator, or the size of a record so far
    Place place;
  };

  using Directive = void (*)(Assembler&, Cursor&);
  static const std::map<std::string_view, Directive> kDirectives;

  // assembler.cpp
  template <class Body>
  bool attempt(const Place& place, Body body);
  void statement(Cursor in);
  void label(const std::string& name);
  void instruction(const Token& mnemonic, Tokens rest);
  Expression expression(Cursor& in);
  int64_t number(Cursor& in);
  int64_t number(Cursor& in, int64_t least, int64_t most);
  Value here();
  void emit(size_t count, uint8_t byte, bool starts_instruction = false);
  void emit(Field field, Expression expression);
  void fill_in(const Fixup& fixup);
  Value final_value(const Expression& expression);
  SymbolId import(const Reference& name, const Place& place);
  void add_export(const Export& exported);
  void check(const Assertion& assertion);
  void finish();
  void report(std::string_view severity, const Place& place, const std::string& message);

  // directives.cpp
  void select_segment(const std::string& name, bool is_zero_page);
  void segment(Cursor& in);
  void pop_segment();
  void data(Cursor& in, Field field);
  void emit_text(const std::string& text);
  void reserve(Cursor& in);
  void align(Cursor& in);
  void include_binary(Cursor& in);
  void share(Cursor& in, bool imports, bool exports, bool is_zero_page);
  void open(const std::string& kind, const std::string& name);
  void close(const std::string& kind);
  void member(Cursor& in);
  void assertion(Cursor& in);

  const Settings& settings_;
  Expander expander_;
  Names names_;
  ir::Module unit_;
  std::map<std::string, SymbolId> segments_, imports_;
  SymbolId segment_;
  std::vector<SymbolId> pushed_segments_;
  std::vector<Block> blocks_;
  std::vector<Fixup> fixups_;
  std::map<std::string, Export> exports_;
  std::vector<Assertion> assertions_;
  std::array<uint8_t, 256> character_map_{};
  // The label of this line, whose size is what the line emits.
  std::pair<Names::Definition*, const Line*> last_label_{};
  bool imports_unknown_names_ = false, forces_range_ = false;
  std::vector<std::string> errors_;
};

}  // namespace xcc::ca65

// The scopes of an assembly file, the names in them, and expressions over those names.
#pragma once

#include <array>
#include <deque>
#include <map>
#include <optional>
#include <set>

#include "semantics/ca65/line.h"
#include "semantics/ca65/value.h"

namespace xcc::ca65 {

// A use of a name, which may be defined later.
struct Reference {
  size_t scope = 0;               // where the search starts
  std::vector<std::string> path;  // the scopes, and then the name

  std::string spelling() const;
};

// In postfix order.
struct Term {
  enum class Kind : uint8_t { value, reference, unary, binary };
  Kind kind = Kind::value;
  std::string_view op;
  Value value;
  Reference reference;
};
using Expression = std::vector<Term>;

// Everything here throws Mistake.
class Names {
 public:
  struct Definition {
    std::optional<Value> value;
    Expression pending;  // for as long as it needs a name that is not defined
    bool is_variable = false;
    std::optional<int64_t> size;
  };

  // An unnamed scope can only be seen into from inside.
  void open_scope(const std::string& name);
  void close_scope(std::optional<int64_t> size);

  // The empty name is the next unnamed label.
  Definition& define(const std::string& name, Expression expression, bool is_variable = false);
  void import(const Reference& name, SymbolId base);
  void declare_zero_page(const std::string& name) { zero_page_names_.insert(name); }
  void declare_zero_page(SymbolId base) { zero_page_bases_.insert(base); }

  Reference refer_to(std::vector<std::string> path, bool from_top = false) const;
  Reference refer_to_unnamed(int64_t distance) const;
  Definition* find(const Reference& reference);
  int64_t size_of(const Reference& reference);

  // Nothing if it needs a name that is not defined, and then `missing` is that one.
  std::optional<Value> evaluate(const Expression& expression);
  // Whether ca65, with what it has read so far, takes it for an address in page zero.
  bool is_zero_page(const Expression& expression);

  Reference missing;

 private:
  struct Scope {
    size_t parent = 0;
    std::map<std::string, size_t> children;
    std::map<std::string, Definition> names;
    std::optional<int64_t> size;
  };

  std::optional<size_t> find_scope(size_t from, std::span<const std::string> path) const;
  std::optional<Value> evaluate(const Expression& expression, unsigned depth);
  std::optional<Value> value_of(const Term& term, unsigned depth);

  std::deque<Scope> scopes_{1};
  size_t current_ = 0;
  size_t full_names_ = 0;  // each begins a new range for cheap labels
  int64_t unnamed_labels_ = 0;
  size_t retried_terms_ = 0;
  std::set<std::string> zero_page_names_;
  std::set<SymbolId> zero_page_bases_;
};

// What an expression can refer to, where it stands.
struct Context {
  Names& names;
  Value here;
  const std::array<uint8_t, 256>& character_map;
};

Expression parse_expression(Cursor& in, const Context& context);

// ['::'] name {'::' name}
Reference parse_reference(Cursor& in, const Names& names);

}  // namespace xcc::ca65

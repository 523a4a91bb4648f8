#include "semantics/ca65/names.h"

#include <fmt/core.h>

#include "semantics/ca65/limits.h"

namespace xcc::ca65 {

// What follows a '#' tells apart the cheap labels, and the locals of macros, that are spelled
// alike.
std::string Reference::spelling() const {
  std::string text;
  for (const std::string& name : path)
    text += (text.empty() ? "" : "::") + name.substr(0, name.find('#'));
  return text;
}

void Names::open_scope(const std::string& name) {
  if (!name.empty() && !scopes_[current_].children.try_emplace(name, scopes_.size()).second)
    throw Mistake{fmt::format("the scope '{}' is defined twice", name)};
  scopes_.push_back({.parent = current_});
  current_ = scopes_.size() - 1;
}

void Names::close_scope(std::optional<int64_t> size) {
  scopes_[current_].size = size;
  current_ = scopes_[current_].parent;
}

Names::Definition& Names::define(const std::string& name, Expression expression, bool is_variable) {
  const std::optional<Value> value = evaluate(expression);
  const Reference place = name.empty() ? refer_to_unnamed(1) : refer_to({name});
  if (name.empty()) ++unnamed_labels_;
  if (!name.empty() && name[0] != '@') ++full_names_;
  const auto [entry, is_new] = scopes_[place.scope].names.try_emplace(place.path[0]);
  if (!is_new && !(is_variable && entry->second.is_variable))
    throw Mistake{fmt::format("'{}' is defined twice", place.spelling())};
  return entry->second = {value, value ? Expression{} : std::move(expression), is_variable};
}

void Names::import(const Reference& name, SymbolId base) {
  const Definition& definition =
      scopes_[name.scope]
          .names.try_emplace(name.path[0], Definition{Value{.base = base}})
          .first->second;
  if (!definition.value || definition.value->base != base)
    throw Mistake{fmt::format("'{}' is both defined and imported", name.spelling())};
}

Reference Names::refer_to(std::vector<std::string> path, bool from_top) const {
  if (path[0].starts_with('@')) return {0, {fmt::format("{}#{}", path[0], full_names_)}};
  return {from_top ? 0 : current_, std::move(path)};
}

Reference Names::refer_to_unnamed(int64_t distance) const {
  return {0, {fmt::format(":#{}", unnamed_labels_ + distance - (distance > 0 ? 1 : 0))}};
}

std::optional<size_t> Names::find_scope(size_t from, std::span<const std::string> path) const {
  while (from != 0 && !scopes_[from].children.contains(path[0])) from = scopes_[from].parent;
  for (const std::string& name : path) {
    const auto child = scopes_[from].children.find(name);
    if (child == scopes_[from].children.end()) return std::nullopt;
    from = child->second;
  }
  return from;
}

Names::Definition* Names::find(const Reference& reference) {
  const std::span path(reference.path);
  std::optional<size_t> scope = reference.scope;
  if (path.size() > 1) scope = find_scope(reference.scope, path.first(path.size() - 1));
  for (; scope; scope = scopes_[*scope].parent) {
    const auto found = scopes_[*scope].names.find(path.back());
    if (found != scopes_[*scope].names.end()) return &found->second;
    if (*scope == 0 || path.size() > 1) break;
  }
  return nullptr;
}

int64_t Names::size_of(const Reference& reference) {
  const std::optional<size_t> scope = find_scope(reference.scope, reference.path);
  if (scope && scopes_[*scope].size) return *scopes_[*scope].size;
  const Definition* definition = find(reference);
  if (definition && definition->size) return *definition->size;
  throw Mistake{fmt::format("the size of '{}' is not known here", reference.spelling())};
}

std::optional<Value> Names::value_of(const Term& term, unsigned depth) {
  if (term.kind == Term::Kind::value) return term.value;
  Definition* definition = find(term.reference);
  if (!definition) {
    missing = term.reference;
    return std::nullopt;
  }
  if (definition->value) return definition->value;
  retried_terms_ += definition->pending.size();
  if (depth == kMaxNesting || retried_terms_ > kMaxExpansion) {
    throw Mistake{fmt::format("'{}' depends on itself, or on too many names that follow it",
                              term.reference.spelling()),
                  true};
  }
  return definition->value = evaluate(definition->pending, depth + 1);
}

std::optional<Value> Names::evaluate(const Expression& expression) {
  return evaluate(expression, 0);
}

std::optional<Value> Names::evaluate(const Expression& expression, unsigned depth) {
  std::vector<Value> stack;
  for (const Term& term : expression) {
    if (term.kind == Term::Kind::unary) {
      stack.back() = apply_operator(term.op, stack.back());
    } else if (term.kind == Term::Kind::binary) {
      const Value right = stack.back();
      stack.pop_back();
      stack.back() = apply_operator(term.op, stack.back(), right);
    } else if (const std::optional<Value> value = value_of(term, depth)) {
      stack.push_back(*value);
    } else {
      return std::nullopt;
    }
  }
  return stack.back();
}

// A number goes by its value. Anything else is as wide as the widest name in it.
bool Names::is_zero_page(const Expression& expression) {
  const std::optional<Value> whole = evaluate(expression);
  if (whole && !whole->base) return whole->is_byte();
  std::vector<bool> stack;
  for (const Term& term : expression) {
    if (term.kind == Term::Kind::unary) {
      stack.back() = stack.back() || term.op == "<" || term.op == ">" || term.op == "^";
    } else if (term.kind == Term::Kind::binary) {
      const bool right = stack.back();
      stack.pop_back();
      stack.back() = stack.back() && right;
    } else {
      const std::optional<Value> value = value_of(term, 0);
      const bool is_named = term.kind == Term::Kind::reference;
      stack.push_back(
          (is_named ? zero_page_names_.contains(term.reference.path.back()) : !value->base) ||
          (value && (value->is_byte() || zero_page_bases_.contains(value->base))));
    }
  }
  return stack.back();
}

}  // namespace xcc::ca65

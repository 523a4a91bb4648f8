// What each identifier means at a point of the program.
#pragma once

#include "compiler/frontend/ast/ast.h"

namespace xcc::c {

// One of the three is set.
struct Name {
  Location location;
  Entity* entity = nullptr;
  const Type* type = nullptr;
  const Expr* enumerator = nullptr;
};

struct Scope {
  std::unordered_map<std::string_view, Name> names;
  std::unordered_map<std::string_view, Tag*> tags;
  std::unordered_map<std::string_view, LabelId> labels;  // those that `__label__` declares
};

class Scopes {
 public:
  // Keeps a scope open for as long as it lives.
  class Open {
   public:
    explicit Open(Scopes& scopes, Scope scope = {}) : scopes_(scopes) {
      scopes_.stack_.push_back(std::move(scope));
    }
    Open(const Open&) = delete;
    ~Open() { scopes_.stack_.pop_back(); }

   private:
    Scopes& scopes_;
  };

  Scope& innermost() { return stack_.back(); }
  bool is_file_scope() const { return stack_.size() == 2; }
  // It lies outside the file's, so a program can give its names another meaning.
  Scope& built_in() { return stack_.front(); }

  const Name* find(std::string_view name) const { return find(&Scope::names, name); }
  Tag* find_tag(std::string_view name) const {
    Tag* const* found = find(&Scope::tags, name);
    return found ? *found : nullptr;
  }
  std::vector<std::string_view> all_names() const {
    std::vector<std::string_view> names;
    for (const Scope& scope : stack_) {
      for (const auto& entry : scope.names) names.push_back(entry.first);
    }
    return names;
  }
  const LabelId* find_label(std::string_view name) const { return find(&Scope::labels, name); }

 private:
  template <class Table>
  const typename Table::mapped_type* find(Table Scope::* table, std::string_view name) const {
    for (auto scope = stack_.rbegin(); scope != stack_.rend(); ++scope) {
      const Table& entries = (*scope).*table;
      if (const auto found = entries.find(name); found != entries.end()) return &found->second;
    }
    return nullptr;
  }

  std::deque<Scope> stack_{2};
};

}  // namespace xcc::c

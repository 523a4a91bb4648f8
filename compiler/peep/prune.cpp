// An item is a routine or a variable: a scope at the top level, or the lines from a label there to
// the next one in the same segment. It needs the items that it names, and those that it may run or
// point on into. Lines that are in no item, such as constants and macros, are shared.
#include "compiler/peep/prune.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "compiler/peep/reading/survey.h"
#include "compiler/peep/reading/syntax.h"
#include "compiler/peep/shared_lines.h"
#include "semantics/support/error.h"

namespace xcc::peep {
namespace {

using Kind = Statement::Kind;
using ItemSet = std::set<size_t>;

bool has_full_label(const Statement& statement) {
  return !statement.is_hidden && !statement.label.empty() && statement.label != kUnnamed &&
         statement.label[0] != '@';
}

bool is_directive(const Statement& statement) {
  return !statement.body().empty() && statement.body()[0].kind == ca65::Token::Kind::directive;
}

// The opcodes of BIT, which swallow the next instruction.
bool is_skip(const Statement& statement) {
  const ca65::Tokens body = statement.body();
  return body.size() == 2 && (body[1].value == 0x24 || body[1].value == 0x2C);
}

class Items {
 public:
  Items(const ca65::File& file, const Dialect& dialect)
      : listing_(read_listing(file, dialect)), statements_(listing_.statements) {
    if (!listing_.refusal.empty())
      throw InputError(listing_.refusal + ", so nothing can be removed");
    divide();
    follow_uses();
    for (const std::vector<size_t>& strand : listing_.strands) follow_flow(strand);
  }

  std::set<std::string> exports() const {
    std::set<std::string> names;
    for (const auto& [name, item] : exports_) names.insert(name);
    return names;
  }

  ItemSet needed_by(const std::set<std::string>& roots) const {
    std::vector<size_t> start = pinned_;
    for (const std::string& root : roots) {
      const auto& names = exports_.contains(root) ? exports_ : named_;
      if (!names.contains(root))
        throw InputError(fmt::format("{}: '{}' is not defined here", listing_.path, root));
      start.push_back(names.at(root));
    }
    return closure(start, &Item::needs);
  }

  // The first part also takes what must be kept in any case.
  std::vector<ca65::File> parts() const {
    const SharedLines shared(listing_, shared_lines_);
    std::vector<ca65::File> files;
    ItemSet done{kNowhere};
    for (const auto& [name, item] : exports_) {
      if (done.contains(item)) continue;
      std::vector<size_t> start = files.empty() ? pinned_ : std::vector<size_t>{};
      start.push_back(item);
      const ItemSet part = closure(start, &Item::ties);
      done.insert(part.begin(), part.end());
      const SharedLines::Excerpt excerpt = shared.complete(lines_of(part), files.empty());
      files.push_back({name + ".s", text_of(part, {excerpt.lines.begin(), excerpt.lines.end()},
                                            listing_.has_unseen_text ? nullptr : &excerpt.names,
                                            files.empty())});
    }
    if (files.empty()) throw InputError(listing_.path + ": it exports no routine or variable");
    return files;
  }

  std::string text_of(const ItemSet& kept) const {
    std::vector<size_t> lines = lines_of(kept);
    std::ranges::copy(shared_lines_, std::back_inserter(lines));
    return text_of(kept, std::move(lines), nullptr, true);
  }

 private:
  struct Item {
    std::vector<size_t> lines;
    std::vector<size_t> needs;
    std::vector<size_t> ties;  // the items that must share its file
    std::vector<std::string> imports;
    bool is_named = false, is_pointed_into = false;
  };

  template <class Stays>
  static std::string list_line(const Statement& statement, Stays stays) {
    const std::vector<ca65::Tokens> parts = ca65::split_at_commas(statement.body().subspan(1));
    std::string names;
    size_t count = 0;
    for (const ca65::Tokens part : parts) {
      if (!part.empty() && stays(part[0].text)) names += (count++ == 0 ? "" : ", ") + spell(part);
    }
    if (count == parts.size()) return statement.line.text + "\n";
    return count == 0 ? "" : fmt::format("        {} {}\n", statement.body()[0].text, names);
  }

  std::vector<size_t> lines_of(const ItemSet& kept) const {
    std::vector<size_t> lines;
    for (const size_t item : kept) std::ranges::copy(items_[item].lines, std::back_inserter(lines));
    return lines;
  }

  // Without a set of names that are mentioned, all imports stay.
  std::string text_of(const ItemSet& kept, std::vector<size_t> lines,
                      const std::set<std::string>* mentioned, bool exports_numbers) const {
    std::set<std::string> imports;
    for (const size_t item : kept) {
      std::ranges::copy_if(
          items_[item].imports, std::inserter(imports, imports.end()),
          [&](const std::string& name) { return !kept.contains(exports_.at(name)); });
    }
    std::ranges::sort(lines);
    std::string text;
    for (const std::string& name : imports)
      text +=
          fmt::format("        {} {}\n", zero_page_.contains(name) ? ".importzp" : ".import", name);
    for (size_t k = 0; k < lines.size(); ++k) {
      const Statement& statement = statements_[lines[k]];
      const bool is_overruled = k + 1 < lines.size() && statement.starts_with(".segment") &&
                                statement.body().size() == 2 &&
                                statements_[lines[k + 1]].starts_with(".segment") &&
                                lines[k + 1] != lines[k] + 1;
      if (is_overruled) continue;
      const auto stays = [&](const std::string& name) {
        const auto item = exports_.find(name);
        if (item == exports_.end() || imports_names(statement))
          return item_of_[lines[k]] != kNowhere || mentioned == nullptr ||
                 mentioned->contains(name);
        return item->second == kNowhere ? exports_numbers : kept.contains(item->second);
      };
      const bool is_list = exports_names(statement) || imports_names(statement);
      text += is_list ? list_line(statement, stays) : statement.line.text + "\n";
    }
    return text;
  }

  ItemSet closure(std::vector<size_t> open, std::vector<size_t> Item::* edges) const {
    ItemSet found;
    while (!open.empty()) {
      const size_t item = open.back();
      open.pop_back();
      if (item != kNowhere && found.insert(item).second)
        std::ranges::copy(items_[item].*edges, std::back_inserter(open));
    }
    return found;
  }

  size_t new_item() {
    items_.emplace_back();
    return items_.size() - 1;
  }

  void tie(size_t from, size_t to) {
    if (from == kNowhere || to == kNowhere || from == to) return;
    items_[from].needs.push_back(to);
    items_[from].ties.push_back(to);
    items_[to].ties.push_back(from);
  }

  void divide() {
    std::set<size_t> aliases, marks;  // assignments that name a label, and those that use `*`
    for (const Use& use : listing_.uses) {
      if (use.from == kNowhere || statements_[use.from].kind != Kind::assignment) continue;
      if (use.from == use.to) marks.insert(use.from);
      if (statements_[use.to].kind != Kind::assignment || aliases.contains(use.to) ||
          marks.contains(use.to))
        aliases.insert(use.from);
    }
    std::vector<size_t> current(listing_.segments.size(), kNowhere);
    size_t scope = kNowhere;
    for (size_t i = 0; i < statements_.size(); ++i) {
      const Statement& statement = statements_[i];
      size_t& open = current[statement.segment];
      const bool was_inside = i > 0 && statements_[i - 1].scope != 0;
      size_t item = kNowhere;
      if (was_inside || statement.scope != 0) {
        item = scope = was_inside ? scope : new_item();
        if (statement.makes_bytes() || !was_inside) open = item;
      } else if (aliases.contains(i) && !marks.contains(i)) {
        item = new_item();
      } else if (has_full_label(statement)) {
        item = open = new_item();
      } else if (marks.contains(i) || is_placed(statement)) {
        if (open == kNowhere) pinned_.push_back(open = new_item());
        item = open;
      } else if (statement.kind == Kind::blank && !statement.is_hidden) {
        item = open;
      }
      assign(i, selects_segment(statement) ? kNowhere : item);
    }
  }

  // Includes and conditions that come before all items are taken for definitions.
  bool is_placed(const Statement& statement) const {
    const bool is_preamble = items_.empty() && statement.kind == Kind::opaque &&
                             (statement.is_hidden || is_directive(statement));
    return !is_preamble &&
           (statement.makes_bytes() || (!statement.label.empty() && !statement.is_hidden));
  }

  void assign(size_t index, size_t item) {
    const Statement& statement = statements_[index];
    item_of_.push_back(item);
    (item == kNowhere ? shared_lines_ : items_[item].lines).push_back(index);
    if (!statement.name.empty()) named_[statement.name] = item;
    // The linker's script may give a meaning to any other segment.
    const bool is_usual =
        is_among(listing_.segments[statement.segment], "CODE RODATA DATA BSS ZEROPAGE");
    const bool may_act_outside =
        statement.kind == Kind::opaque &&
        (statement.scope == 0 || (!statement.is_hidden && is_directive(statement)));
    if (item != kNowhere && (may_act_outside || (statement.makes_bytes() && !is_usual)))
      pinned_.push_back(item);
  }

  void follow_uses() {
    std::map<size_t, std::string> exported;  // by statement
    for (const Use& use : listing_.uses) {
      if (use.kind != Use::Kind::exported || use.from == kNowhere) continue;
      const std::string& name = statements_[use.to].name;
      const std::string& spelling = exported[use.to] = name.substr(name.rfind(':') + 1);
      exports_[spelling] = item_of_[use.to];
      if (statements_[use.from].body()[0].text.ends_with("zp") ||
          listing_.segments[statements_[use.to].segment] == "ZEROPAGE")
        zero_page_.insert(spelling);
    }
    const Reach reach(listing_);
    const size_t macros = new_item();  // stands for all hidden text
    pinned_.push_back(macros);
    for (const Use& use : listing_.uses) {
      const size_t to = item_of_[use.to];
      if (to == kNowhere) continue;
      items_[to].is_named = true;
      items_[to].is_pointed_into |= use.kind == Use::Kind::address && !listing_.is_cc65;
      if (use.kind == Use::Kind::exported && use.from != kNowhere) continue;
      const size_t from =
          use.from == kNowhere || item_of_[use.from] == kNowhere ? macros : item_of_[use.from];
      follow(use, from, reach, exported.contains(use.to) ? exported[use.to] : "");
    }
    for (size_t i = 0; i < statements_.size() && !items_[macros].ties.empty(); ++i) {
      if (statements_[i].kind != Kind::opaque || item_of_[i] == kNowhere) continue;
      items_[macros].ties.push_back(item_of_[i]);
      items_[item_of_[i]].ties.push_back(macros);
    }
  }

  void follow(Use use, size_t from, const Reach& reach, const std::string& exported) {
    const size_t to = item_of_[use.to];
    const bool can_import =
        !exported.empty() && use.from != kNowhere && exported == statements_[use.to].name &&
        statements_[use.from].mode != Mode::relative && item_of_[use.from] != kNowhere &&
        statements_[use.from].kind != Kind::assignment;
    if (can_import) {
      items_[from].needs.push_back(to);
      items_[from].imports.push_back(exported);
    } else {
      tie(from, to);
    }
    // `:++` counts the labels on its way.
    if (statements_[use.to].label == kUnnamed) use.until = use.from;
    if (listing_.is_cc65 && use.back == 0) return;
    const auto [first, last] = reach.of(use);
    for (size_t i = first; i != kNowhere && i <= last; i = listing_.after(i)) tie(to, item_of_[i]);
  }

  // A label that nothing names goes on with the table before it.
  void follow_flow(const std::vector<size_t>& strand) {
    size_t item = kNowhere;
    bool runs_on = false, awaits_bytes = false;
    for (const size_t i : strand) {
      const Statement& statement = statements_[i];
      const bool has_place = statement.makes_bytes() ||
                             (!statement.name.empty() && statement.kind != Kind::assignment);
      if (!has_place) continue;
      if (const size_t next = item_of_[i]; next != item && next != kNowhere) {
        const bool goes_on =
            item != kNowhere && items_[item].is_pointed_into && !items_[next].is_named;
        if (item == kNowhere && runs_on) pinned_.push_back(next);
        if (runs_on || awaits_bytes || goes_on) tie(item, next);
        items_[next].is_pointed_into |= goes_on;
        item = next;
      }
      awaits_bytes = !statement.makes_bytes();
      if (statement.kind == Kind::instruction) runs_on = !statement.ends_flow();
      runs_on |= statement.kind == Kind::opaque
                     ? item != kNowhere || statement.op != Op::nop
                     : statement.kind == Kind::data && is_skip(statement);
    }
  }

  const Listing listing_;
  const std::vector<Statement>& statements_;
  std::vector<Item> items_;
  std::vector<size_t> item_of_, shared_lines_, pinned_;
  std::map<std::string, size_t> named_, exports_;
  std::set<std::string> zero_page_;
};

}  // namespace

std::string remove_unused(const ca65::File& file, const Dialect& dialect,
                          const std::optional<std::set<std::string>>& roots) {
  const Items items(file, dialect);
  if (!roots && items.exports().empty())
    throw InputError(file.path + ": it exports nothing, so name what to keep with --root");
  return items.text_of(items.needed_by(roots.value_or(items.exports())));
}

std::set<std::string> names_needed(const ca65::File& library, const ca65::File& program,
                                   const Dialect& dialect) {
  const std::set<std::string> offered = Items(library, dialect).exports();
  const Listing listing = read_listing(program, dialect);
  std::set<std::string> needed;
  const auto scan = [&](const ca65::Line& line) {
    for (const ca65::Token& token : line.tokens) {
      if (offered.contains(token.text)) needed.insert(token.text);
    }
  };
  // ca65 drops an import that nothing uses.
  for (const Statement& statement : listing.statements) {
    if (!imports_names(statement)) scan(statement.line);
  }
  std::ranges::for_each(listing.included, scan);
  return needed;
}

std::vector<ca65::File> split(const ca65::File& library, const Dialect& dialect) {
  return Items(library, dialect).parts();
}

}  // namespace xcc::peep

// Reads an initialiser into a flat list of the scalars and records that it sets.
#include "compiler/frontend/ast/static_bytes.h"
#include "compiler/frontend/parser/parser.h"
#include "compiler/frontend/source/limits.h"

namespace xcc::c {
namespace {

// A position among the elements or members of an aggregate. A scalar in braces is its own only
// part.
struct Cursor {
  Part whole;
  uint32_t index = 0;

  bool is_past_end() const {
    const Type& type = *whole.type;
    if (type.is_array()) return type.length && index >= *type.length;
    return index >= (type.is_record() ? type.tag->members.size() : 1);
  }
  Part current() const {
    const Type& type = *whole.type;
    if (type.is_array()) return {type.target, whole.offset + index * type.target->size()};
    return type.is_record() ? type.tag->members[index].moved(whole.offset) : whole;
  }
  void advance() { index = whole.type->is_union() ? whole.type->tag->members.size() : index + 1; }
};

// From the object of the nearest braces down through those whose braces are left out.
using Path = std::vector<Cursor>;

// `[first ... last]` sets the last element, and then so many before it.
struct Repeat {
  uint32_t count = 0;
  uint32_t stride = 0;
};

// An item as it is written. One with no value starts an aggregate afresh or, if it has a member,
// chooses that member of a union.
struct Step {
  InitialItem item;
  std::optional<uint32_t> member;
};

// Leaves out the steps that have nothing to undo. A union keeps only the member that is set last.
Initialiser items_of(const std::vector<Step>& steps) {
  Initialiser items;
  uint32_t extent = 0;
  std::map<std::pair<uint32_t, const Tag*>, uint32_t> members;  // of the union at each offset
  for (const auto& [item, member] : steps) {
    const Part& part = item.part;
    if (member) {
      const auto chosen = members.try_emplace({part.offset, part.type->tag}, *member).first;
      if (std::exchange(chosen->second, *member) == *member) continue;
    }
    if (item.value) extent = std::max(extent, part.offset + part.size());
    if (item.value || part.offset < extent) items.push_back(item);
  }
  return items;
}

bool is_string_for(const Expr& value, const Type& type) {
  return value.is(Expr::Kind::entity) && value.entity->is_string && type.is_array() &&
         type.target->is_integer() && type.target->size() == value.type->target->size();
}

}  // namespace

class InitialiserReader {
 public:
  InitialiserReader(Parser& parser, const Entity& object)
      : parser_(parser), diagnostics_(parser.diagnostics_), is_static_(!object.is_automatic) {}

  // initialiser: assignment | "{" list
  // Gives the number of elements, if the part is an array.
  uint32_t initialiser(Part part) {
    if (parser_.accept("{")) return list(part);
    return set(part, parser_.assignment());
  }

  std::vector<Step> steps;

 private:
  // list: [[designation] initialiser ("," [designation] initialiser)* [","]] "}"
  uint32_t list(Part whole) {
    const Nested level = parser_.nest();
    if (parser_.peek().is("}")) diagnostics_.extension(parser_.here(), "an empty initialiser");
    reset(whole);
    Path path{{whole}};
    uint32_t count = 0;
    for (bool is_first = true; !parser_.peek().is("}"); is_first = false) {
      std::vector<Repeat> repeats;
      const bool is_designated = designation(path, repeats);
      const size_t first_step = steps.size();
      const Expr* value = parser_.peek().is("{") ? nullptr : parser_.assignment();
      if (value && is_first && !is_designated && is_string_for(*value, *whole.type)) {
        count = set(whole, value);
        path[0] = {{basic(TypeKind::void_)}, 1};
      } else if (path.back().is_past_end()) {
        excess(value);
      } else {
        count = std::max(count, path[0].index + 1);
        element(path, value);
        for (; !repeats.empty(); repeats.pop_back()) repeat(first_step, repeats.back());
      }
      if (!parser_.accept(",")) break;
    }
    parser_.expect("}");
    return count;
  }

  // Sets the part at the end of the path, with a list if there is no value, and moves on.
  void element(Path& path, const Expr* value) {
    const Location where = value ? value->location : parser_.here();
    for (;;) {
      const Part part = path.back().current();
      if (part.offset + part.size() > kMaxObjectSize || path.back().index >= kMaxObjectSize) {
        diagnostics_.fail(where, "array is too large: the limit is {} bytes", kMaxObjectSize);
      }
      choose_members(path);
      if (!value) {
        initialiser(part);
        break;
      }
      if (!part.type->is_aggregate() || is_string_for(*value, *part.type) ||
          (part.type->is_record() && part.type->tag == value->type->tag)) {
        set(part, value);
        break;
      }
      path.push_back({part});
      if (path.back().is_past_end()) {
        diagnostics_.fail(where, "an empty aggregate needs braces of its own");
      }
    }
    for (path.back().advance(); path.size() > 1 && path.back().is_past_end();
         path.back().advance()) {
      path.pop_back();
    }
  }

  void choose_members(const Path& path) {
    for (const auto& [whole, index] : path) {
      if (whole.type->is_union()) steps.push_back({{whole}, index});
    }
  }

  void excess(const Expr* value) {
    diagnostics_.warning(Warning::excess_initializers, value ? value->location : parser_.here(),
                         "more initialisers than the object has room for");
    if (!value && parser_.accept("{")) parser_.skip_group("}");
  }

  // Puts the steps for the earlier elements of a range before those for its last.
  void repeat(size_t first_step, Repeat range) {
    const std::vector<Step> last(steps.begin() + static_cast<ptrdiff_t>(first_step), steps.end());
    if (steps.size() + last.size() * range.count > kMaxTokens) {
      diagnostics_.fatal(parser_.here(), "too many initialisers: the limit is {}", kMaxTokens);
    }
    for (const Step& step : last) {
      if (const Expr* value = step.item.value; value && has_effects(value))
        diagnostics_.fail(value->location, "a range's initialiser cannot have side effects");
    }
    steps.resize(first_step);
    for (uint32_t left = range.count + 1; left-- > 0;) {
      for (Step step : last) {
        const bool holds_the_array = step.item.part.size() > range.stride;
        if (!holds_the_array) step.item.part.offset -= left * range.stride;
        steps.push_back(step);
      }
    }
  }

  // designation: ("[" index-designator | "." member-designator)+ "=" | member-designator ":"
  bool designation(Path& path, std::vector<Repeat>& repeats) {
    if (parser_.peek().is(Token::Kind::identifier) && parser_.peek(1).is(":")) {
      path.resize(1);
      member_designator(path);
      return parser_.accept(":");
    }
    const auto starts_designator = [&] { return parser_.peek().is("[") || parser_.peek().is("."); };
    if (!starts_designator()) return false;
    path.resize(1);
    for (;;) {
      if (parser_.next().is("[")) {
        if (const Repeat range = index_designator(path.back()); range.count > 0)
          repeats.push_back(range);
      } else {
        member_designator(path);
      }
      if (!starts_designator()) break;
      path.push_back({path.back().current()});
    }
    parser_.expect("=");
    return true;
  }

  // index-designator: index ["..." index] "]"
  Repeat index_designator(Cursor& cursor) {
    const Type& type = *cursor.whole.type;
    const uint32_t first = index_into(type);
    if (parser_.peek().is("...")) diagnostics_.extension(parser_.here(), "a range");
    cursor.index = parser_.accept("...") ? index_into(type) : first;
    if (cursor.index < first) diagnostics_.fail(parser_.here(), "this range is empty");
    parser_.expect("]");
    return {cursor.index - first, type.target->size()};
  }

  // index: constant-expression
  uint32_t index_into(const Type& type) {
    const Expr* index = parser_.integer_constant();
    if (!type.is_array()) diagnostics_.fail(index->location, "'{}' is not an array", type.name());
    if (index->is_negative() ||
        index->value >= type.length.value_or(kMaxObjectSize / std::max(type.target->size(), 1U))) {
      diagnostics_.fail(index->location, "this index is outside '{}'", type.name());
    }
    return index->value;
  }

  // member-designator: identifier
  void member_designator(Path& path) {
    const Token& name = parser_.identifier();
    for (;; path.push_back({path.back().current()})) {
      Cursor& cursor = path.back();
      cursor.index = parser_.typer_.member_index(*cursor.whole.type, name);
      if (!cursor.whole.type->tag->members[cursor.index].name.empty()) return;
    }
  }

  // A part that is initialised as a whole loses what earlier items gave it.
  void reset(Part part) {
    if (part.type->is_aggregate()) steps.push_back({{part}});
  }

  void add(Part part, const Expr* value) {
    if (is_static_ && !is_static({part, value})) {
      diagnostics_.error(value->location, "the initialiser of a static object must be constant");
    }
    steps.push_back({{part, value}});
  }

  // Gives the number of elements, if the value is a string.
  uint32_t set(Part part, const Expr* value) {
    if (is_string_for(*value, *part.type)) return set_string(part, *value);
    if (part.type->is_array()) {
      diagnostics_.fail(value->location,
                        "an array needs a list in braces, or a string of its own element type");
    }
    // GNU C takes a compound literal for its list, where only constants can stand.
    const Entity* literal = value->entity;
    const bool is_list = literal && literal->name.empty() && part.type->is_record() &&
                         (is_static_ || !literal->is_automatic);
    const Expr* converted = parser_.typer_.assigned(value, part.type, "initialiser");
    if (is_list) {
      reset(part);
      for (const InitialItem& item : *literal->initialiser) {
        add(item.part.moved(part.offset), item.value);
      }
      return 0;
    }
    add(part, converted);
    return 0;
  }

  uint32_t set_string(Part array, const Expr& string) {
    const Initialiser& characters = *string.entity->initialiser;
    const uint32_t count =
        std::min<size_t>(characters.size(), array.type->length.value_or(kMaxObjectSize));
    if (count + 1 < characters.size()) {
      diagnostics_.warning(Warning::excess_initializers, string.location,
                           "the string is too long for '{}'", array.type->name());
    }
    reset(array);
    for (uint32_t i = 0; i < count; ++i) {
      add(characters[i].part.moved(array.offset), characters[i].value);
    }
    return count;
  }

  Parser& parser_;
  Diagnostics& diagnostics_;
  bool is_static_;
};

void Parser::initialiser(Entity& object) {
  const Location where = here();
  const Type* type = object.type;
  if (type->variable_size)
    diagnostics_.fail(where, "a variable-length array cannot have an initialiser");
  if (!type->is_array()) typer_.require_sized(*type, where, "cannot initialise");
  const Overridden folding(typer_.folds_const_objects,
                           typer_.folds_const_objects || !object.is_automatic);
  InitialiserReader reader(*this, object);
  const uint32_t count = reader.initialiser({type});
  if (type->is_array() && !type->length) object.type = types_.array_of(type->target, count);
  object.initialiser = items_of(reader.steps);
  if (object.is_automatic && extent_of(*object.initialiser) > object.type->size()) {
    diagnostics_.error(where, "only a static object can initialise its flexible array");
  }
}

}  // namespace xcc::c

// An assembly file as statements, with what each of them is and whom it names.
#pragma once

#include <optional>
#include <set>

#include "semantics/ca65/line.h"
#include "semantics/ca65/module.h"
#include "semantics/ca65/value.h"
#include "semantics/mir/effects.h"

namespace xcc::peep {

using cpu::Mode;
using cpu::Op;

inline constexpr size_t kNowhere = SIZE_MAX;
inline constexpr std::string_view kUnnamed = ":";

// How the input is to be read.
struct Dialect {
  enum class Profile : uint8_t { automatic, cc65, none };
  Profile profile = Profile::automatic;
  std::set<std::string> plain;  // symbols that are not volatile
  std::vector<std::string> include_folders;
};

// Whether a called routine leaves its return address alone. Later ones are worse.
enum class Manners : uint8_t { good, unknown, bad };

// One line.
struct Statement {
  enum class Kind : uint8_t {
    blank,  // it may have a label
    instruction,
    assignment,
    declaration,  // it makes no bytes
    data,
    opaque,  // it may do anything
  };

  ca65::Line line;
  Kind kind = Kind::blank;
  bool is_hidden = false;  // in a condition, a macro or the like, so it may run any number of times
  std::string label;
  std::string name;  // what it defines, with the scopes around it
  size_t segment = 0, scope = 0;
  size_t cheap_range = 0, unnamed_labels = 0;  // its own label counts

  Op op = Op::nop;
  Mode mode = Mode::implied;
  bool is_long_branch = false;  // `jeq` and the like
  bool in_zero_page = false;    // for certain
  std::optional<ca65::Value> value;
  size_t target = kNowhere;  // the label that is its whole operand

  // The survey fills in the rest.
  bool is_entry = false;   // something that we do not follow may go here
  bool is_frozen = false;  // its bytes or its place may matter
  bool is_c = false;       // it is in a function that follows cc65's conventions
  Manners callee = Manners::good;

  ca65::Tokens body() const;  // what follows the label
  ca65::Operand operand() const { return ca65::read_operand(body().subspan(1)); }
  bool starts_with(std::string_view directive) const {
    return !is_hidden && !body().empty() && body()[0].is(directive);
  }
  bool is(Op wanted) const { return kind == Kind::instruction && op == wanted; }
  bool jumps() const { return mode == Mode::relative || (is(Op::jmp) && mode == Mode::absolute); }
  bool ends_flow() const { return is(Op::jmp) || is(Op::rts) || is(Op::rti); }
  bool makes_bytes() const {
    return kind == Kind::instruction || kind == Kind::data || kind == Kind::opaque;
  }
  bool can_change() const {
    return !is_frozen && !is_hidden && (kind == Kind::blank || kind == Kind::instruction);
  }
  // Bounds on its size. The upper one is for instructions only.
  int64_t least_bytes() const;
  int64_t most_bytes() const;
};

// A mention of a label, of an assigned name, or of `*`.
struct Use {
  enum class Kind : uint8_t { jump, call, exported, access, address };
  size_t from = kNowhere;  // nowhere if we go only by the spelling
  size_t to = 0;
  Kind kind = Kind::address;
  int64_t back = 0, forward = 0;  // how many bytes away the expression may point
  size_t until = kNowhere;        // another label in the same expression
};

struct Listing {
  std::string path;
  std::vector<Statement> statements;
  std::vector<ca65::Line> included;
  std::vector<Use> uses;
  std::vector<std::string> segments, scopes;
  std::vector<std::vector<size_t>> strands;  // the statements of each segment
  // What the base of a value is: its name, and the statement that defines it, if one does.
  IdVector<SymbolId, std::pair<std::string, size_t>> bases;

  std::string refusal;  // why nothing in the file may change, if that is so
  bool is_cc65 = false, has_known_runtime = false;
  bool has_unseen_text = false, has_cheap_labels = false, sets_decimal = false;
  bool hidden_text_pulls = false;
  int64_t hidden_reach = 0;  // how far from `*` a macro may point

  // A full label that we add would end the range of the cheap ones around it.
  bool needs_cheap_labels() const { return has_cheap_labels || has_unseen_text; }
  // The next statement of the segment, and the first from here on that makes bytes.
  size_t after(size_t statement) const;
  size_t first_bytes(size_t statement) const;
};

// Never fails: what it cannot read is opaque.
Listing read_listing(const ca65::File& file, const Dialect& dialect);

// As text that reads back as the same tokens.
std::string spell(ca65::Tokens tokens);

}  // namespace xcc::peep

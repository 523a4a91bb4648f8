// What we cannot follow is fixed: it must be the same in both files, and in the same order. The
// rest is compared from pairs of places: the exports, and wherever fixed lines or calls lead. Each
// proof may take the others for granted, as it stops at an event on reaching another pair.
#include "compiler/peep/compare.h"

#include <fmt/core.h>

#include <algorithm>
#include <deque>

#include "compiler/peep/proof.h"
#include "compiler/peep/reading/lifter.h"
#include "compiler/peep/reading/survey.h"
#include "compiler/peep/reading/syntax.h"
#include "semantics/support/error.h"

namespace xcc::peep {
namespace {

using Kind = Statement::Kind;
using verifier::Verdict;

struct Version {
  Version(const ca65::File& file, const Dialect& dialect) : listing(read_listing(file, dialect)) {
    survey(listing);
    for (const Statement& statement : listing.statements) is_fixed.push_back(must_match(statement));
    for (const Use& use : listing.uses) note(use);
    for (size_t i = 0; i < is_fixed.size(); ++i) {
      if (is_fixed[i]) fixed.push_back(i);
    }
    std::ranges::sort(fixed, {}, [&](size_t i) { return std::pair(segment_of(i), i); });
    for (size_t i = 0; i < is_fixed.size(); ++i) {
      if (!(*this)[i].name.empty()) written_names[i] = (*this)[i].name;
    }
    for (size_t k = 0; k < fixed.size(); ++k)
      listing.statements[fixed[k]].name = fmt::format("fixed {}", k);
    for (size_t i = 0; i < is_fixed.size(); ++i) {
      if (!(*this)[i].name.empty()) named[(*this)[i].name] = i;
    }
  }

  const Statement& operator[](size_t index) const { return listing.statements[index]; }
  const std::string& segment_of(size_t index) const {
    return listing.segments[(*this)[index].segment];
  }
  std::string place_of(size_t index) const { return fmt::format("{}:{}", listing.path, index + 1); }

  static bool must_match(const Statement& statement) {
    const auto is_literal = [](const ca65::Token& token) {
      return token.kind == ca65::Token::Kind::number ||
             (token.kind == ca65::Token::Kind::punctuation && !token.is("*"));
    };
    if (statement.line.tokens.empty() || statement.starts_with(".dbg")) return false;
    if (statement.is_hidden || statement.starts_with(".forceimport")) return true;
    if (statement.kind == Kind::assignment)
      return !std::ranges::all_of(statement.body().subspan(1), is_literal);
    if (statement.kind != Kind::declaration) return !statement.can_change();
    const auto assigns = [](const ca65::Token& token) { return token.is("=") || token.is(":="); };
    return (statement.is_frozen && !statement.name.empty()) ||
           std::ranges::any_of(statement.body(), assigns);
  }

  void note(const Use& use) {
    if (use.kind != Use::Kind::jump && (*this)[use.to].kind != Kind::assignment)
      routines.insert(use.to);
    if (use.kind == Use::Kind::address || use.kind == Use::Kind::access) pointed_to.insert(use.to);
    if (use.kind == Use::Kind::exported && use.from != kNowhere)
      exports[(*this)[use.to].name] = use.to;
    // The value of a constant is compared where it is used, if it is known there.
    const bool is_evaluated =
        use.from != kNowhere && !is_fixed[use.from] && (*this)[use.from].value;
    if (!is_evaluated && (*this)[use.to].kind == Kind::assignment) is_fixed[use.to] = true;
  }

  // What fixed lines lead to, in an order that does not depend on the others.
  std::vector<size_t> goals() const {
    std::multimap<std::string, size_t> found;
    for (const Use& use : listing.uses) {
      if (use.from == kNowhere || is_fixed[use.from])
        found.emplace(use.from == kNowhere ? "" : (*this)[use.from].name, use.to);
    }
    std::vector<size_t> places;
    for (const auto& [from, to] : found) places.push_back(to);
    return places;
  }

  Listing listing;
  std::vector<bool> is_fixed;
  std::vector<size_t> fixed;
  std::map<size_t, std::string> written_names;
  std::map<std::string, size_t> named, exports;
  std::set<size_t> routines;  // called, exported or pointed to
  std::set<size_t> pointed_to;
};

// The checker does not know that a byte comes back from the stack after an event.
bool leaves_bytes_pushed(const mir::Function& fn) {
  int pushed = 0;
  for (const mir::Inst& inst : fn.code) {
    const mir::Effects effects = mir::effects_of(inst);
    const bool is_event = (effects.has_other && effects.pushed == 0) ||
                          inst.kind == mir::Inst::Kind::label ||
                          (inst.is_volatile && inst.mode != Mode::absolute);
    pushed += effects.pushed;
    if (pushed > 0 && is_event && !mir::is(inst, Op::rts)) return true;
  }
  return false;
}

// The checker numbers what a return or a call hands over.
std::string in_our_words(std::string reason) {
  constexpr std::string_view kNames[] = {"S", "A", "X", "Y", "C", "Z", "N", "V"};
  const auto replace = [&](std::string_view old, std::string_view text) {
    if (const size_t at = reason.find(old); at != std::string::npos)
      reason.replace(at, old.size(), text);
  };
  for (size_t i = 0; i < std::size(kNames); ++i) {
    for (const auto* event : {"a return", "a call"})
      replace(fmt::format("operand {} of {} differs", i, event),
              fmt::format("{} differs at {}", kNames[i], event));
  }
  replace("the arguments", "(A, X, Y, C, Z, N, V, S) =");
  return reason;
}

class Comparer {
 public:
  Comparer(const ca65::File& before, const ca65::File& after, const Dialect& dialect)
      : dialect_(dialect), sides_{Version(before, dialect), Version(after, dialect)} {}

  equivalence::Comparison run() && {
    match_exports();
    if (match_fixed_lines()) {
      pair_routines();
      pair_fixed_lines();
      compare_open_pairs();
      if (sides_[0].exports.empty()) compare_the_rest();
    }
    if (result_.verdict == Verdict::proved) {
      const size_t count = paired_.size();
      result_.messages += fmt::format("xcc-opt: proved: the files behave alike from {} entr{}\n",
                                      count, count == 1 ? "y" : "ies");
    }
    return std::move(result_);
  }

 private:
  using Places = std::array<size_t, 2>;

  bool fail(Verdict verdict, const std::string& message) {
    if (result_.verdict != Verdict::refuted) result_.verdict = verdict;
    result_.messages += fmt::format(
        "xcc-opt: {}: {}\n", verdict == Verdict::refuted ? "refuted" : "not proved", message);
    return false;
  }

  void match_exports() const {
    for (const size_t k : {0, 1}) {
      for (const auto& [name, place] : sides_[k].exports) {
        if (sides_[1 - k].exports.contains(name)) continue;
        throw InputError(fmt::format("{}: '{}' is exported here, but not by {}",
                                     sides_[k].place_of(place), name, sides_[1 - k].listing.path));
      }
    }
  }

  bool match_fixed_lines() {
    const auto& [before, after] = sides_;
    const auto is_same = [&](size_t i, size_t j) {
      const Version &old = sides_[0], &now = sides_[1];
      return old[i].line.tokens == now[j].line.tokens && old.segment_of(i) == now.segment_of(j) &&
             old.listing.scopes[old[i].scope] == now.listing.scopes[now[j].scope];
    };
    const auto [i, j] = std::ranges::mismatch(before.fixed, after.fixed, is_same);
    if (i != before.fixed.end() || j != after.fixed.end()) {
      const std::string& refusal =
          before.listing.refusal.empty() ? after.listing.refusal : before.listing.refusal;
      return fail(
          Verdict::not_proved,
          fmt::format(
              "{}: data, and code that cannot be followed, must be the same in both files{}",
              j != after.fixed.end() ? after.place_of(*j) : before.place_of(*i),
              refusal.empty() ? "" : "\n  " + refusal));
    }
    return std::ranges::equal(before.listing.included, after.listing.included, {},
                              &ca65::Line::tokens, &ca65::Line::tokens) ||
           fail(Verdict::not_proved, "the files include different text");
  }

  // A run goes on alike through a fixed line. What follows one with bytes is paired in any case.
  void add_pair(size_t before, size_t after) {
    for (;;) {
      before = settle(sides_[0], before);
      after = settle(sides_[1], after);
      if (before == kNowhere || after == kNowhere || !sides_[0].is_fixed[before] ||
          sides_[0][before].name != sides_[1][after].name)
        break;
      if (sides_[0][before].makes_bytes() || !passed_.insert(before).second) return;
      before = sides_[0].listing.after(before);
      after = sides_[1].listing.after(after);
    }
    if ((before != kNowhere || after != kNowhere) && paired_.insert({before, after}).second)
      open_.push_back({before, after});
  }

  // Passes over the lines that have no effect on a run.
  static size_t settle(const Version& side, size_t index) {
    while (index != kNowhere && !side[index].makes_bytes() && !side.is_fixed[index] &&
           (side[index].name.empty() || side[index].kind == Kind::assignment))
      index = side.listing.after(index);
    return index;
  }

  void pair_routines() {
    const auto& [before, after] = sides_;
    for (const auto& [name, place] : before.exports) {
      const size_t other = after.exports.at(name);
      add_pair(place, other);
      if (before[place].kind != Kind::assignment &&
          before.segment_of(place) != after.segment_of(other))
        fail(Verdict::not_proved,
             fmt::format("{}: '{}' has moved to another segment", after.place_of(other), name));
    }
    for (const auto& [name, place] : before.named) {
      const auto other = after.named.find(name);
      if (other == after.named.end() || before[place].kind == Kind::assignment) continue;
      if (before.routines.contains(place) || after.routines.contains(other->second))
        stops_.insert(name);
      if (before.listing.has_unseen_text || before.pointed_to.contains(place) ||
          after.pointed_to.contains(other->second))
        add_pair(place, other->second);
    }
  }

  void compare_open_pairs() {
    for (; !open_.empty(); open_.pop_front()) compare(open_.front());
  }

  // With no exports, any label may be an entry, unless it is only the goal of jumps that we know.
  void compare_the_rest() {
    const auto& [before, after] = sides_;
    for (const auto& [place, name] : before.written_names) {
      if (before.is_fixed[place] || before[place].kind == Kind::assignment ||
          (covered_.contains(place) && !before[place].is_entry &&
           !before[place].starts_with(".proc")))
        continue;
      if (after.named.contains(name)) {
        add_pair(place, after.named.at(name));
        compare_open_pairs();
      } else {
        fail(Verdict::not_proved, fmt::format("only {} has '{}'", before.listing.path, name));
      }
    }
  }

  // The start of a segment may be run into, unless it is that of a routine in CODE.
  void pair_starts() {
    std::map<std::string, Places> starts;
    for (const size_t k : {0, 1}) {
      for (const std::vector<size_t>& strand : sides_[k].listing.strands) {
        if (strand.empty()) continue;
        starts.try_emplace(sides_[k].segment_of(strand[0]), Places{kNowhere, kNowhere})
            .first->second[k] = settle(sides_[k], strand[0]);
      }
    }
    for (const auto& [segment, places] : starts) {
      const auto is_routine = [&, at = places](size_t k) {
        return at[k] == kNowhere || sides_[k].routines.contains(at[k]) ||
               sides_[k][at[k]].starts_with(".proc");
      };
      if (segment != "CODE" || !is_routine(0) || !is_routine(1)) add_pair(places[0], places[1]);
    }
  }

  void pair_fixed_lines() {
    const auto& [before, after] = sides_;
    pair_starts();
    const std::vector<size_t> old_goals = before.goals(), new_goals = after.goals();
    if (old_goals.size() != new_goals.size())
      fail(Verdict::not_proved, "the same lines name different labels");
    for (size_t k = 0; k < std::min(old_goals.size(), new_goals.size()); ++k)
      add_pair(old_goals[k], new_goals[k]);
    for (size_t k = 0; k < before.fixed.size(); ++k) {
      const Statement& statement = before[before.fixed[k]];
      if (statement.makes_bytes() && !statement.ends_flow())
        add_pair(before.listing.after(before.fixed[k]), after.listing.after(after.fixed[k]));
    }
  }

  std::vector<size_t> members_from(const Version& side, size_t entry) const {
    std::set<std::pair<size_t, size_t>> found;
    for (std::vector<size_t> open{entry}; !open.empty();) {
      const size_t i = open.back();
      open.pop_back();
      if (i == kNowhere || side.is_fixed[i] || (i != entry && stops_.contains(side[i].name)) ||
          !found.emplace(side[i].segment, i).second)
        continue;
      if (side[i].jumps()) open.push_back(side[i].target);
      if (!side[i].ends_flow()) open.push_back(side.listing.after(i));
    }
    std::vector<size_t> members;
    members.reserve(found.size());
    for (const auto& [segment, i] : found) members.push_back(i);
    return members;
  }

  void compare(const Places places) {
    const std::array members{members_from(sides_[0], places[0]),
                             members_from(sides_[1], places[1])};
    covered_.insert(members[0].begin(), members[0].end());
    const Listing &old = sides_[0].listing, &now = sides_[1].listing;
    Lifter lifter(
        {.plain = dialect_.plain,
         .is_c = !members[0].empty() &&
                 std::ranges::all_of(members[0], [&](size_t i) { return old.statements[i].is_c; }),
         .is_binary = !old.sets_decimal && !now.sets_decimal,
         .will_be_written = false});
    const std::array lifted{lifter.lift(old, members[0], places[0]),
                            lifter.lift(now, members[1], places[1])};
    const verifier::Result result =
        search_.run(lifter.program, lifted[0].function, lifted[1].function, namesakes(lifted));
    for (const size_t place : lifted[0].exits) {
      const auto other = sides_[1].named.find(sides_[0][place].name);
      if (other != sides_[1].named.end()) add_pair(place, other->second);
    }
    if (result.verdict == Verdict::proved) return;
    const bool is_certain = std::ranges::none_of(lifted, [](const Lifted& each) {
      return each.is_abstract || leaves_bytes_pushed(each.function);
    });
    report(places, result, is_certain);
  }

  LabelPairs namesakes(const std::array<Lifted, 2>& lifted) const {
    std::array<std::map<std::string, mir::LabelId>, 2> labels;
    for (const size_t k : {0, 1}) {
      for (const mir::LabelId label : lifted[k].labels.ids()) {
        if (lifted[k].labels[label] != kNowhere)
          labels[k][sides_[k][lifted[k].labels[label]].name] = label;
      }
    }
    LabelPairs pairs;
    for (const auto& [name, label] : labels[0]) {
      if (labels[1].contains(name)) pairs.emplace_back(label, labels[1][name]);
    }
    return pairs;
  }

  // A difference in a private routine need not show in any export.
  void report(const Places& places, const verifier::Result& result, bool is_certain) {
    const size_t k = places[0] == kNowhere ? 1 : 0;
    const Version& side = sides_[k];
    const std::string name =
        side.written_names.contains(places[k]) ? side.written_names.at(places[k]) : "";
    const bool is_refuted = result.verdict == Verdict::refuted && is_certain &&
                            (side.exports.empty() || side.exports.contains(name));
    const std::string reason = side.listing.is_cc65 ? result.reason : in_our_words(result.reason);
    fail(is_refuted ? Verdict::refuted : Verdict::not_proved,
         fmt::format("{}: {} {}\n  {}", side.place_of(places[k]),
                     name.empty() ? "the code here" : "'" + name + "'",
                     is_refuted ? "differs" : "may differ", reason));
  }

  const Dialect& dialect_;
  const std::array<Version, 2> sides_;
  std::set<std::string> stops_;        // routines of both files
  std::set<size_t> passed_, covered_;  // of the first file: fixed lines, and others
  std::set<Places> paired_;
  std::deque<Places> open_;
  ProofSearch search_;
  equivalence::Comparison result_;
};

}  // namespace

equivalence::Comparison compare(const ca65::File& before, const ca65::File& after,
                                Dialect dialect) {
  const Listing old = read_listing(before, dialect), now = read_listing(after, dialect);
  if (old.is_cc65 != now.is_cc65 || old.has_known_runtime != now.has_known_runtime)
    dialect.profile = Dialect::Profile::none;
  return Comparer(before, after, dialect).run();
}

}  // namespace xcc::peep

#include "compiler/peep/reading/survey.h"

#include <algorithm>
#include <deque>
#include <map>

namespace xcc::peep {
namespace {

using Kind = Statement::Kind;

// Follows a routine to see what it does with the stack beneath its own pushes.
class MannersStudy {
 public:
  explicit MannersStudy(const Listing& listing) : listing_(listing) {}

  Manners of_callee(const Statement& call, unsigned nesting = 0) {
    if (call.target != kNowhere) return of(call.target, nesting);
    if (!call.value) return listing_.hidden_text_pulls ? Manners::bad : Manners::unknown;
    const size_t label = call.value->base ? listing_.bases[call.value->base].second : kNowhere;
    if (label == kNowhere) return Manners::good;
    return std::max(of(label, nesting), Manners::unknown);
  }

 private:
  static constexpr size_t kMostNesting = 64, kMostStatements = 1000;

  Manners of(size_t routine, unsigned nesting = 0) {
    if (nesting == kMostNesting) return Manners::unknown;
    const auto [known, is_new] = known_.try_emplace(routine, Manners::unknown);
    if (is_new) known->second = follow(routine, nesting);
    return known->second;
  }

  Manners follow(size_t routine, unsigned nesting) {
    Manners worst = Manners::good;
    std::map<size_t, int> seen;  // with the bytes pushed by then
    for (std::deque<std::pair<size_t, int>> open{{routine, 0}}; !open.empty(); open.pop_front()) {
      auto [index, pushed] = open.front();
      if (index == kNowhere || seen.size() == kMostStatements) {
        worst = std::max(worst, Manners::unknown);
        continue;
      }
      if (const auto [earlier, is_new] = seen.try_emplace(index, pushed); !is_new) {
        if (earlier->second != pushed) worst = std::max(worst, Manners::unknown);
        continue;
      }
      const Statement& statement = listing_.statements[index];
      if (statement.kind == Kind::instruction)
        pushed += mir::effects_of({.op = statement.op}).pushed;
      worst = std::max(worst, judge(statement, pushed, nesting));
      if (worst == Manners::bad) break;
      if (statement.jumps() && statement.target != kNowhere)
        open.emplace_back(statement.target, pushed);
      if (!statement.ends_flow()) open.emplace_back(listing_.after(index), pushed);
    }
    return worst;
  }

  Manners judge(const Statement& statement, int pushed, unsigned nesting) {
    if (pushed < 0 || statement.is(Op::tsx)) return Manners::bad;
    if (statement.kind == Kind::opaque && listing_.hidden_text_pulls) return Manners::bad;
    if (statement.is(Op::jsr)) return of_callee(statement, nesting + 1);
    if (statement.kind != Kind::instruction)
      return statement.makes_bytes() ? Manners::unknown : Manners::good;
    if (statement.is(Op::txs) || statement.is(Op::rti) || statement.mode == Mode::indirect)
      return Manners::unknown;
    const bool leaves =
        statement.is(Op::rts) || (statement.jumps() && statement.target == kNowhere);
    if (leaves && pushed != 0) return Manners::unknown;
    return leaves && statement.jumps() ? of_callee(statement, nesting + 1) : Manners::good;
  }

  const Listing& listing_;
  std::map<size_t, Manners> known_;
};

class Survey {
 public:
  explicit Survey(Listing& listing)
      : listing_(listing),
        statements_(listing.statements),
        reach_(listing),
        starts_routine_(statements_.size()),
        frozen_until_(statements_.size(), kNowhere),
        freezes_routine_(statements_.size()) {}

  void run() {
    find_entries();
    for (const Use& use : listing_.uses) follow_address(use);
    MannersStudy manners(listing_);
    for (size_t i = 0; i < statements_.size(); ++i) {
      if (!statements_[i].is(Op::jsr)) continue;
      statements_[i].callee = manners.of_callee(statements_[i]);
      // It may come back somewhere else.
      if (statements_[i].callee == Manners::bad) freeze({.to = i}, true);
    }
    for (const std::vector<size_t>& strand : listing_.strands) {
      guard_neighbours(strand);
      guard_alignment(strand);
      spread_frost(strand);
    }
    for (const Use& use : listing_.uses) {
      if (use.from == kNowhere || !statements_[use.from].can_change() ||
          statements_[use.from].target != use.to)
        statements_[use.to].is_entry = true;
    }
    if (listing_.is_cc65) find_c_functions();
  }

 private:
  void find_entries() {
    std::vector<bool> is_mentioned(statements_.size());
    for (const Use& use : listing_.uses) {
      is_mentioned[use.to] = true;
      if (use.kind == Use::Kind::call || use.kind == Use::Kind::exported)
        statements_[use.to].is_entry = starts_routine_[use.to] = true;
    }
    for (size_t i = 0; i < statements_.size(); ++i) {
      Statement& statement = statements_[i];
      if (statement.starts_with(".proc")) starts_routine_[i] = true;
      // Someone who writes a label that nothing names has a use for it that we cannot see.
      const bool is_for_others =
          listing_.has_unseen_text || (!is_mentioned[i] && !listing_.is_cc65);
      statement.is_entry |= !statement.label.empty() && is_for_others;
      statement.is_frozen |= !listing_.refusal.empty();
    }
  }

  void freeze(const Use& use, bool to_next_routine) {
    const auto [first, last] = reach_.of(use);
    size_t& until = frozen_until_[first];
    until = until == kNowhere ? last : std::max(until, last);
    if (to_next_routine) freezes_routine_[last] = true;
  }

  // Code whose address is taken may be read, changed, copied or entered anywhere after it.
  void follow_address(const Use& use) {
    if (use.kind != Use::Kind::access && use.kind != Use::Kind::address) return;
    if (statements_[use.to].kind == Kind::assignment && use.from != use.to) return;
    const bool is_function_pointer =
        listing_.is_cc65 && statements_[use.to].starts_with(".proc") && use.forward == 0 &&
        use.from != kNowhere &&
        (statements_[use.from].mode == Mode::immediate || statements_[use.from].kind == Kind::data);
    if (!is_function_pointer) freeze(use, true);
  }

  void guard_neighbours(const std::vector<size_t>& strand) {
    constexpr int64_t kLongestOperand = 2, kLongestBranch = 128;
    size_t before = kNowhere;  // the last statement that makes bytes
    bool is_labelled = true, is_in_table = false;
    for (const size_t i : strand) {
      const Statement& statement = statements_[i];
      is_labelled |= !statement.name.empty();
      if (!statement.makes_bytes()) continue;
      const bool is_run_into = before != kNowhere &&
                               statements_[before].kind == Kind::instruction &&
                               !statements_[before].ends_flow();
      // Its last byte may be an opcode, as in `.byte $2C`, and what is run may be a branch.
      Use around{.to = i, .forward = statement.least_bytes() + kLongestOperand - 1};
      if (statement.kind == Kind::opaque) {
        around.back = listing_.hidden_reach;
        around.forward += listing_.hidden_reach;
      } else if (is_run_into && statement.least_bytes() > 1) {
        around.back = around.forward += kLongestBranch;
      }
      if (statement.kind != Kind::instruction) freeze(around, false);
      // Callers of a table of jumps count their way into it.
      const bool goes_on_table = is_in_table && statement.is(Op::jmp) && !is_labelled;
      if (goes_on_table && !listing_.is_cc65) freeze({.to = before, .until = i}, false);
      is_in_table = statement.is(Op::jmp) && (goes_on_table || is_labelled);
      is_labelled = false;
      before = i;
    }
  }

  // Padding grows as the code before it shrinks, which a branch over it may not bear.
  void guard_alignment(const std::vector<size_t>& strand) {
    std::vector<size_t> paddings;
    for (const size_t i : strand) {
      if (statements_[i].starts_with(".align") || statements_[i].starts_with(".res"))
        paddings.push_back(i);
    }
    for (const size_t i : strand) {
      if (statements_[i].mode != Mode::relative || statements_[i].target == kNowhere) continue;
      const auto [first, last] = std::minmax(i, statements_[i].target);
      if (std::ranges::lower_bound(paddings, first) != std::ranges::lower_bound(paddings, last))
        freeze({.to = strand[0], .until = last}, false);
    }
  }

  void spread_frost(const std::vector<size_t>& strand) {
    size_t until = kNowhere;
    bool is_in_routine = false, has_bytes = false;
    for (const size_t i : strand) {
      if (frozen_until_[i] != kNowhere)
        until = until == kNowhere ? frozen_until_[i] : std::max(until, frozen_until_[i]);
      if (starts_routine_[i] && has_bytes) is_in_routine = false;
      if (freezes_routine_[i]) {
        is_in_routine = true;
        has_bytes = false;
      }
      has_bytes |= statements_[i].makes_bytes();
      statements_[i].is_frozen |= is_in_routine || (until != kNowhere && i <= until);
    }
  }

  // Inline assembly can break the conventions, and leaves these traces when it does.
  void find_c_functions() {
    std::vector<int> pushed(listing_.scopes.size());
    std::vector<bool> is_odd(listing_.scopes.size());
    for (const Statement& statement : statements_) {
      if (statement.kind == Kind::instruction) {
        pushed[statement.scope] += mir::effects_of({.op = statement.op}).pushed;
      } else if (statement.kind != Kind::blank && statement.kind != Kind::opaque) {
        continue;
      }
      const bool is_in_code = statement.kind != Kind::blank || !statement.label.empty();
      if (statement.is_entry && statement.kind == Kind::blank) {
        const size_t next = listing_.first_bytes(&statement - statements_.data());
        if (next != kNowhere && statements_[next].kind == Kind::data) continue;
      }
      if (is_in_code && (statement.is_entry || !statement.can_change()))
        is_odd[statement.scope] = true;
    }
    for (Statement& statement : statements_)
      statement.is_c = listing_.scopes[statement.scope].starts_with('_') &&
                       !is_odd[statement.scope] && pushed[statement.scope] == 0;
  }

  Listing& listing_;
  std::vector<Statement>& statements_;
  Reach reach_;
  std::vector<bool> starts_routine_;
  std::vector<size_t> frozen_until_;  // by the first statement of each stretch
  std::vector<bool> freezes_routine_;
};

// Gives the first statement of the piece that each is in.
std::vector<size_t> cut(const Listing& listing, const std::vector<bool>& is_entry) {
  constexpr size_t kLongestPiece = 2000;  // so that time grows with the size of the file
  std::vector<size_t> piece_of(is_entry.size(), kNowhere);
  for (size_t i = 0; i < is_entry.size(); ++i) {
    if (!listing.statements[i].can_change()) continue;
    const bool goes_on =
        i > 0 && piece_of[i - 1] != kNowhere && !is_entry[i] && i - piece_of[i - 1] < kLongestPiece;
    piece_of[i] = goes_on ? piece_of[i - 1] : i;
  }
  return piece_of;
}

// A label that another piece goes to is an entry, which cuts its own piece in two.
std::vector<size_t> cut_until_stable(const Listing& listing) {
  constexpr unsigned kPatientRounds = 8;
  std::vector<bool> is_entry;
  is_entry.reserve(listing.statements.size());
  for (const Statement& statement : listing.statements) is_entry.push_back(statement.is_entry);
  for (unsigned round = 0;; ++round) {
    const std::vector<size_t> piece_of = cut(listing, is_entry);
    std::set<size_t> broken;
    for (const Use& use : listing.uses) {
      const size_t piece = piece_of[use.to];
      if (is_entry[use.to] || piece == kNowhere || piece == piece_of[use.from]) continue;
      is_entry[use.to] = true;
      broken.insert(piece);
    }
    if (broken.empty()) return piece_of;
    for (const Use& use : listing.uses) {
      if (round >= kPatientRounds && broken.contains(piece_of[use.to])) is_entry[use.to] = true;
    }
  }
}

}  // namespace

Reach::Reach(const Listing& listing) : listing_(listing), offsets_(listing.statements.size()) {
  for (const std::vector<size_t>& strand : listing.strands) {
    int64_t offset = 0;
    for (const size_t i : strand)
      offsets_[i] = std::exchange(offset, offset + listing.statements[i].least_bytes());
  }
}

std::pair<size_t, size_t> Reach::of(const Use& use) const {
  const size_t segment = listing_.statements[use.to].segment;
  const std::vector<size_t>& strand = listing_.strands[segment];
  const auto holder_of = [&](int64_t offset) {
    const auto past =
        std::ranges::upper_bound(strand, offset, {}, [&](size_t i) { return offsets_[i]; });
    return past == strand.begin() ? *past : past[-1];
  };
  const bool has_other = use.until != kNowhere &&
                         listing_.statements[use.until].segment == segment &&
                         listing_.statements[use.until].kind != Kind::assignment;
  const size_t other = has_other ? use.until : use.to;
  const size_t first = use.back > 0 ? holder_of(offsets_[use.to] - use.back) : use.to;
  const size_t last = use.forward > 0 ? holder_of(offsets_[use.to] + use.forward) : use.to;
  return {std::min(first, other), std::max(last, other)};
}

void survey(Listing& listing) { Survey(listing).run(); }

std::vector<Piece> find_pieces(const Listing& listing) {
  const std::vector<size_t> piece_of = cut_until_stable(listing);
  std::vector<Piece> pieces;
  std::vector<size_t> count(listing.scopes.size());
  for (size_t i = 0; i < piece_of.size(); ++i) {
    const Statement& statement = listing.statements[i];
    if (piece_of[i] == kNowhere) continue;
    if (!pieces.empty() && pieces.back().begin == piece_of[i]) {
      pieces.back().end = i + 1;
    } else if (statement.kind == Kind::instruction) {
      pieces.push_back({piece_of[i], i + 1, statement.is_c});
      ++count[statement.scope];
    }
  }
  for (Piece& piece : pieces) piece.may_grow &= count[listing.statements[piece.begin].scope] == 1;
  return pieces;
}

}  // namespace xcc::peep

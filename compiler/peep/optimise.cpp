// First every piece is made as short as the passes can make it. Then the bytes that this has saved
// are spent on idioms that are longer but faster, in the deepest loops first.
#include "compiler/peep/optimise.h"

#include <fmt/core.h>

#include <algorithm>
#include <deque>
#include <numeric>

#include "compiler/peep/passes/passes.h"
#include "compiler/peep/proof.h"
#include "compiler/peep/writer.h"

namespace xcc::peep {
namespace {

using mir::Function;

constexpr std::pair<std::string_view, MachinePass> kPasses[] = {
    {"clean-labels", mir::clean_labels},
    {"invert-branches", mir::invert_branches},
    {"track-registers", mir::track_registers},
    {"dead-instructions", mir::dead_instructions},
    {"peephole", mir::peephole},
    {"stack-pairs", stack_pairs},
    {"decide-branches", decide_branches},
    {"thread-branches", mir::thread_branches},
    {"tail-calls", mir::tail_calls}};

void add(Tallies& tallies, std::string_view name, const Tally& more) {
  Tally& tally = tallies[std::string(name)];
  tally = {tally.hits + more.hits, tally.bytes + more.bytes, tally.cycles + more.cycles};
}

// How many loops are around each statement, those of the routines that call it included.
std::vector<int> loop_depths(const Listing& listing) {
  constexpr int kCallLevels = 4;
  const std::vector<Statement>& statements = listing.statements;
  std::map<size_t, size_t> loops;  // from the head to the last jump back
  for (size_t i = 0; i < statements.size(); ++i) {
    if (statements[i].jumps() && statements[i].target <= i) loops[statements[i].target] = i;
  }
  std::vector<int> depths(statements.size() + 1), called(listing.scopes.size());
  for (const auto& [head, last] : loops) {
    ++depths[head];
    --depths[last + 1];
  }
  std::partial_sum(depths.begin(), depths.end(), depths.begin());
  for (int level = 0; level < kCallLevels; ++level) {
    const std::vector<int> callers = called;
    for (size_t i = 0; i < statements.size(); ++i) {
      if (!statements[i].is(Op::jsr) || statements[i].target == kNowhere) continue;
      const size_t from = statements[i].scope, to = statements[statements[i].target].scope;
      called[to] = std::max(called[to], from == to ? 1 : depths[i] + callers[from]);
    }
  }
  for (size_t i = 0; i < statements.size(); ++i) depths[i] += called[statements[i].scope];
  return depths;
}

// One piece. Steps are tried on a draft, which is kept only if it can be written and is proved.
class Job {
 public:
  Job(const Listing& listing, const Piece& piece, const Settings& settings)
      : listing_(listing),
        piece_(piece),
        lifter_({.plain = settings.dialect.plain,
                 .is_c = listing.statements[piece.begin].is_c,
                 .is_binary = listing.is_cc65 && !listing.sets_decimal}) {
    std::vector<size_t> members(piece.end - piece.begin);
    std::iota(members.begin(), members.end(), piece.begin);
    original_ = lifter_.lift(listing, members, piece.begin);
    kept_ = original_.function;
  }

  Layout layout() const { return layout_of(kept_); }
  bool may_grow() const { return piece_.may_grow; }

  // Calls visit(idiom, line) for each idiom that would cost bytes.
  template <class Visit>
  void for_each_offer(Visit visit) const {
    apply_idioms(kept_, lifter_.program, [&](const Idiom& idiom, uint32_t line) {
      if (idiom.bytes < 0) visit(idiom, line);
      return false;
    });
  }

  // Runs the passes to a fixed point, after the costly idioms at the given lines.
  void draft(const std::set<uint32_t>& bought) {
    constexpr unsigned kMostRounds = 32;  // branches in an endless loop can chase one another
    steps_.clear();
    for (unsigned round = 0; round < kMostRounds; ++round) {
      const size_t count = steps_.size();
      run_idioms(round == 0 ? bought : std::set<uint32_t>{});
      for (const auto& [name, pass] : kPasses)
        take(name, pass(newest(), lifter_.program, options_), {});
      if (steps_.size() == count) break;
    }
    while (!steps_.empty() && !layout_of(newest()).keeps_distances()) steps_.pop_back();
  }

  bool has_draft() const { return !steps_.empty(); }
  int64_t drafted_growth() const { return layout_of(newest()).growth() - layout().growth(); }

  // Gives false if the checker does not accept the draft.
  bool keep(verifier::Verifier* checker, Optimised& result) {
    const bool is_accepted = checker == nullptr || prove_steps(*checker, result.report);
    if (is_accepted) {
      kept_ = Function(newest());
      for (const Draft& step : steps_) {
        for (const auto& [name, tally] : step.patterns) add(result.patterns, name, tally);
      }
    }
    steps_.clear();
    return is_accepted;
  }

 private:
  struct Draft {
    std::string_view pass;
    Rewrite<Function> rewrite;
    Tallies patterns;
  };

  const Function& newest() const { return steps_.empty() ? kept_ : steps_.back().rewrite.function; }
  Layout layout_of(const Function& fn) const { return {listing_, piece_, original_, fn}; }

  void run_idioms(const std::set<uint32_t>& bought) {
    Tallies patterns;
    mir::Rewritten rewrite =
        apply_idioms(newest(), lifter_.program, [&](const Idiom& idiom, uint32_t line) {
          if (idiom.bytes < 0 && !bought.contains(line)) return false;
          add(patterns, idiom.name, {1, idiom.bytes, idiom.cycles});
          return true;
        });
    take("idioms", std::move(rewrite), std::move(patterns));
  }

  void take(std::string_view pass, mir::Rewritten rewrite, Tallies patterns) {
    if (!rewrite || rewrite->function.code == newest().code) return;
    const Layout layout = layout_of(rewrite->function);
    if (!layout.is_writable()) return;
    if (const Tally tally = compare(layout, newest(), rewrite->function);
        patterns.empty() && tally.hits > 0)
      add(patterns, pass, tally);
    steps_.push_back({pass, std::move(*rewrite), std::move(patterns)});
  }

  // A hit is a run of lines that have changed. Code that is not reached has no cycles.
  Tally compare(const Layout& layout, const Function& before, const Function& after) const {
    Tally tally;
    std::vector<std::array<std::vector<mir::Inst>, 2>> lines(piece_.end - piece_.begin);
    for (const auto& [fn, sign] : {std::pair{&before, 1}, {&after, -1}}) {
      for (const mir::FlowGraph::Block& block : mir::FlowGraph(*fn).blocks) {
        for (const mir::Inst& inst :
             std::span(fn->code).subspan(block.begin, block.end - block.begin)) {
          if (layout.bytes_of(inst) == 0) continue;
          tally.bytes += sign * layout.bytes_of(inst);
          tally.cycles += block.is_reached ? sign * layout.cycles_of(inst) : 0;
          lines[inst.line.line - 1 - piece_.begin][sign > 0 ? 0 : 1].push_back(inst);
        }
      }
    }
    bool was_changed = false;
    for (const auto& [old_code, new_code] : lines) {
      if (!old_code.empty())
        tally.hits += !std::exchange(was_changed, old_code != new_code) && old_code != new_code;
    }
    return tally;
  }

  bool prove_steps(verifier::Verifier& checker, Report& report) {
    const std::string place = fmt::format("{}:{}", listing_.path, piece_.begin + 1);
    const Function* before = &kept_;
    std::vector<Step> proved;
    for (const auto& [pass, rewrite, patterns] : steps_) {
      const verifier::Result result =
          prove(checker, lifter_.program, *before, rewrite.function, rewrite.witness);
      const Step step{std::string(pass), place, result.verdict, result.reason};
      if (result.verdict == Verdict::refuted) report.verdict = Verdict::refuted;
      if (result.verdict != Verdict::proved) {
        (result.verdict == Verdict::refuted ? report.steps : report.rolled_back).push_back(step);
        return false;
      }
      proved.push_back(step);
      before = &rewrite.function;
    }
    std::ranges::move(proved, std::back_inserter(report.steps));
    return true;
  }

  const Listing& listing_;
  const Piece piece_;
  const Options options_;
  Lifter lifter_;
  Lifted original_;
  Function kept_;
  std::deque<Draft> steps_;
};

class Optimiser {
 public:
  Optimiser(const Listing& listing, const Settings& settings)
      : listing_(listing), settings_(settings) {
    if (settings.validates) checker_.emplace();
    for (const Statement& statement : listing.statements) {
      lines_.emplace_back(statement.line.text);
      note_names(statement.line);
    }
    for (const ca65::Line& line : listing.included) note_names(line);
  }

  Optimised run() && {
    constexpr int kSpendingRounds = 3;
    for (const Piece& piece : find_pieces(listing_)) {
      Job& job = jobs_.emplace_back(listing_, piece, settings_);
      job.draft({});
      job.keep(checker(), result_);
      saved_ -= job.layout().growth();
      if (job.may_grow() && settings_.may_spend) continue;
      write(job);
      jobs_.pop_back();
    }
    const std::vector<int> depths = loop_depths(listing_);
    for (int round = 0; round < kSpendingRounds; ++round) spend(depths);
    for (const Job& job : jobs_) write(job);
    for (const std::optional<std::string>& line : lines_) {
      if (line) result_.text += *line + "\n";
    }
    result_.refusal = listing_.refusal;
    return std::move(result_);
  }

 private:
  struct Offer {
    size_t job;
    uint32_t line;
    int64_t cost, worth;
  };

  verifier::Verifier* checker() { return checker_ ? &*checker_ : nullptr; }

  std::vector<Offer> best_offers(const std::vector<int>& depths) const {
    constexpr int kDeepest = 8, kLogOfTrips = 3;
    std::vector<Offer> offers;
    for (size_t k = 0; k < jobs_.size(); ++k) {
      jobs_[k].for_each_offer([&](const Idiom& idiom, uint32_t line) {
        const int depth = std::min(depths[line - 1], kDeepest);
        if (depth > 0 && !refused_.contains(line))
          offers.push_back(
              {k, line, -idiom.bytes, (idiom.cycles << kLogOfTrips * depth) / -idiom.bytes});
      });
    }
    std::ranges::sort(offers, {},
                      [](const Offer& offer) { return std::pair(-offer.worth, offer.line); });
    return offers;
  }

  void spend(const std::vector<int>& depths) {
    std::map<size_t, std::vector<uint32_t>> chosen;
    int64_t budget = saved_;
    for (const Offer& offer : best_offers(depths)) {
      if (offer.cost > budget) continue;
      budget -= offer.cost;
      chosen[offer.job].push_back(offer.line);
    }
    for (auto& [k, lines] : chosen) {
      // They may push a branch out of reach, and then the worse half goes.
      while (!lines.empty() && !buy(jobs_[k], lines)) {
        if (lines.size() == 1) refused_.insert(lines[0]);
        lines.resize(lines.size() / 2);
      }
    }
  }

  bool buy(Job& job, const std::vector<uint32_t>& lines) {
    job.draft({lines.begin(), lines.end()});
    const int64_t cost = job.drafted_growth();
    if (!job.has_draft() || cost > saved_ || !job.keep(checker(), result_)) return false;
    saved_ -= cost;
    return true;
  }

  void note_names(const ca65::Line& line) {
    for (const ca65::Token& token : line.tokens) {
      if (token.text.find(kLabelStem) != std::string::npos) taken_names_.insert(token.text);
    }
  }

  void write(const Job& job) {
    const Layout layout = job.layout();
    if (const int64_t count = layout.count_shortened(); count != 0)
      add(result_.patterns, "short-branches", {count, 3 * count, count});
    layout.write(lines_, [&] {
      std::string name;
      do
        name = fmt::format("{}{}{}", listing_.needs_cheap_labels() ? "@" : "", kLabelStem,
                           ++label_count_);
      while (taken_names_.contains(name));
      return name;
    });
  }

  static constexpr std::string_view kLabelStem = "peep";

  const Listing& listing_;
  const Settings& settings_;
  std::optional<verifier::Verifier> checker_;
  std::deque<Job> jobs_;  // those that may still grow
  int64_t saved_ = 0;
  std::set<uint32_t> refused_;
  std::vector<std::optional<std::string>> lines_;
  std::set<std::string> taken_names_;
  size_t label_count_ = 0;
  Optimised result_;
};

}  // namespace

Optimised optimise(const ca65::File& file, const Settings& settings) {
  Listing listing = read_listing(file, settings.dialect);
  survey(listing);
  return Optimiser(listing, settings).run();
}

std::string describe(const Tallies& patterns) {
  constexpr std::string_view kRow = "{:<20}{:>8}{:>8}{:>8}\n";
  std::string text = fmt::format(kRow, "pattern", "hits", "bytes", "cycles");
  Tallies total{{"total", {}}};
  for (const auto& [name, tally] : patterns) {
    text += fmt::format(kRow, name, tally.hits, tally.bytes, tally.cycles);
    add(total, "total", tally);
  }
  const auto& [name, sum] = *total.begin();
  return text + fmt::format(kRow, name, sum.hits, sum.bytes, sum.cycles);
}

}  // namespace xcc::peep

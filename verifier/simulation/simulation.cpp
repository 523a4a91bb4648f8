// From the entry, and from every cut that is reached, follow each path of the target to its next
// event or cut, and bring the source along. Both sides pass a fork between two cuts, so one runs
// for ever only if the other does. proofs-notes/simulation.md has the argument.
#include "verifier/simulation/simulation.h"

#include <fmt/core.h>

#include <algorithm>

#include "verifier/programs/convention.h"
#include "verifier/simulation/relation.h"
#include "verifier/simulation/twins.h"
#include "verifier/state/failure.h"

namespace xcc::verifier {
namespace {

using witness::Cut;

struct Access {
  Place place;
  Manner manner;
  std::pair<ir::ValueId, unsigned> by;  // the instruction, and which of its bytes
};

struct Path {
  Pair pair;
  Facts facts;
  std::vector<Access> granted;   // the source made these, so they are valid
  std::vector<Access> demanded;  // the target made these, and they are not yet known to be
  std::vector<Term> needed;      // for the target to be defined
  size_t target_forks = 0, source_forks = 0, last_way = 0;
  bool may_be_taken = false;  // an attempt to rule it out has failed
};

bool is_racy(const Symbol& object) { return object.is_contended && object.is_exposed; }

// Whether the target may make an access inside the object that the source does not make. Not if
// something else can use those bytes: a device, another thread, a ROM, or a frame in recursion.
bool takes_new_access(const Symbol& object, Manner manner) {
  return !object.fixed_address && (!is_racy(object) || manner.is_volatile) &&
         !(object.assembled && manner.is_write) && !is_save_table(object) &&
         !is_software_stack(object);
}

// Where the target has come to: a point with cuts, or else an event.
struct Goal {
  const std::vector<const Cut*>* cuts = nullptr;
  Stop event;
};

class TargetWatcher final : public Watcher {
 public:
  TargetWatcher(World& world, Path& path, Twins* twins)
      : world_(world), path_(path), twins_(twins) {}

  void requires_that(Term condition) override {
    if (world_.terms.known(condition) != 1U) path_.needed.push_back(condition);
  }

  Term accesses(ir::ValueId by, Term pointer, unsigned size, Manner manner) override {
    for (unsigned byte = 0; byte < size; ++byte)
      path_.demanded.push_back(
          {world_.locate(world_.meaning.advance_by(pointer, byte)), manner, {by, byte}});
    return computes({}, pointer);
  }

  Term computes(ir::ValueId /*id*/, Term value) override {
    if (twins_ != nullptr) twins_->offer(value);
    return value;
  }

 private:
  World& world_;
  Path& path_;
  Twins* twins_;
};

class Simulation {
 public:
  Simulation(const Sides& sides, const witness::Witness& witness, Prover& prover)
      : sides_(sides),
        world_(sides.world),
        terms_(world_.terms),
        witness_(witness),
        relation_(sides, witness),
        prover_(prover),
        twins_(terms_) {}

  void run() {
    world_.start_segment(true);
    explore({Pair(sides_, sides_.source.start({}), sides_.target.start({}), true)}, "the entry");
    for (size_t next = 0; next < reached_.size();) {
      const Cut& cut = *reached_[next++];
      Facts facts;
      Pair pair = relation_.assume(cut, facts);
      explore({std::move(pair), std::move(facts)}, sides_.target.describe(cut.target));
    }
  }

 private:
  class SourceWatcher final : public Watcher {
   public:
    SourceWatcher(Simulation& simulation, Path& path) : s_(simulation), path_(path) {}

    void requires_that(Term condition) override { path_.facts.add(s_.terms_, condition); }

    Term accesses(ir::ValueId by, Term pointer, unsigned size, Manner manner) override {
      World& world = s_.world_;
      const Place first = world.locate(pointer);
      if (is_object(first.view) && world.symbols[SymbolId(first.view)].is_defined)
        requires_that(world.is_inside(first, size));
      const Term adopted = take_hint(s_.witness_.pointer_hints, by, pointer);
      for (unsigned byte = 0; byte < size; ++byte)
        path_.granted.push_back(
            {world.locate(world.meaning.advance_by(adopted, byte)), manner, {by, byte}});
      return adopted;
    }

    Term computes(ir::ValueId id, Term value) override {
      return take_hint(s_.witness_.value_hints, id, value);
    }

   private:
    Term take_hint(const std::map<ir::ValueId, witness::ExprId>& hints, ir::ValueId id,
                   Term value) {
      const auto hint = hints.find(id);
      const auto is_equal = [&](Term offered) {
        return refines(s_.world_,
                       s_.judge(path_, hint != hints.end() ? Effort::hint : Effort::guess), value,
                       offered);
      };
      if (hint == hints.end()) return s_.twins_.find(value, is_equal);
      const Term offered = s_.relation_.evaluate(hint->second, path_.pair);
      if (!offered || !is_equal(offered)) return value;
      // What replaces a remainder shows its bound only through all the remainders before it.
      if (Terms& t = s_.terms_; t[value].is(Primitive::urem))
        requires_that(t.negate(
            t.apply(Primitive::ult, t.constant(t.width(value), t.maximum(value)), offered)));
      return offered;
    }

    Simulation& s_;
    Path& path_;
  };

  Judge judge(const Path& path, Effort effort) {
    return [this, &path, effort](Term a, Term b) {
      return prover_.prove_equal(terms_, path.facts, a, b, effort);
    };
  }

  bool proves(const Path& path, Term claim, Effort effort) {
    return judge(path, effort)(claim, terms_.truth(true));
  }

  Stop advance_source(Path& path) {
    SourceWatcher watcher(*this, path);
    return sides_.source.advance(path.pair.source, watcher);
  }

  void explore(Path start, const std::string& from) {
    paths_left_ = prover_.settings().most_paths;
    twins_.forget();
    open_.push_back(std::move(start));
    try {
      while (!open_.empty()) {
        Path path = std::move(open_.back());
        open_.pop_back();
        advance_target(std::move(path));
      }
    } catch (Failure& failure) {
      failure.reason = fmt::format("from {}: {}", from, failure.reason);
      throw;
    }
  }

  // Calls `go` with a copy of the path for each way.
  template <class Go>
  void split(Path path, const Stop& fork, const std::vector<size_t>& ways, Go go) {
    for (const size_t way : ways) {
      if (paths_left_-- == 0) throw Failure{"there are too many paths between two cuts"};
      Path branch = way == ways.back() ? std::move(path) : path;  // NOLINT(bugprone-use-after-move)
      branch.facts.add(terms_, fork.terms[way]);
      if (!branch.facts.are_contradictory()) go(std::move(branch), way);
    }
  }

  std::vector<size_t> open_ways(const Path& path, const Stop& fork) {
    std::vector<size_t> ways;
    for (size_t way = 0; way < fork.terms.size(); ++way) {
      const auto decided = path.facts.decide(terms_, fork.terms[way]);
      if (decided == true) return {way};
      if (!decided) ways.push_back(way);
    }
    return ways;
  }

  // The source will come this far on every way, so it does so once. Its hints must be read after
  // the target has computed them, and before a jump back gives the loop's parameters new values.
  bool is_time_for_source(const Path& path, const Stop& fork, const std::vector<size_t>& ways) {
    if (ways.size() != 1 || witness_.value_hints.empty())
      return ways.size() > 1 && !fork.may_be_early;
    Thread ahead = path.pair.target;
    const std::optional<Point> point = sides_.target.take(ahead, ways[0]);
    return point && relation_.cuts_at(*point) != nullptr;
  }

  void advance_target(Path path) {
    TargetWatcher watcher(world_, path, sides_.finds_twins ? &twins_ : nullptr);
    Stop stop = sides_.target.advance(path.pair.target, watcher);
    if (stop.kind == Stop::Kind::stack_overflow) {
      unless_impossible(path, [&] { settle_demands(path, stop.kind); });
      return;
    }
    if (stop.kind != Stop::Kind::fork) return follow(std::move(path), {.event = std::move(stop)});
    if (++path.target_forks > sides_.target.fork_count())
      throw Failure{"a cycle of the target has no cut"};
    const std::vector<size_t> ways = open_ways(path, stop);
    if (is_time_for_source(path, stop, ways)) advance_source(path);
    split(std::move(path), stop, ways, [&](Path branch, size_t way) {
      if (ways.size() > 1) branch.last_way = way;
      const std::optional<Point> point = sides_.target.take(branch.pair.target, way);
      if (const auto* cuts = point ? relation_.cuts_at(*point) : nullptr)
        return follow(std::move(branch), {cuts});
      open_.push_back(std::move(branch));
    });
  }

  void follow(Path start, const Goal& goal) {
    std::vector<Path> behind;
    behind.push_back(std::move(start));
    while (!behind.empty()) {
      Path path = std::move(behind.back());
      behind.pop_back();
      const Stop stop = advance_source(path);
      if (stop.kind == Stop::Kind::undefined || path.facts.are_contradictory()) continue;
      if (stop.kind != Stop::Kind::fork) {
        meet(std::move(path), stop, goal);
      } else if (++path.source_forks > 2 * sides_.source.fork_count()) {
        unless_impossible(path, [] { throw Failure{"the source goes round a cycle alone"}; });
      } else if (!strays_in_vain(path, stop)) {
        const std::vector<size_t> ways = source_ways(path, stop);
        split(std::move(path), stop, ways, [&](Path branch, size_t way) {
          const std::optional<Point> point = sides_.source.take(branch.pair.source, way);
          if (!point || !arrives(branch, *point, goal)) behind.push_back(std::move(branch));
        });
      }
    }
  }

  // On a path that no input takes, the source can miss the cut and branch on and on.
  bool strays_in_vain(Path& path, const Stop& fork) {
    if (path.may_be_taken || path.source_forks <= path.target_forks + 2 ||
        open_ways(path, fork).size() < 2)
      return false;
    path.may_be_taken = !prover_.prove_impossible(terms_, path.facts);
    return !path.may_be_taken;
  }

  std::vector<size_t> source_ways(const Path& path, const Stop& fork) {
    std::vector<size_t> ways = open_ways(path, fork);
    if (ways.size() <= 1) return ways;
    if (ways.size() > 2 && std::ranges::count(ways, path.last_way) != 0 &&
        proves(path, fork.terms[path.last_way], Effort::hint))
      return {path.last_way};
    std::erase_if(ways, [&](size_t way) {
      return proves(path, terms_.negate(fork.terms[way]), Effort::hint);
    });
    return ways;
  }

  // Runs a check, and forgives its failure if no input takes this path.
  template <class Check>
  bool unless_impossible(const Path& path, Check check) {
    try {
      check();
      return true;
    } catch (const Failure&) {
      if (!prover_.prove_impossible(terms_, path.facts)) throw;
      return false;
    }
  }

  void meet(Path path, const Stop& event, const Goal& goal) {
    const bool goes_on = unless_impossible(path, [&] {
      if (goal.cuts != nullptr)
        throw Failure{"only the target reaches " +
                      sides_.target.describe(goal.cuts->front()->target)};
      if (goal.event.kind == Stop::Kind::undefined)
        throw Failure{"the target reaches what is undefined"};
      settle_demands(path, goal.event.kind);
      path.pair.match_events(judge(path, Effort::full), event, goal.event);
    });
    if (goes_on && event.kind != Stop::Kind::return_) open_.push_back(std::move(path));
  }

  bool arrives(Path& path, Point source, const Goal& goal) {
    if (goal.cuts == nullptr) return false;
    const auto found = std::ranges::find(*goal.cuts, source, &Cut::source);
    if (found == goal.cuts->end()) return false;
    const Cut& cut = **found;
    unless_impossible(path, [&] {
      try {
        settle_demands(path, Stop::Kind::fork);
        relation_.establish(cut, path.pair, path.facts, judge(path, Effort::full));
      } catch (Failure& failure) {
        failure.reason =
            fmt::format("at {}: {}", sides_.target.describe(cut.target), failure.reason);
        throw;
      }
      if (!std::exchange(is_reached_[&cut], true)) reached_.push_back(&cut);
    });
    return true;
  }

  void settle_demands(Path& path, Stop::Kind at) {
    for (const Term promise : sides_.target.promises(path.pair.target, at)) {
      if (!proves(path, promise, Effort::full))
        throw Failure{"the target breaks its calling convention"};
    }
    for (const Term condition : std::exchange(path.needed, {})) {
      if (!proves(path, condition, Effort::full))
        throw Failure{"the target does what may be undefined"};
    }
    for (const Access& access : std::exchange(path.demanded, {})) {
      if (!is_valid(path, access))
        throw Failure{"the target's access to " + world_.describe(access.place) +
                      " may be invalid"};
    }
  }

  bool is_valid(const Path& path, const Access& access) {
    const Place& place = access.place;
    if (access.manner.is_write && world_.is_read_only(place.view)) return false;
    const bool in_object = is_object(place.view) &&
                           takes_new_access(world_.symbols[SymbolId(place.view)], access.manner);
    const Term is_inside = in_object ? world_.is_inside(place, 1) : terms_.truth(false);
    if (terms_.known(is_inside) == 1U) return true;
    const auto allows = [&](const Access& grant) {
      const bool may_be_wild =
          place.tag == world_.meaning.wild() && !world_.is_private(grant.place.view);
      // A device or another thread would see an ordinary access too.
      const bool is_watched =
          grant.manner.is_volatile &&
          (!is_object(grant.place.view) || is_racy(world_.symbols[SymbolId(grant.place.view)]));
      return (grant.manner.is_write || !access.manner.is_write) &&
             (!is_watched || access.manner.is_volatile) &&
             (grant.place.tag == place.tag || may_be_wild);
    };
    const auto is_same = [&](const Access& grant) {
      return grant.place.view == place.view && grant.place.index == place.index && allows(grant);
    };
    if (std::any_of(path.granted.rbegin(), path.granted.rend(), is_same)) return true;
    if (in_object && proves(path, is_inside, Effort::hint)) return true;
    const auto is_equal = [&](const Access& grant) {
      // The access of the same instruction is worth every effort.
      if (access.by.first && grant.by == access.by && grant.manner == access.manner) {
        return refines(world_, judge(path, Effort::full),
                       terms_.concat(grant.place.address, grant.place.tag),
                       terms_.concat(place.address, place.tag));
      }
      return allows(grant) && judge(path, Effort::hint)(grant.place.address, place.address);
    };
    return std::ranges::any_of(path.granted, is_equal) ||
           (in_object && proves(path, is_inside, Effort::full));
  }

  const Sides& sides_;
  World& world_;
  Terms& terms_;
  const witness::Witness& witness_;
  Relation relation_;
  Prover& prover_;
  Twins twins_;
  std::vector<const Cut*> reached_;
  FlatMap<const Cut*, bool> is_reached_;
  std::vector<Path> open_;  // paths on which the target moves next
  size_t paths_left_ = 0;
};

}  // namespace

void prove_simulation(const Sides& sides, const witness::Witness& witness, Prover& prover) {
  Simulation(sides, witness, prover).run();
}

}  // namespace xcc::verifier

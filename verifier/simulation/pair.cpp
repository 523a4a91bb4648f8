#include "verifier/simulation/pair.h"

#include <fmt/core.h>

#include <algorithm>

#include "verifier/state/failure.h"

namespace xcc::verifier {

// A tag in memory is a choice among the writes that may have hit it. If both sides choose by the
// same conditions, it is enough that each of the target's writes was wild or the same.
static bool refines_write_by_write(World& world, Term source, Term target) {
  const auto is_plain = [&](Term a, Term b) { return a == b || b == world.meaning.wild(); };
  while (!is_plain(source, target)) {
    const Node a = world.terms[source], b = world.terms[target];
    if (a.kind != Node::Kind::select || b.kind != Node::Kind::select || a.args[0] != b.args[0] ||
        !is_plain(a.args[1], b.args[1]))
      return false;
    source = a.args[2];
    target = b.args[2];
  }
  return true;
}

static bool tag_refines(World& world, const Judge& judge, Term source, Term target) {
  Terms& terms = world.terms;
  if (source == target) return true;
  if (world.may_be_private(source)) return false;
  if (refines_write_by_write(world, source, target)) return true;
  const Term is_wild = terms.equal(target, world.meaning.wild());
  return judge(terms.either(is_wild, terms.equal(source, target)), terms.truth(true));
}

bool refines(World& world, const Judge& judge, Term source, Term target) {
  const auto& meaning = world.meaning;
  if (world.terms.width(source) != world.terms.width(target)) return false;
  if (world.terms.width(source) != ir::domain_width(ir::kPtr) || source == target)
    return judge(source, target);
  return judge(meaning.address_of(source), meaning.address_of(target)) &&
         tag_refines(world, judge, meaning.tag_of(source), meaning.tag_of(target));
}

static bool refines(World& world, const Judge& judge, Cell source, Cell target) {
  return refines(world, judge, source.data, target.data) &&
         tag_refines(world, judge, source.tag, target.tag);
}

static std::string_view describe(const Stop& stop) {
  return stop.kind == Stop::Kind::call      ? "a call"
         : stop.kind == Stop::Kind::return_ ? "a return"
                                            : "an asm block";
}

Pair::Pair(const Sides& sides, Thread source_thread, Thread target_thread, bool at_entry)
    : source(std::move(source_thread)), target(std::move(target_thread)), sides_(&sides) {
  const auto of_source = sides.source.implicit_variables(at_entry);
  const auto of_target = sides.target.implicit_variables(at_entry);
  for (size_t i = 0; i < of_source.size(); ++i)
    sides.source.assign(source, of_source[i], sides.target.read(target, of_target[i]));
}

void Pair::match_traces(const Judge& judge, bool wholly) {
  for (; traced_ < std::min(source.trace.size(), target.trace.size()); ++traced_) {
    const VolatileByte& expected = source.trace[traced_];
    const VolatileByte& actual = target.trace[traced_];
    if (expected.is_write != actual.is_write || !judge(expected.address, actual.address)) {
      throw Failure{fmt::format("volatile access {} is another one", traced_ + 1)};
    }
    if (!refines(sides_->world, judge, expected.cell, actual.cell)) {
      throw Failure{fmt::format("volatile access {} has another value", traced_ + 1)};
    }
  }
  if (wholly && source.trace.size() != target.trace.size()) {
    throw Failure{fmt::format("{} bytes of volatile access became {}", source.trace.size(),
                              target.trace.size())};
  }
}

// Writes that both sides make alike, from the last look onwards, cannot cause a difference.
void Pair::find_unsettled() {
  const auto& of_source = source.memory.log();
  const auto& of_target = target.memory.log();
  World& world = sides_->world;
  const auto skip_unshared = [&](const std::vector<Memory::Write>& log, size_t& next) {
    while (next < log.size() &&
           (log[next].call != nullptr || !world.is_shared(log[next].place.view)))
      ++next;
    return next < log.size();
  };
  for (; skip_unshared(of_source, source_writes_) && skip_unshared(of_target, target_writes_);
       ++source_writes_, ++target_writes_) {
    const Memory::Write& a = of_source[source_writes_];
    const Memory::Write& b = of_target[target_writes_];
    const bool same_cell = a.cell.data == b.cell.data &&
                           (a.cell.tag == b.cell.tag || b.cell.tag == world.meaning.wild());
    if (a.place.view != b.place.view || a.place.index != b.place.index || !same_cell) break;
  }
  for (; skip_unshared(of_source, source_writes_); ++source_writes_)
    unsettled_.push_back(of_source[source_writes_].place);
  for (; skip_unshared(of_target, target_writes_); ++target_writes_)
    unsettled_.push_back(of_target[target_writes_].place);
  const auto key = [](const Place& place) { return std::pair(place.view, place.index); };
  std::ranges::sort(unsettled_, {}, key);
  unsettled_.erase(std::ranges::unique(unsettled_, {}, key).begin(), unsettled_.end());
}

void Pair::match_cells(const Judge& judge, const Place& place,
                       std::span<const Place> differing) const {
  World& world = sides_->world;
  Term excused = world.terms.truth(false);
  for (const Place& other : differing) {
    if (other.view == place.view)
      excused = world.terms.either(excused, world.overlap(other, place));
  }
  const Cell expected = source.memory.read(world, place);
  const Cell found = target.memory.read(world, place);
  const Cell actual{world.terms.select(excused, expected.data, found.data),
                    world.terms.select(excused, expected.tag, found.tag)};
  if (!refines(world, judge, expected, actual))
    throw Failure{"memory differs at " + world.describe(place)};
}

void Pair::match_events(const Judge& judge, const Stop& of_source, const Stop& own_of_target) {
  World& world = sides_->world;
  match_traces(judge, true);
  const Stop of_target = own_of_target.kind == of_source.kind
                             ? sides_->target.conform(target, own_of_target, of_source)
                             : own_of_target;
  if (of_source.kind != of_target.kind || of_source.result != of_target.result ||
      of_source.identity != of_target.identity ||
      of_source.terms.size() != of_target.terms.size()) {
    throw Failure{fmt::format("{} of the source meets {} that is not the same", describe(of_source),
                              describe(of_target))};
  }
  // The image check finds the functions of a handler by its direct calls.
  require(of_source.is_indirect || !of_target.is_indirect, "a direct call now takes a pointer");
  for (size_t i = 0; i < of_source.terms.size(); ++i) {
    if (!refines(world, judge, of_source.terms[i], of_target.terms[i])) {
      throw Failure{fmt::format("operand {} of {} differs", i, describe(of_source))};
    }
  }

  const bool returns = of_source.kind == Stop::Kind::return_;
  const auto is_seen = [&](View view) {
    // Frames are scratch to other functions. What they hand over in them is an operand.
    const bool is_local =
        is_object(view) && world.symbols[SymbolId(view)].kind == Symbol::Kind::local;
    if (is_local && (returns || world.is_private(view))) return false;
    return of_source.reads->reach(world, view) != Footprint::Reach::none ||
           (!returns && of_source.writes->reach(world, view) != Footprint::Reach::none);
  };
  find_unsettled();
  std::erase_if(unsettled_, [&](const Place& place) {
    if (is_seen(place.view)) match_cells(judge, place, {});
    return is_seen(place.view);
  });
  if (returns) return;

  source.memory.overwrite(*of_source.writes, ++generations_);
  target.memory.overwrite(*of_source.writes, generations_);
  sides_->source.resume(source, generations_, of_source);
  sides_->target.resume(target, generations_, of_source);
}

void Pair::match_at_cut(const Judge& judge, std::span<const Place> differing) {
  match_traces(judge, true);
  const auto of_source = sides_->source.implicit_variables(false);
  const auto of_target = sides_->target.implicit_variables(false);
  for (size_t i = 0; i < of_source.size(); ++i) {
    if (!judge(sides_->source.read(source, of_source[i]),
               sides_->target.read(target, of_target[i])))
      throw Failure{"the stack pointers differ"};
  }
  find_unsettled();
  for (const Place& place : unsettled_) match_cells(judge, place, differing);
}

void Pair::let_differ(const Place& place) {
  target.memory.write(place, sides_->world.contents(place, ++generations_));
}

}  // namespace xcc::verifier

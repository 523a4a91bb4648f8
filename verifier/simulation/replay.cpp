// The sides run as they do in a proof, but along the one path that chosen inputs take, and terms
// are compared by their values under those inputs.
#include "verifier/simulation/replay.h"

#include <fmt/core.h>

#include <map>

#include "verifier/state/failure.h"

namespace xcc::verifier {
namespace {

// One choice of arguments, memory contents, results of calls and volatile reads, and placement.
class Inputs {
 public:
  Inputs(World& world, uint64_t seed, const Suspect& suspect)
      : world_(world),
        seed_(seed),
        chosen_(suspect.begin(), suspect.end()),
        evaluator_(world.terms,
                   [this](Term unknown, uint64_t argument) { return choose(unknown, argument); }) {
    for (const auto& [term, value] : suspect) {
      if (world.terms[term].kind == Node::Kind::base) bases_[world.terms[term].object()] = value;
    }
    world.locate_with([this](Term address) { return view_of(address); });
  }
  ~Inputs() { world_.locate_with(nullptr); }
  Inputs(const Inputs&) = delete;
  Inputs& operator=(const Inputs&) = delete;

  uint64_t operator()(Term term) { return evaluator_(term); }

 private:
  uint64_t choose(Term unknown, uint64_t argument) {
    const Node node = world_.terms[unknown];
    if (node.width == ir::kTagBits) return 0;
    if (node.kind == Node::Kind::base) return place(node.object());
    const auto chosen = chosen_.find(unknown);
    const auto pick = [&](uint64_t name) {
      return chosen != chosen_.end()
                 ? chosen->second
                 : interesting_value(node.width, seed_ * 0x1000193 + name * 0x9E3779B1);
    };
    if (node.kind == Node::Kind::variable) return pick(node.imm);
    // A call that may keep a byte does keep it.
    if (world_.terms.width(node.args[0]) > ir::kAddressBits) return argument >> ir::kAddressBits;
    const auto [view, generation] = World::origin_of(node);
    if (world_.is_read_only(view))
      return evaluator_(world_.initial_cell(SymbolId(view), argument).data);
    const uint64_t key =
        uint64_t{generation} << 16 | ((argument + (is_object(view) ? place(view) : 0)) & 0xFFFF);
    return memory_.try_emplace(key, pick(~key)).first->second;
  }

  View view_of(Term address) {
    const uint64_t value = evaluator_(address);
    const auto holds = [&](SymbolId object, uint64_t start) {
      return world_.symbols[object].is_exposed &&
             ((value - start) & 0xFFFF) < world_.symbols[object].size;
    };
    for (const auto& [object, start] : world_.placed) {
      if (holds(object, evaluator_(start))) return object.index;
    }
    for (const auto& [object, start] : bases_) {
      if (holds(SymbolId(object), start)) return object;
    }
    return kAbsoluteView;
  }

  uint64_t place(View object) {
    const auto [entry, is_new] = bases_.try_emplace(object, next_free_);
    if (is_new) next_free_ += world_.symbols[SymbolId(object)].size + 1;
    return entry->second;
  }

  World& world_;
  uint64_t seed_;
  std::map<Term, uint64_t> chosen_;
  std::map<uint64_t, uint64_t> memory_, bases_;
  uint64_t next_free_ = 0x2345;
  Evaluator evaluator_;
};

class Runner final : public Watcher {
 public:
  Runner(World& world, Inputs& inputs, const Program& program, Thread& thread, size_t forks)
      : world_(world), inputs_(inputs), program_(program), thread_(thread), forks_left_(forks) {}

  void requires_that(Term condition) override { is_undefined_ |= inputs_(condition) == 0; }

  Term accesses(ir::ValueId /*by*/, Term pointer, unsigned size, Manner manner) override {
    const Place place = world_.locate(pointer);
    if (is_object(place.view)) requires_that(world_.is_inside(place, size));
    is_undefined_ |= manner.is_write && world_.is_read_only(place.view);
    return pointer;
  }

  // To the next event. Gives a fork if it runs too long.
  Stop run() {
    constexpr size_t kMostTerms = 1'000'000, kMostWrites = 5000;
    for (;;) {
      Stop stop = program_.advance(thread_, *this);
      if (is_undefined_) return {Stop::Kind::undefined};
      const bool is_too_long = forks_left_ == 0 || world_.terms.size() > kMostTerms ||
                               thread_.memory.log().size() > kMostWrites;
      if (stop.kind != Stop::Kind::fork || is_too_long) return stop;
      --forks_left_;
      size_t way = 0;
      while (inputs_(stop.terms[way]) == 0) ++way;
      program_.take(thread_, way);
    }
  }

 private:
  World& world_;
  Inputs& inputs_;
  const Program& program_;
  Thread& thread_;
  size_t forks_left_;
  bool is_undefined_ = false;
};

// Throws Failure at the first difference. Returns whether the run was cut short.
bool replay(const Sides& sides, Pair& pair, Inputs& inputs, size_t forks) {
  const Judge judge = [&](Term a, Term b) { return inputs(a) == inputs(b); };
  Runner source(sides.world, inputs, sides.source, pair.source, forks);
  Runner target(sides.world, inputs, sides.target, pair.target, forks);
  for (;;) {
    const Stop expected = source.run();
    if (expected.kind == Stop::Kind::undefined) return false;
    const Stop actual = target.run();
    if (actual.kind == Stop::Kind::stack_overflow) return false;
    if (expected.kind == Stop::Kind::fork || actual.kind == Stop::Kind::fork) {
      pair.match_traces(judge, false);
      return true;
    }
    if (actual.kind == Stop::Kind::undefined) throw Failure{"the target does something undefined"};
    pair.match_events(judge, expected, actual);
    if (expected.kind == Stop::Kind::return_) return false;
  }
}

std::string describe_arguments(const Sides& sides, Inputs& inputs) {
  std::string text;
  for (const uint32_t variable : sides.target.implicit_variables(true)) {
    text += fmt::format(
        "{}{}", text.empty() ? "" : ", ",
        inputs(sides.target.read({}, variable)) & low_mask(sides.target.type_of(variable).width));
  }
  return text;
}

}  // namespace

std::optional<std::string> find_counterexample(const Sides& sides, const Suspect& suspect) {
  constexpr uint64_t kTrials = 64, kSuspectTrials = 4, kLongRuns = 4;
  constexpr size_t kShort = 200, kLong = 150'000;
  sides.world.start_segment(true);
  uint64_t long_runs = 0;
  for (uint64_t seed = 0; seed < kTrials; ++seed) {
    for (const size_t forks : {kShort, kLong}) {
      Inputs inputs(sides.world, seed, seed < kSuspectTrials ? suspect : Suspect{});
      Pair pair(sides, sides.source.start({}), sides.target.start({}), true);
      try {
        if (!replay(sides, pair, inputs, forks) || (forks == kShort && long_runs++ >= kLongRuns))
          break;
      } catch (const Failure& difference) {
        return fmt::format("with the arguments ({}), {}", describe_arguments(sides, inputs),
                           difference.reason);
      }
    }
  }
  return std::nullopt;
}

}  // namespace xcc::verifier

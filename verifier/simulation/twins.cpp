#include "verifier/simulation/twins.h"

#include <algorithm>

#include "verifier/prover/query.h"

namespace xcc::verifier {

uint64_t Twins::fingerprint(Term term) {
  while (!samples_.contains(term)) {
    const Node node = terms_[Term(samples_.size())];
    uint64_t support = node.is_unknown() ? uint64_t{1} << samples_.size() % 61 : 0;
    for (const Term operand : node.operands()) support |= supports_[operand];
    supports_.push_back(support);
    auto& values = samples_.emplace_back();
    for (size_t trial = 0; trial < values.size(); ++trial) {
      std::array<Bits, 3> in;
      for (size_t i = 0; i < 3 && node.args[i]; ++i)
        in[i] = {samples_[node.args[i]][trial], terms_.width(node.args[i])};
      const uint64_t seed = (node.imm * 0x9E3779B1 + in[0].value) * 0x10001 + trial;
      values[trial] = node.is_unknown() ? (trial == 0 ? 0 : interesting_value(node.width, seed))
                                        : compute(node, in).value;
    }
  }
  const auto& values = samples_[term];
  // A test that is seldom true gives the same few samples as any other, but reads other unknowns.
  const bool is_dull = std::ranges::count(values, values[1]) + 1 >= std::ssize(values);
  uint64_t print = terms_.width(term) + (is_dull ? supports_[term] * 0x9E3779B97F4A7C15 : 0);
  for (const uint64_t value : values) print = (print ^ value) * 0xD6E8FEB86659FD93 + (print >> 32);
  return print;
}

void Twins::offer(Term term) {
  if (terms_.known(term) || turns_.contains(term)) return;
  const auto turn = static_cast<int64_t>(turns_.size());
  turns_[term] = turn;
  by_print_[fingerprint(term)].push_back(term);
}

Term Twins::find(Term term, const std::function<bool(Term)>& is_equal) {
  constexpr size_t kMostTried = 3;
  if (turns_.size() == 0 || terms_.known(term)) return term;
  if (!turns_.contains(term)) {
    // Both sides do things in much the same order, so the one after the last twin is likeliest.
    std::vector<Term> likely = by_print_[fingerprint(term)];
    const auto tried = likely.begin() + static_cast<ptrdiff_t>(std::min(likely.size(), kMostTried));
    std::ranges::partial_sort(likely, tried, {}, [&](Term twin) {
      return std::abs(4 * (turns_[twin] - last_turn_) - 3);
    });
    const auto twin = std::find_if(likely.begin(), tried, is_equal);
    if (twin == tried) return term;
    term = *twin;
  }
  last_turn_ = turns_[term];
  return term;
}

}  // namespace xcc::verifier

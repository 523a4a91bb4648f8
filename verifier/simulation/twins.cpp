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
  if (terms_.known(term) || std::exchange(offered_[term], true)) return;
  by_print_[fingerprint(term)] = term;
}

Term Twins::find(Term term) {
  if (offered_.size() == 0 || terms_.known(term) || offered_.contains(term)) return {};
  const Term* twin = by_print_.find(fingerprint(term));
  return twin != nullptr ? *twin : Term{};
}

}  // namespace xcc::verifier

#include "verifier/simulation/twins.h"

#include <algorithm>

#include "verifier/prover/query.h"

namespace xcc::verifier {

uint64_t Twins::fingerprint(Term term) {
  while (!samples_.contains(term)) {
    const Node node = terms_[Term(samples_.size())];
    auto& values = samples_.emplace_back();
    for (size_t trial = 0; trial < values.size(); ++trial) {
      std::array<Bits, 3> in;
      for (size_t i = 0; i < 3 && node.args[i]; ++i)
        in[i] = {samples_[node.args[i]][trial], terms_.width(node.args[i])};
      const uint64_t seed = (node.imm * 0x9E3779B1 + in[0].value) * 0x10001 + trial;
      values[trial] =
          node.is_unknown() ? interesting_value(node.width, seed) : compute(node, in).value;
    }
  }
  const auto& values = samples_[term];
  if (std::ranges::count(values, values[0]) == std::ssize(values)) return 0;
  uint64_t print = terms_.width(term);
  for (const uint64_t value : values) print = (print ^ value) * 0xD6E8FEB86659FD93 + (print >> 32);
  return print;
}

void Twins::offer(Term term) {
  if (terms_.known(term) || std::exchange(offered_[term], true)) return;
  if (const uint64_t print = fingerprint(term)) by_print_[print] = term;
}

Term Twins::find(Term term) {
  if (offered_.size() == 0 || terms_.known(term) || offered_.contains(term)) return {};
  const Term* twin = by_print_.find(fingerprint(term));
  return twin != nullptr ? *twin : Term{};
}

}  // namespace xcc::verifier

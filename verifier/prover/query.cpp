#include "verifier/prover/query.h"

#include <algorithm>
#include <bit>

namespace xcc::verifier {

Query::Query(const Terms& terms, std::span<const Term> asserted,
             const std::function<bool(Term)>& is_opened) {
  FlatMap<Term, Term> copies;
  const auto copy = [&](const auto& self, Term term) -> Term {
    if (const Term* done = copies.find(term)) return *done;
    Node node = terms[term];
    const bool is_free = node.is_unknown() || (!terms.known(term) && !is_opened(term));
    if (is_free)
      node = {.kind = Node::Kind::variable, .width = node.width, .imm = variables.size()};
    for (Term& operand : node.args) {
      if (operand) operand = self(self, operand);
    }
    origins.push_back(term);
    const Term made = copies[term] = nodes.add(node);
    if (is_free) variables.push_back(made);
    return made;
  };
  for (const Term term : asserted) assertions.push_back(copy(copy, term));
}

std::string Query::shape() const {
  std::string bytes;
  const auto append = [&](auto field) {
    bytes.append(reinterpret_cast<const char*>(&field), sizeof field);
  };
  append(assertions.size());
  std::ranges::for_each(assertions, append);
  for (const Node& node : nodes) {
    append(node.kind);
    append(node.op);
    append(node.width);
    append(node.imm);
    std::ranges::for_each(node.operands(), append);
  }
  return bytes;
}

std::vector<uint64_t> Query::input_masks() const {
  std::vector<uint64_t> masks(variables.size());
  const auto read = [&](Term term, uint64_t bits) {
    if (nodes[term].is_unknown()) masks[nodes[term].imm] |= bits & low_mask(nodes[term].width);
  };
  for (const Term assertion : assertions) read(assertion, 1);
  for (const Node& node : nodes) {
    for (const Term operand : node.operands())
      read(operand,
           node.kind == Node::Kind::extract ? low_mask(node.width) << node.imm : ~uint64_t{0});
  }
  return masks;
}

unsigned Query::input_bits() const {
  unsigned bits = 0;
  for (const uint64_t mask : input_masks()) bits += std::popcount(mask);
  return bits;
}

// `choose(trial, variable)` gives each input. Only the chosen side of a select is evaluated, since
// a table is a large tree of those.
template <class Choose>
static std::optional<Solution> search(const Query& query, uint64_t trials, Choose choose) {
  IdVector<Term, Bits> values(query.nodes.size());
  IdVector<Term, uint64_t> valid_before(query.nodes.size());  // the first trial that it is not for
  uint64_t trial = 0;
  const auto evaluate = [&](const auto& self, Term id) -> Bits {
    const auto value_of = [&](Term operand) {
      return trial < valid_before[operand] ? values[operand] : self(self, operand);
    };
    const Node& node = query.nodes[id];
    valid_before[id] = node.kind == Node::Kind::constant ? trials : trial + 1;
    if (node.is_unknown()) return values[id] = Integers::constant(node.width, choose(trial, node));
    if (node.kind == Node::Kind::select)
      return values[id] = value_of(node.args[value_of(node.args[0]).value != 0 ? 1 : 2]);
    std::array<Bits, 3> in;
    for (size_t i = 0; i < 3 && node.args[i]; ++i) in[i] = value_of(node.args[i]);
    return values[id] = compute(node, in);
  };
  for (; trial < trials; ++trial) {
    if (std::ranges::all_of(query.assertions,
                            [&](Term id) { return evaluate(evaluate, id).value != 0; })) {
      Solution solution;
      for (const Term variable : query.variables)
        solution.push_back(evaluate(evaluate, variable).value);
      return solution;
    }
  }
  return std::nullopt;
}

std::optional<Solution> try_every_input(const Query& query) {
  const std::vector<uint64_t> masks = query.input_masks();
  Solution inputs(masks.size());
  uint64_t current = 0;
  return search(query, uint64_t{1} << query.input_bits(),
                [&](uint64_t trial, const Node& variable) {
                  // Count like an odometer, through the bits of each mask only.
                  for (size_t i = 0; trial != current && i < masks.size(); ++i) {
                    inputs[i] = (inputs[i] - masks[i]) & masks[i];
                    if (inputs[i] != 0) break;
                  }
                  current = trial;
                  return inputs[variable.imm];
                });
}

std::optional<Solution> try_some_inputs(const Query& query) {
  constexpr uint64_t kTrials = 48;
  return search(query, kTrials, [](uint64_t trial, const Node& variable) {
    return interesting_value(variable.width, trial << 32 | variable.imm);
  });
}

uint64_t interesting_value(unsigned width, uint64_t seed) {
  uint64_t random = seed + 0x9E3779B97F4A7C15;  // SplitMix64
  random = (random ^ random >> 30) * 0xBF58476D1CE4E5B9;
  random = (random ^ random >> 27) * 0x94D049BB133111EB;
  random ^= random >> 31;
  const uint64_t near = (random >> 8) % 3 - 1;
  switch (random % 6) {
    case 0:
      return near & low_mask(width);
    case 1:
      return ((uint64_t{1} << (random >> 16) % width) + near) & low_mask(width);
    case 2:
      return random >> 16 & low_mask(std::min(width, 4U));
    default:
      return random * 0xD6E8FEB86659FD93 >> (64 - width);
  }
}

}  // namespace xcc::verifier

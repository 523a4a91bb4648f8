// Z3 checks the checker's own reasoning: each rule, the bounds, the sums and the axioms.
#include <gtest/gtest.h>

#include <algorithm>
#include <map>
#include <random>
#include <set>

#include "verifier/prover/axioms.h"
#include "verifier/prover/prover.h"
#include "verifier/prover/simplify.h"
#include "verifier/prover/slice.h"
#include "verifier/prover/solver.h"
#include "verifier/terms/linear.h"
#include "verifier/terms/rules.h"

namespace xcc::verifier {
namespace {

using P = Primitive;

class RandomTerms {
 public:
  RandomTerms(Terms& terms, std::vector<P> operations)
      : t_(terms), operations_(std::move(operations)) {}

  Term make(unsigned width, unsigned depth) {
    if (depth == 0)
      return pick(3) == 0 ? t_.constant(width, interesting_value(width, random_()))
                          : t_.variable(width, pick(2));
    const auto part = [&](unsigned bits) { return make(bits, pick(depth)); };
    const unsigned shorter = width > 1 ? 1 + pick(width - 1) : 0;
    const unsigned choice = pick(10);
    if (choice == 0 && width < 16) {
      const unsigned whole = width + 1 + pick(16 - width);
      return t_.extract(part(whole), pick(whole - width + 1), width);
    }
    if (choice == 1 && shorter != 0)
      return join(part(shorter),
                  pick(2) == 0 ? part(width - shorter) : t_.constant(width - shorter, 0));
    if (choice == 2 && shorter != 0) return t_.sign_extend(part(shorter), width);
    if (choice == 3 && operations_.size() > 5) {
      const Term condition = part(1), yes = part(width);
      return t_.select(condition, yes, part(width));
    }
    const P op = operations_[pick(operations_.size())];
    if (op >= P::eq && width != 1) return resize(t_, make(1, depth), width);
    const unsigned operand_width = op >= P::eq ? std::array{1U, 4U, 16U}[pick(3)] : width;
    const Term left = part(operand_width);
    return t_.apply(op, left, part(operand_width));
  }

  unsigned pick(size_t count) { return random_() % count; }

 private:
  Term join(Term low, Term high) { return t_.concat(low, high); }

  Terms& t_;
  std::vector<P> operations_;
  std::mt19937_64 random_{6502};
};

std::vector<P> all_operations() {
  std::vector<P> all;
  for (unsigned op = 0; op <= static_cast<unsigned>(P::slt); ++op)
    all.push_back(static_cast<P>(op));
  return all;
}

class Z3Agrees : public testing::Test {
 protected:
  // Stops at what the two share first, as the rest is often hard and beside the point.
  bool are_equal(Term a, Term b) {
    return std::ranges::any_of(std::array{0U, 100U}, [&](unsigned depth) {
      const Query query = Slice(terms, a, b, depth).exact();
      return solver.glance(query).kind == Answer::Kind::impossible ||
             Solver::solve(query, 20'000'000).kind == Answer::Kind::impossible;
    });
  }

  Terms terms;
  Solver solver;
};

// The shape that "sign-fill" looks for, and its near misses.
void build_sign_fills(Terms& t, unsigned width) {
  const Term bit = t.variable(1, 9);
  for (const Term top : {bit, t.variable(1, 8)}) {
    for (const uint64_t low : {low_mask(width - 1), low_mask(width - 2)}) {
      for (const uint64_t otherwise : {0, 1})
        t.select(bit, t.concat(t.constant(width - 1, low), top), t.constant(width, otherwise));
    }
  }
}

TEST_F(Z3Agrees, WithEveryRule) {
  constexpr size_t kUsesPerRule = 40;
  std::map<std::string_view, std::vector<std::pair<Node, Term>>> uses;
  terms.on_rewrite = [&](std::string_view rule, const Node& node, Term result) {
    uses[rule].emplace_back(node, result);
  };
  RandomTerms random(terms, all_operations());
  for (int i = 0; i < 30000; ++i) random.make(std::array{1U, 4U, 6U}[random.pick(3)], 4);
  build_sign_fills(terms, 4);
  terms.on_rewrite = nullptr;
  for (const Rule& rule : rules()) {
    const auto& found = uses[rule.name];
    EXPECT_FALSE(found.empty()) << rule.name << " never fired";
    for (size_t i = 0; i < found.size(); i += 1 + found.size() / kUsesPerRule) {
      ASSERT_TRUE(are_equal(terms.verbatim(found[i].first), found[i].second)) << rule.name;
    }
  }
}

TEST(Integers, FindJustTheQueriesThatEvaluationFindsImpossible) {
  Terms terms;
  RandomTerms random(terms, {P::add, P::sub, P::add, P::eq, P::ult, P::slt});
  std::array<unsigned, 2> seen{};  // the possible and the impossible
  while (seen[0] < 150 || seen[1] < 50) {
    const Term value = random.make(4, 4);
    const Term claim = terms.equal(terms.apply(P::mul, value, terms.constant(4, 3)),
                                   terms.constant(4, random.pick(16)));
    const Query query(terms, {&claim, 1}, [](Term) { return true; });
    if (terms.known(claim) || query.input_bits() > 12) continue;
    const bool is_impossible = !try_every_input(query);
    ++seen.at(is_impossible ? 1 : 0);
    ASSERT_EQ(Solver::is_impossible_in_integers(query, 2'000'000), is_impossible);
  }
}

// Each shape that a rule looks for, with free variables for its parts.
std::vector<Term> shapes(Terms& t, unsigned width, uint64_t name) {
  const auto free = [&](unsigned bits) { return t.variable(bits, name); };
  const unsigned half = width / 2;
  const Term x = free(width), odd = t.constant(width, 0x6502'D01A'C0DE'5EED);
  std::vector<Term> all{x,
                        odd,
                        t.variable(width, 0),
                        t.apply(P::add, x, odd),
                        t.apply(P::xor_, x, odd),
                        resize(t, free(half), width),
                        t.concat(t.constant(half, 1), free(half)),
                        t.concat(free(half), t.variable(half, name + 1)),
                        t.sign_extend(free(1), width),
                        t.sign_extend(free(half), width)};
  for (const uint64_t bits : {uint64_t{0}, uint64_t{1}, uint64_t{4}, low_mask(half) + 1,
                              low_mask(width - 1), low_mask(width)})
    all.push_back(t.constant(width, bits));
  return all;
}

void build_from_shapes(Terms& t, unsigned width) {
  const Term bit = t.variable(1, 9);
  const unsigned half = width / 2;
  for (const Term a : shapes(t, width, 0)) {
    t.concat(t.extract(a, 0, half), t.extract(a, half, half));
    t.concat(t.concat(bit, t.extract(a, 2, half)), t.variable(half - 1, 9));
    t.extract(t.extract(a, 1, width - 1), 1, half);
    for (const Term b : shapes(t, width, 2)) {
      for (const P op : all_operations()) t.apply(op, a, b);
      for (const Term test : {t.negate(bit), t.truth(true), t.truth(false)}) t.select(test, a, b);
    }
  }
}

class Z3AgreesAtWidth : public Z3Agrees, public testing::WithParamInterface<unsigned> {};

TEST_P(Z3AgreesAtWidth, WithEveryRule) {
  constexpr size_t kUsesPerOperation = 6;
  const unsigned width = GetParam();
  std::map<std::string_view, std::map<P, std::vector<std::pair<Node, Term>>>> uses;
  terms.on_rewrite = [&](std::string_view rule, const Node& node, Term result) {
    const unsigned operand = terms.width(node.args[0]);
    // A slice of a slice starts from one bit less, and "equal-bits" is for single bits.
    if (std::max<unsigned>(node.width, operand) + 1 >= width || rule == "equal-bits")
      uses[rule][node.op].emplace_back(node, result);
  };
  terms.equal(terms.variable(1, 0), terms.variable(1, 1));
  build_from_shapes(terms, width);
  build_sign_fills(terms, width);
  terms.on_rewrite = nullptr;
  for (const Rule& rule : rules()) {
    EXPECT_EQ(uses[rule.name].empty(), width == 8 && rule.name == "compare-without-top")
        << rule.name;
    for (const auto& [op, found] : uses[rule.name]) {
      for (size_t i = 0; i < found.size(); i += 1 + found.size() / kUsesPerOperation) {
        EXPECT_TRUE(are_equal(terms.verbatim(found[i].first), found[i].second))
            << rule.name << ", operation " << static_cast<int>(op) << ", use " << i;
      }
    }
  }
}

INSTANTIATE_TEST_SUITE_P(Real, Z3AgreesAtWidth, testing::Values(8, 16, 32, 64));

TEST_F(Z3Agrees, WithEachOperationOnIntegers) {
  for (const P op : all_operations()) {
    for (uint64_t seed = 0; seed < 30; ++seed) {
      const unsigned width = std::array{1U, 8U, 16U, 64U}[seed % 4];
      const Term a = terms.constant(width, interesting_value(width, seed)),
                 b = terms.constant(width, interesting_value(width, ~seed));
      const Term folded = terms.apply(op, a, b);
      const Term unfolded = terms.verbatim(
          {.kind = Node::Kind::primitive, .op = op, .width = terms[folded].width, .args = {a, b}});
      ASSERT_TRUE(are_equal(unfolded, folded)) << static_cast<int>(op) << " at width " << width;
    }
  }
}

TEST_F(Z3Agrees, WithEveryMaximum) {
  RandomTerms random(terms, all_operations());
  for (int i = 0; i < 3000; ++i) {
    const Term term = random.make(6, 4);
    if (terms.known(term) || terms.maximum(term) == 63) continue;
    const Term above = terms.verbatim({.kind = Node::Kind::primitive,
                                       .op = P::ult,
                                       .width = 1,
                                       .args = {terms.constant(6, terms.maximum(term)), term}});
    ASSERT_TRUE(are_equal(above, terms.truth(false)));
  }
}

TEST_F(Z3Agrees, WithSums) {
  RandomTerms random(terms, {P::add, P::sub, P::mul, P::shl, P::xor_});
  std::set<Term> pool;
  while (pool.size() < 1500) pool.insert(random.make(4, 4));
  int found = 0;
  for (const Term a : pool) {
    const Displaced parts = split_off_constant(terms, a);
    const Term rebuilt = terms.apply(P::add, parts.rest, terms.constant(4, parts.constant));
    ASSERT_TRUE(rebuilt == a || are_equal(a, rebuilt));
    for (auto b = pool.begin(); *b != a && found < 400; ++b) {
      if (!are_equal_as_sums(terms, a, *b)) continue;
      ++found;
      ASSERT_TRUE(are_equal(a, *b));
    }
  }
  EXPECT_GT(found, 20);
}

TEST_F(Z3Agrees, WithCancelling) {
  RandomTerms random(terms, {P::add, P::sub, P::mul, P::shl, P::xor_});
  int cancelled = 0;
  for (int i = 0; i < 300; ++i) {
    const Term common = random.make(6, 2), factor = terms.constant(6, random.pick(64));
    const auto side = [&] {
      return terms.apply(P::add, common, terms.apply(P::mul, random.make(6, 3), factor));
    };
    const Term a = side(), b = side(), simple = equal_after_cancelling(terms, a, b);
    if (simple == terms.equal(a, b)) continue;
    ++cancelled;
    ASSERT_TRUE(are_equal(simple, terms.equal(a, b)));
  }
  EXPECT_GT(cancelled, 50);
}

TEST_F(Z3Agrees, WithEvaluationOfSimplifiedQueries) {
  RandomTerms random(terms, all_operations());
  int impossible = 0;
  for (int i = 0; i < 400; ++i) {
    const Term claim = random.make(1, 3), fact = random.make(1, 2);
    const Term definition = terms.equal(terms.variable(4, 0), random.make(4, 2));
    const Query query =
        simplify({terms, std::array{claim, definition, fact}, [](Term) { return true; }});
    if (query.input_bits() > 14 || try_every_input(query)) continue;
    ++impossible;
    ASSERT_TRUE(are_equal(terms.both(claim, terms.both(definition, fact)), terms.truth(false)));
  }
  EXPECT_GT(impossible, 20);
}

TEST_F(Z3Agrees, WithTheAxiomsOfArithmetic) {
  std::vector<Term> leaves;
  for (const P op : {P::mul, P::udiv, P::sdiv, P::urem, P::srem}) {
    for (const unsigned width : {3U, 5U}) {
      const Term left = terms.variable(width, leaves.size());
      leaves.push_back(terms.apply(op, left, terms.variable(width, 100 + leaves.size())));
      for (const uint64_t k : {3, -3, -1})
        leaves.push_back(terms.apply(op, left, terms.constant(width, k)));
    }
  }
  const Term small = resize(terms, terms.variable(2, 200), 5);
  leaves.insert(leaves.begin(), terms.apply(P::mul, small, small));
  const auto axioms = axioms_about(terms, leaves);
  EXPECT_GT(axioms.size(), 100U);
  for (const Term axiom : axioms) ASSERT_TRUE(are_equal(axiom, terms.truth(true)));
}

TEST_F(Z3Agrees, WithTheBoundsOfProducts) {
  const Term a = terms.sign_extend(terms.variable(8, 0), 18), any = terms.variable(18, 1);
  const Term small = resize(terms, terms.variable(3, 2), 18), minus_five = terms.constant(18, -5);
  const std::array factors{small,
                           minus_five,
                           terms.apply(P::sub, small, a),
                           terms.apply(P::add, a, minus_five),
                           terms.apply(P::mul, a, small),
                           any};
  size_t found = 0;
  for (const Term left : factors) {
    for (const Term right : {small, terms.sign_extend(terms.variable(8, 3), 18)}) {
      if (left == any && right != small) continue;
      for (const Term axiom : axioms_about(terms, std::array{terms.apply(P::mul, left, right)})) {
        EXPECT_TRUE(are_equal(axiom, terms.truth(true)));
        ++found;
      }
    }
  }
  EXPECT_GE(found, 10U);
}

TEST(Sums, SeeAWordAdditionInItsBytesAndCarries) {
  Terms t;
  const Term a = t.variable(32, 0), b = t.variable(32, 1);
  Term carry = t.truth(false), bytes;
  for (unsigned low = 0; low < 32; low += 8) {
    const Term both =
        t.apply(P::add, resize(t, t.extract(a, low, 8), 16), resize(t, t.extract(b, low, 8), 16));
    const Term total = t.apply(P::add, both, resize(t, carry, 16));
    bytes = bytes ? t.concat(bytes, t.extract(total, 0, 8)) : t.extract(total, 0, 8);
    carry = t.extract(total, 8, 1);
  }
  EXPECT_TRUE(are_equal_as_sums(t, bytes, t.apply(P::add, a, b)));
  EXPECT_FALSE(are_equal_as_sums(t, bytes, t.apply(P::sub, a, b)));
}

TEST(Sums, TakeAByteForAnOffsetOnlyIfThatFits) {
  Terms t;
  const Term start = t.variable(16, 0), x = t.variable(16, 1), y = t.variable(16, 2);
  const Term offset = t.apply(P::sub, x, y);
  const auto is_proved = [&](P op, uint64_t bound) {
    Facts facts;
    facts.add(t, t.apply(P::ult, offset, t.constant(16, bound)));
    const Term byte = t.apply(op, t.extract(x, 0, 8), t.extract(y, 0, 8));
    return Prover({}).prove_equal(t, facts, t.apply(P::add, start, offset),
                                  t.apply(P::add, start, resize(t, byte, 16)), Effort::full);
  };
  EXPECT_TRUE(is_proved(P::sub, 256));
  EXPECT_FALSE(is_proved(P::sub, 257));
  EXPECT_FALSE(is_proved(P::add, 256));
}

TEST(Sums, SeeAProductInItsShifts) {
  Terms t;
  const Term x = t.variable(64, 0);
  const Term shifts =
      t.apply(P::add, t.apply(P::shl, x, t.constant(64, 3)), t.apply(P::shl, x, t.constant(64, 5)));
  EXPECT_TRUE(are_equal_as_sums(t, shifts, t.apply(P::mul, x, t.constant(64, 40))));
  EXPECT_FALSE(are_equal_as_sums(t, shifts, t.apply(P::mul, x, t.constant(64, 41))));
}

}  // namespace
}  // namespace xcc::verifier

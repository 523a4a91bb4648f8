// Reads a witness: what its expressions are worth, and how a cut is assumed and how it is checked.
#pragma once

#include <map>

#include "verifier/prover/prover.h"
#include "verifier/simulation/pair.h"

namespace xcc::verifier {

class Relation {
 public:
  // Throws Failure if the witness is malformed.
  Relation(const Sides& sides, const witness::Witness& witness);

  // Null if the target's point has no cut.
  const std::vector<const witness::Cut*>* cuts_at(Point target) const;

  // The most general state in which the cut holds.
  Pair assume(const witness::Cut& cut, Facts& facts);
  // Throws Failure unless the cut holds.
  void establish(const witness::Cut& cut, Pair& pair, const Facts& facts, const Judge& judge);

  Term evaluate(witness::ExprId id, const Pair& pair) const;

 private:
  ir::Type find_type(witness::ExprId id) const;
  void check_cut(const witness::Cut& cut) const;
  void check_scope(const witness::Cut& cut, witness::ExprId root, bool must_be_stable) const;
  const Program& program_of(witness::Side side) const;
  Term evaluate(witness::ExprId id, const Pair& pair, FlatMap<witness::ExprId, Term>& done) const;
  std::vector<Place> places_of(witness::ExprId memory, const Pair& pair) const;
  bool claims_tag(const witness::Equation& equation) const;
  void assign(const witness::Equation& equation, Pair& pair, Facts& facts) const;
  void require_steady_views(const witness::Cut& cut, const Facts& facts);
  const Facts& facts_above(Point target);

  const Sides& sides_;
  World& world_;
  const witness::Witness& witness_;
  IdVector<witness::ExprId, ir::Type> types_;
  std::map<Point, std::vector<const witness::Cut*>> cuts_;
  std::map<Point, Facts> inherited_;
  mutable std::vector<std::pair<witness::ExprId, Place>> reads_;  // by the cut in hand
  std::map<std::pair<const witness::Cut*, witness::ExprId>, View> views_;
};

}  // namespace xcc::verifier

// What seems to hold whenever the versions are at a pair of blocks.
#pragma once

#include "compiler/equivalence/proving/samples.h"
#include "semantics/witness/witness.h"

namespace xcc::equivalence {

class Guesses {
 public:
  Guesses(const Rivals& rivals, const Layout& layout, const Both<Samples>& samples,
          Both<ir::BlockId> blocks, bool wants_ranges);

  const Both<ir::BlockId>& blocks() const { return blocks_; }
  // How many variables are neither constant nor tied to the other side.
  size_t count_unexplained() const;

  void add_cut_to(witness::Witness& witness);
  // Takes back a goal of the cut that was added last. Another guess may take its place.
  void withdraw(size_t goal);

 private:
  static constexpr size_t kNone = SIZE_MAX;

  // A variable is a constant plus multiples of others. A pointer is that far from a pointer, which
  // is its anchor, or from the start of an object.
  struct Sum {
    size_t variable = 0, anchor = kNone;
    SymbolId object;
    uint64_t constant = 0;
    std::map<size_t, uint64_t> factors;
    auto operator<=>(const Sum&) const = default;
  };
  // Between a variable and another or a constant. For Op::eq, only the bits in `mask` count.
  struct Order {
    size_t variable = 0, other = kNone;
    uint64_t constant = 0;
    ir::Op op = ir::Op::ule;
    bool is_reversed = false;
    uint64_t mask = UINT64_MAX;
    auto operator<=>(const Order&) const = default;
  };

  bool is_assignable(size_t variable) const;
  std::vector<size_t> by_likeness(size_t variable, std::vector<size_t> others) const;
  uint64_t sample(size_t variable, size_t row, unsigned width) const;
  std::optional<Sum> fit(Sum sum, const std::vector<size_t>& terms) const;
  std::optional<Sum> explain_integer(size_t variable, const std::vector<size_t>& others) const;
  std::optional<Sum> explain_pointer(size_t variable, const std::vector<size_t>& others) const;
  void find_sums();
  bool offer(const Order& order);
  void find_bounds(size_t variable);
  void find_stride(size_t variable);
  void find_orders();

  witness::ExprId express_field(witness::Witness& witness, const Variable& field) const;
  witness::ExprId express(witness::Witness& witness, size_t variable, ir::Type type) const;
  witness::ExprId express(witness::Witness& witness, const Sum& sum) const;
  witness::ExprId express(witness::Witness& witness, const Order& order) const;

  const Rivals* rivals_;
  const Layout* layout_;
  Both<ir::BlockId> blocks_;
  bool needs_orders_;
  std::vector<Variable> variables_;
  std::vector<size_t> differing_;  // the second version's copies of shared slots that differ
  size_t rows_ = 0;
  std::vector<Sum> sums_;  // those that can be equations come first, each after what it reads
  std::vector<Order> orders_;
  std::set<Sum> wrong_sums_;
  std::set<Order> wrong_orders_;
};

}  // namespace xcc::equivalence

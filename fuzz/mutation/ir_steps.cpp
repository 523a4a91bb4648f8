// The steps from IR to IR.
#include "fuzz/mutation/changes.h"
#include "fuzz/mutation/steps.h"
#include "semantics/ir/check.h"
#include "semantics/ir/text.h"

namespace xcc::fuzz {
namespace {

using verifier::Verdict;

// A step from one module to another, which `Result` describes.
template <class Result>
class IrStep : public Step {
 public:
  IrStep(ir::Module module, Result right) : module_(std::move(module)), right_(std::move(right)) {}

  void restore() override { mutant_ = right_; }

  std::optional<Behaviour::Comparison> run(Dice& dice) override {
    if (!behaviour_) behaviour_.emplace(module_, applied(right_), dice);
    const ir::Module mutant = applied(mutant_);
    if (!mutant.functions.contains(mutant.entry))
      return Behaviour::Comparison{.difference = "the entry is gone"};
    if (auto fault = ir::find_fault(mutant)) return Behaviour::Comparison{.difference = fault};
    return behaviour_->compare(mutant);
  }

  std::string show() const override { return ir::print(applied(mutant_)); }

 protected:
  virtual ir::Module applied(const Result& result) const = 0;

  const ir::Module module_;
  Result mutant_;

 private:
  const Result right_;
  std::optional<Behaviour> behaviour_;
};

class FunctionStep final : public IrStep<Rewrite<ir::Function>> {
 public:
  using IrStep::IrStep;

  std::string spoil(Dice& dice) override {
    return spoil_either(
        dice, [&] { return change_code(mutant_.function, module_, dice); },
        [&] { return change_witness(mutant_.witness, module_.symbols, dice); });
  }

  bool is_proved(verifier::Verifier& verifier) override {
    verifier.study(module_);
    return verifier.check(module_, mutant_.function, mutant_.witness).verdict == Verdict::proved;
  }

 private:
  ir::Module applied(const Rewrite<ir::Function>& rewrite) const override {
    ir::Module module = module_;
    ir::compact(module.functions.at(rewrite.function.symbol) = rewrite.function);
    return module;
  }
};

class SymbolStep final : public IrStep<std::vector<witness::SymbolChange>> {
 public:
  using IrStep::IrStep;

  std::string spoil(Dice& dice) override {
    return std::string(change_list(mutant_, module_.symbols, dice));
  }

  bool is_proved(verifier::Verifier& verifier) override {
    return verifier.check(module_, mutant_).verdict == Verdict::proved;
  }

 private:
  ir::Module applied(const std::vector<witness::SymbolChange>& changes) const override {
    ir::Module module = module_;
    for (const witness::SymbolChange& change : changes) witness::apply(change, module);
    return module;
  }
};

}  // namespace

std::unique_ptr<Step> function_step(ir::Module module, Rewrite<ir::Function> rewrite) {
  return std::make_unique<FunctionStep>(std::move(module), std::move(rewrite));
}

std::unique_ptr<Step> symbol_step(ir::Module module, std::vector<witness::SymbolChange> changes) {
  return std::make_unique<SymbolStep>(std::move(module), std::move(changes));
}

}  // namespace xcc::fuzz

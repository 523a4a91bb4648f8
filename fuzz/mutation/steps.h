// The steps of a build, kept so that each can be spoilt many times over.
#pragma once

#include <functional>
#include <memory>
#include <string>

#include "compiler/link/target.h"
#include "compiler/pipeline/pass.h"
#include "fuzz/mutation/behaviour.h"
#include "verifier/verifier.h"

namespace xcc::fuzz {

// A step starts each trial from the compiler's own result.
class Step {
 public:
  virtual ~Step() = default;

  virtual void restore() = 0;
  // Changes the result, its witness or both, and says how. Can throw NoChoice.
  virtual std::string spoil(Dice& dice) = 0;
  virtual bool is_proved(verifier::Verifier& verifier) = 0;
  // Nothing if the linker refuses the program.
  virtual std::optional<Behaviour::Comparison> run(Dice& dice) = 0;
  // The code of the result, as text.
  virtual std::string show() const = 0;
};

// What machine code is held to.
struct Origin {
  ir::Module words;  // the module before the byte split
  Target target;
};

std::unique_ptr<Step> function_step(ir::Module module, Rewrite<ir::Function> rewrite);
std::unique_ptr<Step> symbol_step(ir::Module module, std::vector<witness::SymbolChange> changes);

std::unique_ptr<Step> selection_step(Origin origin, ir::Module bytes, mir::Program program,
                                     std::map<SymbolId, witness::Witness> witnesses);
std::unique_ptr<Step> machine_step(Origin origin, mir::Program program,
                                   Rewrite<mir::Function> rewrite);
// The bytes of the file, and where the linker puts things.
std::unique_ptr<Step> encoding_step(Origin origin, mir::Program program);
std::unique_ptr<Step> placement_step(Origin origin, mir::Program program);

// Hears of each step of a build, by the name of its pass. `keep` copies all that the step needs.
using StepListener = std::function<void(std::string_view stage, const std::string& function,
                                        const std::function<std::unique_ptr<Step>()>& keep)>;

// Builds a program, with no proofs.
void walk_build(ir::Module module, const Options& options, const Target& target,
                const StepListener& listener);

// Of eight mutants, five have other code, one has another witness, and two have both.
template <class ChangeCode, class ChangeWitness>
std::string spoil_either(Dice& dice, ChangeCode change_code, ChangeWitness change_witness) {
  const size_t choice = dice.below(8);
  if (choice == 0) return std::string(change_witness());
  std::string change(change_code());
  if (choice < 3) change.append(" and ").append(change_witness());
  return change;
}

}  // namespace xcc::fuzz

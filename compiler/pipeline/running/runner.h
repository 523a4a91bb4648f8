// Runs passes. It alone dumps, counts, proves and rolls back their steps.
#pragma once

#include <optional>

#include "compiler/link/target.h"
#include "compiler/pipeline/pass.h"
#include "compiler/pipeline/report/report.h"
#include "compiler/pipeline/running/background_proofs.h"
#include "compiler/pipeline/running/obligations.h"
#include "semantics/image/image.h"
#include "semantics/image/interrupts.h"

namespace xcc {

using Functions = std::set<SymbolId>;

class Runner {
 public:
  // Only proofs on this thread are shown to `on_obligation`.
  explicit Runner(Options options, const OnObligation& on_obligation = {});

  const Options& options() const { return options_; }
  // For the passes to see. It must outlive them.
  void aim_at(const Target& target) { target_ = &target; }

  // On each function for which the options turn the pass on, callees first; a pass on functions can
  // be kept to `only` some, and gives those that it changed. Once the report's verdict is not
  // "proved", nothing more is run. A step that must be taken, and is not proved, is tried again on
  // short blocks.
  Functions run(const Pass& pass, ir::Module& module, const Functions* only = nullptr);
  void run(const Pass& pass, mir::Program& program);

  // A function whose selection is not proved is selected again, with the plain templates.
  mir::Program select(ir::Module& module, const Target& target, const HandlerStacks& handlers = {});

  // Under validation, proves that the file does what the program does.
  void check_file(const mir::Program& program, std::string_view file, const Image& image,
                  const Target& target);

  // With `proof_threads`, steps take effect before their proofs end. If this is false, one of those
  // failed, and all that this runner did must be done again without threads.
  bool confirm() { return !background_ || background_->were_all_proved(); }

  // Whether an optimisation has changed the user's code.
  bool has_optimised() const { return has_optimised_; }
  void note_optimised() { has_optimised_ = true; }
  const std::set<std::string>& passes_taken() const { return passes_taken_; }
  Report report() const;
  bool has_failed() const { return report_.verdict != Verdict::proved; }

 private:
  bool is_on(const Pass& pass, bool is_library) const;
  void record(Step step);
  // Gives "proved" for now, if the check can run in the background.
  verifier::Result prove(std::shared_ptr<const ir::Module> studied, BackgroundProofs::Check check);
  // What a check may keep reading: a copy if it runs in the background, and else the code itself.
  template <class Code>
  std::shared_ptr<const Code> snapshot(const Code& code) const;
  // With `to_try_again`, a step that must be taken can be rolled back, and its function goes there.
  Functions run_on_functions(const Pass& pass, ir::Module& module, const Functions* only,
                             Functions* to_try_again = nullptr);
  void cut_finely(ir::Module& module, const Functions& functions);
  void run_on_symbols(const Pass& pass, ir::Module& module);
  Functions reshape(const Pass& pass, ir::Module& module);
  // Whether a step may take effect. `check` gives the verifier's result.
  template <class Check>
  bool admit(const Pass& pass, const std::string& function, bool is_library, Check check,
             bool has_second_try = false);
  // A step is shown just before it takes effect. Code is printed only if someone reads it.
  using Text = std::function<std::string()>;
  void show(const Pass& pass, const std::string& function, const Text& before,
            const Text& after) const;
  template <class Change>
  void show_change(const Pass& pass, const ir::Module& module, Change change) const;
  void announce(std::string_view stage);
  void turn_to(const std::string& function);
  void receive(Remark remark);
  void check_form(const Pass& pass, const ir::Module& module, const ir::Function& fn) const;

  Options options_;
  std::function<void(const Remark&)> show_remark_;
  std::string stage_, function_;  // in hand
  std::vector<Remark> claims_;    // of changes, held until their step takes effect
  const Target* target_ = nullptr;
  std::optional<verifier::Verifier> verifier_;
  std::optional<BackgroundProofs> background_;
  Report report_;
  unsigned steps_taken_ = 0;
  std::set<std::string> passes_taken_;
  bool has_optimised_ = false;
};

}  // namespace xcc

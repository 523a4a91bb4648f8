#include "compiler/pipeline/text_passes.h"

#include <fmt/core.h>

#include "compiler/pipeline/order/catalogue.h"
#include "compiler/pipeline/running/runner.h"
#include "semantics/ir/text.h"
#include "semantics/mir/text.h"
#include "semantics/support/files.h"

namespace xcc {

template <class Code>
static TextResult run_all(Code code, std::span<const std::string> names, const Options& options,
                          const OnObligation& on_obligation) {
  Runner runner(options, on_obligation);
  for (const std::string& name : names) {
    Pass pass = pass_named(name, options);
    pass.level = std::min(pass.level, Level::O3);
    if (std::holds_alternative<LinkerPass>(pass.run))
      throw UsageError(fmt::format("pass '{}' runs only when a program is linked", name));
    const bool is_for_machine = std::holds_alternative<MachinePass>(pass.run);
    if (is_for_machine != std::is_same_v<Code, mir::Program>) {
      throw UsageError(fmt::format("pass '{}' works on {}", name,
                                   is_for_machine ? "machine code (.mir)" : "IR (.ir)"));
    }
    runner.run(pass, code);
  }
  return {print(code), runner.report()};
}

TextResult run_passes_on_text(std::string_view text, const std::string& file,
                              std::span<const std::string> passes, const Options& options,
                              const OnObligation& on_obligation) {
  return extension_of(file) == ".mir"
             ? run_all(mir::parse(text, file), passes, options, on_obligation)
             : run_all(ir::parse(text, file), passes, options, on_obligation);
}

}  // namespace xcc

// Watches a build, and shows what an Inspection asks for.
#pragma once

#include <map>
#include <unordered_set>

#include "compiler/inspect/graph.h"
#include "compiler/inspect/inspection.h"
#include "compiler/inspect/pass_table.h"
#include "compiler/pipeline/running/obligations.h"
#include "semantics/support/files.h"

namespace xcc {

class Inspector {
 public:
  using Work = std::function<void(const Options&, const OnObligation&)>;

  // Throws UsageError if the requests make no sense for a build with these options.
  Inspector(const Inspection& wanted, const Options& options);

  // Does the work with hooks in its options, and prints on standard error. Watching takes time, so
  // if times are wanted, the work is first done once more with nothing but a clock.
  void watch(const Work& work);

  // Adds the files that were asked for, and makes their folder. `code` gives the text of the
  // result.
  void add_files(const std::function<std::string()>& code, std::vector<OutputFile>& files) const;

 private:
  // What one attempt at the build has shown.
  struct Seen {
    std::vector<Remark> remarks;
    std::vector<PrintedFunction> graphs;
    std::vector<OutputFile> scripts;
    std::unordered_set<std::string> questions;
    bool is_linked = false;
  };

  bool concerns_pass(std::string_view pass) const;
  bool concerns_function(std::string_view function) const;
  Seen& seen();
  void time(const Work& work);
  void see(const StepView& step);
  void see(const Obligation& obligation);
  std::string remarks() const;

  const Inspection& wanted_;
  const Options& options_;
  PassTable table_;
  Seen seen_;
};

}  // namespace xcc

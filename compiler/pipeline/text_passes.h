// Runs single passes on the text of IR or machine code, as xcc-opt does.
#pragma once

#include <span>
#include <string>

#include "compiler/pipeline/options.h"
#include "compiler/pipeline/report/report.h"
#include "compiler/pipeline/running/obligations.h"

namespace xcc {

struct TextResult {
  std::string text;
  Report report;
};

// Runs the named passes on machine code if the file's name ends in ".mir", and otherwise on IR.
TextResult run_passes_on_text(std::string_view text, const std::string& file,
                              std::span<const std::string> passes, const Options& options,
                              const OnObligation& on_obligation = {});

}  // namespace xcc

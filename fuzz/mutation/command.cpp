#include "fuzz/mutation/command.h"

#include <fmt/core.h>

#include <filesystem>
#include <iostream>

#include "compiler/frontend/frontend.h"
#include "fuzz/csmith/csmith.h"
#include "semantics/ir/interpreter.h"
#include "semantics/support/files.h"

namespace xcc::fuzz {

static void add_csmith_programs(SeedRange seeds, std::vector<Subject>& subjects) {
  constexpr uint64_t kMostSteps = 200'000;
  for (uint64_t seed = seeds.first; seed <= seeds.last; ++seed) {
    const std::optional<std::string> source = generate_with_csmith(seed);
    if (!source) continue;
    const std::string name = fmt::format("seed-{}.c", seed);
    ir::Module module = link_modules({compile_c_text(*source, name)});
    if (ir::interpret(module, kMostSteps).end == ir::Execution::End::exited)
      subjects.push_back({name, std::move(module)});
  }
}

static void save(const std::vector<Hole>& holes, const std::string& folder) {
  std::error_code ignored;  // write_file says what is wrong
  for (size_t i = 0; i < holes.size(); ++i) {
    std::filesystem::create_directories(folder, ignored);
    write_file(fmt::format("{}/hole-{}.right", folder, i + 1), holes[i].right);
    write_file(fmt::format("{}/hole-{}.mutant", folder, i + 1), holes[i].mutant);
  }
}

ExitStatus run_mutation(const MutationCommand& command) {
  std::vector<Subject> subjects;
  subjects.reserve(command.paths.size());
  for (const std::string& path : command.paths)
    subjects.push_back({path, link_modules({compile_c(path)})});
  if (command.csmith_seeds) add_csmith_programs(*command.csmith_seeds, subjects);
  if (subjects.empty()) throw UsageError("there is no program: give C files, or --seeds");

  const MutationReport report = run_mutants(subjects, command.plan, std::cerr);
  write_file("-", describe(report));
  save(report.holes, command.folder);
  return report.holes.empty() && report.total().different == 0 ? kSuccess : kBadInput;
}

}  // namespace xcc::fuzz

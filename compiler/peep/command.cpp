#include "compiler/peep/command.h"

#include <fmt/core.h>

#include <filesystem>

#include "compiler/peep/compare.h"
#include "compiler/peep/prune.h"
#include "semantics/support/files.h"
#include "semantics/support/identity.h"

namespace xcc::peep {

static ca65::File read(const std::string& path) {
  ca65::File file{path, read_file(path)};
  if (file.contents.find('\0') != std::string::npos)
    throw InputError(path + ": this is not a text of assembly, as it has a zero byte");
  return file;
}

static std::string prune(const ca65::File& file, const Command& command) {
  const Dialect& dialect = command.settings.dialect;
  if (command.roots.empty() && command.programs.empty())
    return command.removes_unused ? remove_unused(file, dialect, std::nullopt) : file.contents;
  std::set<std::string> roots(command.roots.begin(), command.roots.end());
  for (const std::string& program : command.programs)
    roots.merge(names_needed(file, read(program), dialect));
  return remove_unused(file, dialect, roots);
}

static void write_parts(const ca65::File& library, const Command& command) {
  std::vector<OutputFile> files;
  for (ca65::File& part : split(library, command.settings.dialect)) {
    files.push_back({command.split_folder + "/" + part.path, std::move(part.contents)});
    refuse_overwriting({library.path}, {files.back().path});
  }
  std::error_code ignored;  // writing reports it
  std::filesystem::create_directories(command.split_folder, ignored);
  write_files(files);
}

ExitStatus run(const Command& command) {
  ca65::File file = read(command.input);
  file.contents = prune(file, command);
  if (command.rewrites) {
    Optimised result = optimise(file, command.settings);
    if (!result.refusal.empty())
      fmt::print(stderr, "xcc-peep: note: {}, so none is changed\n", result.refusal);
    if (command.settings.validates) fmt::print(stderr, "{}", describe(result.report, "xcc-peep"));
    if (result.report.verdict != Verdict::proved) return exit_status_of(result.report.verdict);
    if (command.lists_patterns) fmt::print(stderr, "{}", describe(result.patterns));
    file.contents = std::move(result.text);
  }
  if (command.split_folder.empty()) {
    write_file(command.output, file.contents);
  } else {
    write_parts(file, command);
  }
  return kSuccess;
}

ExitStatus check(const std::string& before, const std::string& after, const Dialect& dialect) {
  if (extension_of(after) != ".s")
    throw InputError(after + ": assembly can only be compared with assembly");
  const equivalence::Comparison result = compare(read(before), read(after), dialect);
  fmt::print(stderr, "{}", result.messages);
  return exit_status_of(result.verdict);
}

}  // namespace xcc::peep

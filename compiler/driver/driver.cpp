#include "compiler/driver/driver.h"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <future>
#include <thread>

#include "compiler/driver/dependencies.h"
#include "compiler/driver/inputs.h"
#include "compiler/frontend/interrupts/handlers.h"
#include "compiler/inspect/inspector.h"
#include "compiler/link/output/debug_info.h"
#include "compiler/pipeline/build.h"
#include "compiler/pipeline/order/catalogue.h"
#include "compiler/pipeline/order/loading.h"
#include "compiler/pipeline/order/schedule.h"
#include "compiler/pipeline/report/report_page.h"
#include "semantics/ir/text.h"
#include "semantics/mir/text.h"
#include "semantics/support/files.h"
#include "semantics/support/identity.h"
#include "semantics/support/messages.h"

namespace xcc {
namespace {

namespace fs = std::filesystem;
using Action = Command::Action;

// As with gcc, in the current folder.
std::string named_after(const std::string& source, const char* extension) {
  return fs::path(source).filename().replace_extension(extension);
}

const char* usual_name(Format format) {
  constexpr const char* kNames[] = {"a.xex", "a.prg", "a.nes", "a.bin", "a.hex"};
  return kNames[static_cast<size_t>(format)];
}

std::string code_without_runtime(const mir::Program& program) {
  std::string text;
  for (const auto& [symbol, fn] : program.functions)
    text += fn.is_runtime ? "" : print(program, fn);
  return text;
}

// For an action that reads no source.
std::string answer_to(const Command& command) {
  switch (command.action) {
    case Action::list_passes:
      return list_passes(command.options);
    case Action::print_pipeline:
      return print(schedule_of(command.options));
    case Action::version:
      return "xcc " XCC_VERSION "\n";
    default:
      return command_line_help();
  }
}

// Gathers what a command writes, and writes it only once all else has gone well.
class Run {
 public:
  explicit Run(const Command& command) : command_(command), inputs_(command) {}

  ExitStatus run() {
    ExitStatus status = kSuccess;
    if (command_.action == Action::object) {
      compile_objects();
    } else if (command_.action <= Action::assembly) {
      status = build_program();
    } else if (command_.action == Action::dependencies) {
      list_dependencies();
    } else if (command_.action == Action::check) {
      for_each_input(sources(InputKind::ir),
                     [&](const std::string& path) { inputs_.read_unit(path); });
    } else {
      add_output(output_or("-"), command_.action == Action::ir ? ir_text() : preprocessed_text());
    }
    check_outputs();
    write_files(outputs_);
    return status;
  }

 private:
  std::string output_or(const std::string& otherwise) const {
    return command_.output.empty() ? otherwise : command_.output;
  }

  // With its rule for make, if that is asked for.
  void add_output(const std::string& path, std::string contents) {
    outputs_.push_back({path, std::move(contents)});
    const Dependencies& wanted = command_.dependencies;
    if (!wanted.are_wanted) return;
    const std::string target = path == "-" ? named_after(command_.inputs[0], ".o") : path;
    const std::string file =
        wanted.file.empty() ? fs::path(target).replace_extension(".d").string() : wanted.file;
    const std::string rule = dependency_rule(wanted, target, inputs_.take_dependencies());
    if (rules_ && outputs_[*rules_].path == file) {
      outputs_[*rules_].contents += rule;
    } else {
      rules_ = outputs_.size();
      outputs_.push_back({file, rule});
    }
  }

  // A slip such as `-o game.c` must not cost the user a file.
  void check_outputs() const {
    std::vector<std::string> read = command_.inputs, written;
    for (const auto& entry : inputs_.digests()) read.push_back(entry.first);
    for (const OutputFile& output : outputs_) written.push_back(output.path);
    refuse_overwriting(read, written);
    for (const OutputFile& output : outputs_) {
      const std::string extension = extension_of(output.path);
      if (command_.action <= Action::assembly &&
          (extension == ".c" || extension == ".xc" || extension == ".h")) {
        throw UsageError(
            fmt::format("'{}' is the name of a source, not of an output", output.path));
      }
    }
  }

  // The inputs up to some kind. As in gcc, the others only get a warning.
  std::vector<std::string> sources(InputKind last) const {
    std::vector<std::string> found;
    for (const std::string& input : command_.inputs) {
      if (inputs_.kind_of(input) <= last) {
        found.push_back(input);
      } else if (!command_.frontend.is_silent && !input.starts_with("-l")) {
        fmt::print(stderr, "xcc: warning: '{}' is unused, since nothing is linked\n", input);
      }
    }
    return found;
  }

  void compile_objects() {
    const std::vector<std::string> paths = sources(InputKind::ir);
    if (paths.size() > 1 && !command_.output.empty()) {
      throw UsageError("-c with -o takes only one source");
    }
    for_each_input(paths, [&](const std::string& path) {
      add_output(output_or(named_after(path, ".o")), write_object(inputs_.read_unit(path)));
    });
  }

  void list_dependencies() {
    const Dependencies& wanted = command_.dependencies;
    std::string rules;
    for_each_input(sources(InputKind::ir), [&](const std::string& path) {
      if (inputs_.kind_of(path) == InputKind::c) {
        inputs_.preprocess(path);
      } else {
        inputs_.read_unit(path);
      }
      rules += dependency_rule(wanted, named_after(path, ".o"), inputs_.take_dependencies());
    });
    outputs_.push_back({wanted.file.empty() ? output_or("-") : wanted.file, rules});
  }

  std::string preprocessed_text() {
    std::string text;
    for_each_input(command_.inputs, [&](const std::string& path) {
      if (!path.starts_with("-l")) text += inputs_.preprocess(path);
    });
    return text;
  }

  // A lone unit without `main` is no program, so it is printed as it stands.
  std::string ir_text() {
    const std::string& first = command_.inputs[0];
    Options unused;
    if (command_.inputs.size() > 1 || inputs_.kind_of(first) == InputKind::archive) {
      return ir::print(inputs_.link(unused));
    }
    ir::Module unit = inputs_.read_unit(first).unit;
    const bool has_main = std::ranges::count(unit.symbols, "main", &Symbol::name) != 0;
    return ir::print(has_main ? link_units({{first, std::move(unit)}}, {}) : unit);
  }

  // They belong in the report, and in the rule for make.
  void note_settings_files() {
    if (!command_.layout.empty()) inputs_.read(command_.layout);
    if (!command_.pipeline_file.empty()) inputs_.read(command_.pipeline_file);
    for (const std::string& request : command_.pass_libraries)
      inputs_.read(LoadRequest(request).library);
  }

  Build inspected_build(const ir::Module& module, const Options& options) {
    Build built;
    Inspector inspector(command_.inspection, options);
    inspector.watch([&](const Options& watched, const OnObligation& on_obligation) {
      built = build(module, inputs_.target(), watched, on_obligation);
    });
    inspector.add_files([&] { return code_without_runtime(built.program); }, outputs_);
    return built;
  }

  ExitStatus build_program() {
    const Target& target = inputs_.target();
    Options options = command_.options;
    ir::Module module = inputs_.link(options);
    prepare_handlers(module, target, {target.nmi_handler, target.irq_handler}, command_.frontend);
    note_settings_files();
    options.proof_threads = std::min(std::thread::hardware_concurrency(), 8U);
    // The summary line needs a second build, which runs beside the first.
    const bool is_likely = options.level > Level::O0 && !command_.is_quiet;
    auto unoptimised = std::async(is_likely ? std::launch::async : std::launch::deferred,
                                  [&] { return build_unoptimised(module, target); });
    Build built = inspected_build(module, options);
    if (options.validation != Validation::off) add_report(built.report);
    if (built.report.verdict != Verdict::proved) return exit_status_of(built.report.verdict);

    if (built.has_backed_off && !command_.is_quiet) {
      fmt::print(stderr, "xcc: note: some speed was given up, so that the program fits\n");
    }
    if (built.stack_bytes < target.stack_bytes && !command_.frontend.is_silent) {
      fmt::print(stderr,
                 "xcc: warning: to fit in RAM, recursion gets only {} of the {} bytes of stack\n",
                 built.stack_bytes, target.stack_bytes);
    }
    if (built.is_optimised && !command_.is_quiet) {
      if (const Unoptimised plain = unoptimised.get(); plain.file != built.file) {
        fmt::print(stderr, "xcc: optimised {} ({} → {} instructions)\n", name_of(options.level),
                   plain.instruction_count, built.image.instruction_count);
      }
    }
    if (!command_.map.empty()) {
      const bool is_json = extension_of(command_.map) == ".json";
      outputs_.push_back({command_.map, (is_json ? write_json_map : write_text_map)(
                                            built.program, target, built.options)});
    }
    if (!command_.listing.empty()) {
      outputs_.push_back(
          {command_.listing, write_listing(built.program, target, built.options, read_source)});
    }
    if (command_.action == Action::image) {
      const std::string path = output_or(usual_name(target.format));
      if (options.has_debug_info) add_debug_files(path, module, built);
      add_output(path, std::move(built.file));
    } else {
      add_output(output_or(named_after(command_.inputs[0], ".s")),
                 write_assembly(built.program, target, built.options));
    }
    return kSuccess;
  }

  void add_debug_files(const std::string& image, const ir::Module& module, const Build& built) {
    std::error_code ignored;
    if (image == "-" || fs::is_other(image, ignored)) return;
    debug::Info info = debug_info_of(module, built.program, built.image,
                                     built.options.level > Level::O0, read_source);
    info.checksum = debug::checksum_of(built.file);
    outputs_.push_back({debug::info_path_for(image), debug::write_info(info)});
    Labels labels = labels_of(info, built.image);
    outputs_.push_back({image + labels.extension, std::move(labels.text)});
  }

  void add_report(Report& report) {
    const bool is_clean = report.verdict == Verdict::proved && report.rolled_back.empty();
    if (!command_.is_quiet || !is_clean) fmt::print(stderr, "{}", describe(report, "xcc"));
    if (command_.report.empty()) return;
    report.source_sha256 = inputs_.digests();
    const bool is_page = extension_of(command_.report) == ".html";
    outputs_.push_back(
        {command_.report, (is_page ? write_report_page : write_json_report)(report)});
  }

  const Command& command_;
  Inputs inputs_;
  std::vector<OutputFile> outputs_;
  std::optional<size_t> rules_;  // the output that has the latest rule for make
};

}  // namespace

ExitStatus run_command(Command command) {
  if (command.action >= Action::list_passes) {
    write_file("-", answer_to(command));
    return kSuccess;
  }
  command.frontend.print_warnings = print_messages;
  if (!command.frontend.is_silent) {
    for (const std::string& warning : command.warnings) {
      fmt::print(stderr, "xcc: warning: {}\n", warning);
    }
  }
  return Run(command).run();
}

}  // namespace xcc

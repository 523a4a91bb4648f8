// Reads the files of a command, of every kind, and remembers which files that took.
#pragma once

#include <map>

#include "compiler/driver/command_line.h"
#include "compiler/frontend/frontend.h"
#include "compiler/link/target.h"
#include "compiler/objects/object.h"

namespace xcc {

enum class InputKind : uint8_t { c, assembly, ir, object, archive };

// Calls `read` for every input, and then throws one InputError with the errors of them all.
void for_each_input(std::span<const std::string> inputs,
                    const std::function<void(const std::string&)>& read);

// Everything here throws InputError.
class Inputs {
 public:
  explicit Inputs(const Command& command);
  Inputs(const Inputs&) = delete;

  const Target& target() const { return target_; }
  // The command's, with the target's macros.
  const FrontendOptions& frontend() const { return frontend_; }

  // Throws UsageError if neither the command nor the name says.
  InputKind kind_of(const std::string& input) const;

  // Any input but an archive.
  Object read_unit(const std::string& path);
  std::string preprocess(const std::string& path) {
    return (command_.lists_macros ? macros_of_c : preprocess_c)(path, frontend_);
  }
  std::string read(const std::string& path);

  // `units` and all the command's inputs as one program. What its objects were compiled with goes
  // into `options`, unless the command says otherwise.
  ir::Module link(Options& options, std::vector<NamedUnit> units = {});

  // The files that were read since the last call, each once and in order.
  std::vector<std::string> take_dependencies();
  // Of every file that was read, by its path.
  const std::map<std::string, std::string>& digests() const { return digests_; }

 private:
  void note(const std::string& path, std::string_view contents);
  ir::Module assemble(const std::string& path);
  void add_library(const std::string& name);
  void add_archive(const std::string& path);
  std::optional<NamedUnit> take_member_defining(const std::string& symbol);

  const Command& command_;
  const Target target_;
  const std::vector<MacroOption> target_macros_;
  FrontendOptions frontend_;
  std::vector<std::string> recent_;
  std::map<std::string, std::string> digests_;
  std::vector<std::optional<NamedUnit>> members_;  // of all archives, until they are taken
  std::map<std::string, size_t> definers_;         // the first member that defines each name
};

// The text of a source file of the program or of the library, or nothing if it is gone.
std::string read_source(const std::string& path);

}  // namespace xcc

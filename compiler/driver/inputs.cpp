#include "compiler/driver/inputs.h"

#include <fmt/core.h>

#include <filesystem>
#include <set>

#include "compiler/objects/archive.h"
#include "compiler/support/digest.h"
#include "compiler/support/embedded.h"
#include "semantics/ca65/module.h"
#include "semantics/ir/text.h"
#include "semantics/support/error.h"
#include "semantics/support/files.h"
#include "semantics/support/search.h"
#include "semantics/support/text.h"

namespace xcc {

namespace fs = std::filesystem;

InputKind Inputs::kind_of(const std::string& input) const {
  static const std::map<std::string, InputKind> kKinds{
      {".c", InputKind::c},        {".xc", InputKind::c},         {".i", InputKind::c},
      {".s", InputKind::assembly}, {".asm", InputKind::assembly}, {".ir", InputKind::ir},
      {".o", InputKind::object},   {".a", InputKind::archive}};
  if (command_.c_inputs.contains(input)) return InputKind::c;
  if (input.starts_with("-l")) return InputKind::archive;
  const auto kind = kKinds.find(extension_of(input));
  if (kind != kKinds.end()) return kind->second;
  throw UsageError(
      fmt::format("'{}' is not supported: an input must end in .c, .xc, .s, .ir, .o or .a", input));
}

void for_each_input(std::span<const std::string> inputs,
                    const std::function<void(const std::string&)>& read) {
  std::string errors;
  for (const std::string& input : inputs) {
    try {
      read(input);
    } catch (const InputError& error) {
      const std::string_view text = error.what();
      errors += fmt::format("{}{}{}",
                            text.find("error: ") == std::string_view::npos ? "xcc: error: " : "",
                            text, text.ends_with('\n') ? "" : "\n");
    }
  }
  if (!errors.empty()) throw InputError(errors);
}

// A ROM goes into a file whose name ends in .hex as Intel HEX.
static Target target_of(const Command& command) {
  Target target = builtin_target(command.target);
  if (!command.layout.empty()) target = read_target(command.layout);
  if (target.format == Format::binary && extension_of(command.output) == ".hex")
    target.format = Format::hex;
  return target;
}

namespace {

// What C code, the library's included, is told of its target.
struct Machine {
  std::string_view name;  // of the built-in target that it is a kind of; none for the default one
  std::string_view macro;
  std::string_view put, get;  // from runtime/libc/console.c, in place of the runtime's own
};

Machine machine_of(const Target& target) {
  switch (target.format) {
    case Format::xex:
      return {"", "__ATARI__"};
    case Format::prg:
      return {"c64", "__C64__", "__put_petscii", "__get_petscii"};
    case Format::nes:
      return {"nes", "__NES__", "__board_putchar", "__get_from_board"};
    default:
      return {"rom", "__ROM__", "__board_putchar", "__get_from_board"};
  }
}

}  // namespace

static std::vector<MacroOption> macros_of(const Target& target) {
  const Machine machine = machine_of(target);
  std::vector<MacroOption> macros{{std::string(machine.macro)}};
  if (!machine.put.empty()) {
    macros.push_back({fmt::format("__xcc_putchar={}", machine.put)});
    macros.push_back({fmt::format("__xcc_getchar={}", machine.get)});
  }
  if (target.console_port)
    macros.push_back({fmt::format("__CONSOLE_PORT__=0x{:04X}", *target.console_port)});
  return macros;
}

// The code was read with that machine's macros and headers.
static Object read_object_for(const Target& target, std::string_view file,
                              const std::string& name) {
  Object object = read_object(file, name);
  if (!object.machine.empty() && object.machine != machine_of(target).name) {
    throw InputError(
        fmt::format("{}: error: it was compiled for '{}', and the link is for '{}'; give both the "
                    "same --target or --layout",
                    name, object.machine, target.name));
  }
  return object;
}

// Where the link gives none, a setting is the least that an object asks for.
template <class T>
static void inherit(std::optional<T>& setting, const std::optional<T>& given,
                    const std::optional<T>& wanted) {
  if (!given && wanted) setting = std::min(setting.value_or(*wanted), *wanted);
}

static void inherit(Options& options, const Options& given, const Options& wanted) {
  inherit(options.leaf_inline_cap, given.leaf_inline_cap, wanted.leaf_inline_cap);
  inherit(options.unroll_cap, given.unroll_cap, wanted.unroll_cap);
  inherit(options.const_caching, given.const_caching, wanted.const_caching);
  options.is_local |= wanted.is_local;
  options.validation = std::max(options.validation, wanted.validation);
}

Inputs::Inputs(const Command& command)
    : command_(command),
      target_(target_of(command)),
      target_macros_(macros_of(target_)),
      frontend_(command.frontend) {
  frontend_.macros.insert(frontend_.macros.begin(), target_macros_.begin(), target_macros_.end());
  frontend_.describes_symbols = command.options.has_debug_info;
  frontend_.on_read = [this](const std::string& path, std::string_view text) { note(path, text); };
}

void Inputs::note(const std::string& path, std::string_view contents) {
  if (!path.starts_with(kOwnFolder) && path != "<stdin>") recent_.push_back(path);
  if (!digests_.contains(path)) digests_[path] = sha256(contents);
}

std::vector<std::string> Inputs::take_dependencies() {
  std::set<std::string> seen;
  std::vector<std::string> files;
  for (const std::string& path : std::exchange(recent_, {})) {
    if (seen.insert(path).second) files.push_back(path);
  }
  return files;
}

std::string Inputs::read(const std::string& path) {
  std::string contents = read_file(path);
  note(path, contents);
  return contents;
}

static ir::Module parse_ir(std::string_view file, const std::string& path) {
  std::string text;
  for (const std::string& line : split_lines(file)) text.append(line).push_back('\n');
  return ir::parse(text, path);
}

Object Inputs::read_unit(const std::string& path) {
  const InputKind kind = kind_of(path);
  if (kind == InputKind::object) return read_object_for(target_, read(path), path);
  return {.unit = kind == InputKind::c    ? compile_c(path, frontend_)
                  : kind == InputKind::ir ? parse_ir(read(path), path)
                                          : assemble(path),
          .options = command_.options,
          .has_level = kind != InputKind::assembly,
          .machine = std::string(machine_of(target_).name)};
}

ir::Module Inputs::assemble(const std::string& path) {
  ca65::Settings settings{.print = frontend_.is_silent ? nullptr : frontend_.print_warnings};
  settings.find = [&](const std::string& name, const std::string& from) {
    const std::optional<std::string> found = find_included(name, from, frontend_.include_paths);
    return found ? std::optional(ca65::File{*found, read(*found)}) : std::nullopt;
  };
  for (const auto& [text, is_definition] : command_.frontend.macros) {
    const std::string name = text.substr(0, text.find('='));
    std::erase_if(settings.definitions,
                  [&](const std::string& old) { return old.substr(0, old.find('=')) == name; });
    if (is_definition) settings.definitions.push_back(text);
  }
  return ca65::assemble({path, read(path)}, settings);
}

void Inputs::add_library(const std::string& name) {
  const std::string file = name.starts_with(':') ? name.substr(1) : fmt::format("lib{}.a", name);
  if (const auto path = find_file(file, command_.library_paths)) return add_archive(*path);
  if (name == "c" || name == "m") return;  // xcc's own library is both
  throw InputError(fmt::format("cannot find -l{}: no folder given with -L has {}", name, file));
}

void Inputs::add_archive(const std::string& path) {
  const std::string file = read(path);
  for (const auto& [member, contents] : read_archive(file, path)) {
    const std::string name = fmt::format("{}({})", path, member);
    Object object = read_object_for(
        target_, contents ? std::string(*contents) : read(fs::path(path).parent_path() / member),
        name);
    for (const Symbol& symbol : object.unit.symbols) {
      if (symbol.is_defined && symbol.is_external) definers_.emplace(symbol.name, members_.size());
    }
    members_.emplace_back(NamedUnit{name, std::move(object.unit)});
  }
}

std::optional<NamedUnit> Inputs::take_member_defining(const std::string& symbol) {
  const auto definer = definers_.find(symbol);
  if (definer == definers_.end()) return std::nullopt;
  return std::exchange(members_[definer->second], std::nullopt);
}

ir::Module Inputs::link(Options& options, std::vector<NamedUnit> units) {
  std::optional<Level> highest;
  for_each_input(command_.inputs, [&](const std::string& input) {
    if (input.starts_with("-l")) return add_library(input.substr(2));
    if (kind_of(input) == InputKind::archive) return add_archive(input);
    Object object = read_unit(input);
    if (object.has_level) highest = std::max(highest, {object.options.level});
    inherit(options, command_.options, object.options);
    units.push_back({input, std::move(object.unit)});
  });
  if (highest && !command_.has_level) options.level = *highest;
  return link_units(
      std::move(units), [this](const std::string& symbol) { return take_member_defining(symbol); },
      target_macros_, frontend_);
}

std::string read_source(const std::string& path) {
  std::error_code ignored;
  if (!path.starts_with(kOwnFolder))
    return fs::is_regular_file(path, ignored) ? read_file(path) : "";
  for (const char* folder : {"runtime/libc/", "runtime/include/"}) {
    const auto own = embedded_files().find(folder + path.substr(kOwnFolder.size()));
    if (own != embedded_files().end()) return std::string(own->second);
  }
  return "";
}

}  // namespace xcc

// Runs every file of fixtures/passes, as its comments direct. See docs/internals/passes.md.
#include <fmt/core.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <filesystem>
#include <sstream>

#include "compiler/pipeline/order/catalogue.h"
#include "compiler/pipeline/running/runner.h"
#include "compiler/tests/broken_reshapings.h"
#include "semantics/ir/text.h"
#include "semantics/mir/text.h"
#include "semantics/support/files.h"

namespace xcc {
namespace {

using verifier::Result;
using Lines = std::vector<std::string>;

constexpr std::string_view kRoot = "fixtures/passes";

struct Directive {
  std::string name, argument;
  std::string function;  // the next one in the file; none means the whole module
};

Lines split(const std::string& text, char separator) {
  Lines parts;
  std::istringstream in(text);
  for (std::string part; std::getline(in, part, separator);) parts.push_back(part);
  return parts;
}

std::vector<Directive> read_directives(const std::string& text) {
  std::vector<Directive> directives;
  size_t attached = 0;
  for (const std::string& line : split(text, '\n')) {
    const size_t colon = line.find(':');
    if (line.starts_with("func @")) {
      for (; attached < directives.size(); ++attached)
        directives[attached].function = line.substr(6, line.find('(') - 6);
    } else if (line.starts_with("; ") && colon < line.find(' ', 2)) {
      directives.push_back(
          {line.substr(2, colon - 2), line.substr(std::min(colon + 2, line.size()))});
    }
  }
  return directives;
}

size_t occurrences(const std::string& text, const std::string& part) {
  size_t count = 0;
  for (size_t at = text.find(part); at != std::string::npos; at = text.find(part, at + 1)) ++count;
  return count;
}

template <class Code>
SymbolId symbol_named(const Code& code, const std::string& name) {
  const auto found = std::ranges::find(code.symbols, name, &Symbol::name);
  if (found == code.symbols.end()) throw std::invalid_argument("there is no @" + name);
  return SymbolId(found - code.symbols.begin());
}

template <class Code>
std::string text_of(const Code& code, const std::string& function) {
  return function.empty() ? print(code)
                          : print(code, code.functions.at(symbol_named(code, function)));
}

// Alters the first line of the function that holds the directive's text.
std::string spoil(const std::string& text, const Directive& directive) {
  Lines lines = split(text, '\n');
  const size_t arrow = directive.argument.find(" => ");
  const std::string old = directive.argument.substr(0, arrow);
  const auto start = std::ranges::find_if(lines, [&](const std::string& line) {
    return line.starts_with("func @" + directive.function + "(");
  });
  const auto line =
      std::find_if(start + 1, lines.end(), [&](auto& l) { return occurrences(l, old) != 0; });
  if (line == lines.end()) throw std::invalid_argument("'" + old + "' is not in\n" + text);
  if (directive.name == "break-drop") {
    lines.erase(line);
  } else if (directive.name == "break-swap") {
    std::iter_swap(line, line + 1);
  } else {
    line->replace(line->find(old), old.size(), directive.argument.substr(arrow + 4));
  }
  std::string spoilt;
  for (const std::string& each : lines) spoilt += each + "\n";
  return spoilt;
}

// Parsing renumbers a function. Its old ids travel through the text as source lines.
void mark_ids(ir::Function& fn) {
  for (const ir::ValueId id : fn.values.ids()) fn[id].line = {.line = id.index + 1};
  for (const ir::BlockId id : fn.blocks.ids()) fn[id].terminator.line = {.line = id.index + 1};
}

void follow_ids(const ir::Function& marked, const ir::Function& parsed, witness::Witness& witness) {
  std::vector<uint32_t> values(marked.values.size(), UINT32_MAX),
      blocks(marked.blocks.size(), UINT32_MAX);
  for (const ir::BlockId id : parsed.blocks.ids()) {
    const ir::BlockId old(parsed[id].terminator.line.line - 1);
    blocks.at(old.index) = id.index;
    for (size_t i = 0; i < marked[old].parameters.size(); ++i)
      values.at(marked[old].parameters[i].index) = parsed[id].parameters.at(i).index;
    for (const ir::ValueId value : parsed[id].insts)
      values.at(parsed[value].line.line - 1) = value.index;
  }
  for (witness::Cut& cut : witness.cuts) cut.target = blocks.at(cut.target);
  for (witness::Expr& expr : witness.exprs) {
    if (expr.kind == witness::Expr::Kind::variable && expr.side == witness::Side::target)
      expr.variable = values.at(expr.variable);
  }
}

// The checker's verdict on a pass's real witness, and on its real output after `alter`.
template <class Alter>
// NOLINTNEXTLINE(performance-unnecessary-value-param): the pass may add to it, through its context
Result check_altered(ir::Module module, const Pass& pass, SymbolId function, Alter alter) {
  const Options options{.validation = Validation::on};
  PassContext context{module, options};
  auto rewrite = std::get<FunctionPass>(pass.run)(module.functions.at(function), context).value();
  mark_ids(rewrite.function);
  ir::Module after = module;
  after.functions[function] = rewrite.function;
  const ir::Function altered = ir::parse(alter(print(after)), "altered").functions.at(function);
  follow_ids(rewrite.function, altered, rewrite.witness);
  verifier::Verifier checker;
  checker.study(module);
  return checker.check(module, altered, rewrite.witness);
}

template <class Alter>
Result check_altered(const mir::Program& program, const Pass& pass, SymbolId function,
                     Alter alter) {
  const auto rewrite =
      std::get<MachinePass>(pass.run)(program.functions.at(function), program, Options()).value();
  mir::Program after = program;
  after.functions[function] = rewrite.function;
  const mir::Function altered = mir::parse(alter(print(after)), "altered").functions.at(function);
  return verifier::Verifier().check(program, altered, rewrite.witness);
}

Result check_with_symbol(const ir::Module& module, const Pass& pass, const std::string& name) {
  auto changes = std::get<SymbolPass>(pass.run)(module);
  changes.push_back({changes.at(0).kind, symbol_named(module, name.substr(1))});
  return verifier::Verifier().check(module, changes);
}

Result check(const Claim& claim) {
  verifier::Verifier checker;
  checker.study(claim.module);
  return checker.check(claim.module, claim.step);
}

void expect_reshaping_rejected(const Claim& claim, const Directive& directive) {
  ASSERT_EQ(check(claim).reason, "");
  const size_t arrow = directive.argument.find(" => ");
  const std::string old = directive.argument.substr(0, arrow),
                    changed = directive.argument.substr(arrow == std::string::npos ? 0 : arrow + 4);
  const std::vector<Claim> wrong =
      directive.name == "break-routes" ? with_wrong_routes(claim)
      : directive.name == "break-source"
          ? std::vector{with_source(claim, old, changed)}
          : std::vector{with_constant(claim, std::stoul(old), std::stoul(changed))};
  for (const Claim& each : wrong) EXPECT_NE(check(each).verdict, Verdict::proved);
}

template <class Code>
void expect_rejected(const Code& before, const Pass& pass, const Directive& directive) {
  if constexpr (std::is_same_v<Code, ir::Module>) {
    if (std::holds_alternative<ModulePass>(pass.run))
      return expect_reshaping_rejected(claim_of(before, pass), directive);
    if (directive.name == "break-also") {
      EXPECT_NE(check_with_symbol(before, pass, directive.argument).verdict, Verdict::proved);
      return;
    }
  }
  const SymbolId function = symbol_named(before, directive.function);
  const Result control = check_altered(before, pass, function, std::identity{});
  ASSERT_EQ(control.verdict, Verdict::proved) << "unaltered: " << control.reason;
  const Result broken = check_altered(
      before, pass, function, [&](const std::string& text) { return spoil(text, directive); });
  EXPECT_NE(broken.verdict, Verdict::proved);
}

template <class Code>
void check_directive(const Code& before, const Code& after, const Pass& pass,
                     const Directive& directive) {
  const auto& [name, argument, function] = directive;
  const std::string output = text_of(after, function);
  SCOPED_TRACE(fmt::format("{}: {}\n{}", name, argument, output));
  if (name == "expect") {
    EXPECT_NE(occurrences(output, argument), 0U);
  } else if (name == "expect-not") {
    EXPECT_EQ(occurrences(output, argument), 0U);
  } else if (name == "expect-count") {
    EXPECT_EQ(occurrences(output, argument.substr(argument.find(' ') + 1)), std::stoul(argument));
  } else if (name == "unchanged") {
    EXPECT_EQ(output, text_of(before, function));
  } else if (name.starts_with("break")) {
    expect_rejected(before, pass, directive);
  } else {
    EXPECT_EQ(name, "run") << "unknown directive";
  }
}

template <class Code>
void run_fixture(Code code, const std::vector<Directive>& directives) {
  ASSERT_TRUE(directives.size() > 1 && directives[0].name == "run");
  const Lines passes = split(directives[0].argument, ',');
  Options options;
  options.level = std::max(Level::O3, pass_named(passes.back()).level);
  options.validation = Validation::on;
  Runner runner(options);
  Code before;
  for (const std::string& name : passes) {
    before = code;
    runner.run(pass_named(name), code);
  }
  const Report report = runner.report();
  ASSERT_TRUE(report.verdict == Verdict::proved && report.rolled_back.empty())
      << describe(report, "xcc");
  for (const Directive& directive : directives)
    check_directive(before, code, pass_named(passes.back()), directive);
}

Lines fixtures() {
  Lines paths;
  std::error_code absent;  // leaves the suite empty, which GoogleTest reports
  for (const auto& entry : std::filesystem::recursive_directory_iterator(kRoot, absent)) {
    if (entry.is_regular_file()) paths.push_back(entry.path().lexically_relative(kRoot));
  }
  std::ranges::sort(paths);
  return paths;
}

class PassFixture : public testing::TestWithParam<std::string> {};

TEST_P(PassFixture, Holds) {
  const std::string path = fmt::format("{}/{}", kRoot, GetParam()), text = read_text_file(path);
  if (path.ends_with(".mir")) return run_fixture(mir::parse(text, path), read_directives(text));
  run_fixture(ir::parse(text, path), read_directives(text));
}

INSTANTIATE_TEST_SUITE_P(Passes, PassFixture, testing::ValuesIn(fixtures()), [](const auto& info) {
  std::string name = info.param;
  std::ranges::replace_if(name, [](unsigned char c) { return std::isalnum(c) == 0; }, '_');
  return name;
});

TEST(Passes, EachHasANoteAndABrokenVariant) {
  std::map<std::string, std::string> texts;
  for (const std::string& path : fixtures())
    texts[path.substr(0, path.find('/'))] += read_text_file(fmt::format("{}/{}", kRoot, path));
  for (const Pass& pass : all_passes()) {
    // The linker's are broken in its own tests, since their output is bytes.
    if (!std::holds_alternative<LinkerPass>(pass.run)) {
      EXPECT_NE(occurrences(texts[std::string(pass.name)], "\n; break"), 0U) << pass.name;
    }
    EXPECT_TRUE(std::filesystem::exists(fmt::format("proofs-notes/passes/{}.md", pass.name)))
        << pass.name;
  }
}

}  // namespace
}  // namespace xcc

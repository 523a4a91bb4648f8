// The directives that are left once the expander has done its own.
#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "semantics/ca65/assembler.h"
#include "semantics/ca65/limits.h"
#include "semantics/support/text.h"

namespace xcc::ca65 {

using Kind = Token::Kind;

static constexpr int64_t kLargestAlignment = 0x8000;
static constexpr size_t kMaxSegments = 256;

static std::string optional_name(Cursor& in) { return in.at(Kind::name) ? in.name() : ""; }

// [':' address-size]
static bool says_zero_page(Cursor& in) {
  if (!in.accept(":")) return false;
  const std::string size = lower_case(in.name());
  if (size == "zp" || size == "zeropage" || size == "direct") return true;
  if (size == "abs" || size == "absolute" || size == "near") return false;
  throw Mistake{fmt::format("the 6502 has no addresses of the size '{}'", size)};
}

// ['on' | 'off' | '+' | '-']
static bool says_on(Cursor& in) {
  return in.accept("+") || (!in.accept("-") && lower_case(optional_name(in)) != "off");
}

static void ignore(Assembler& /*assembler*/, Cursor& in) { in.rest = {}; }

// clang-format off
const std::map<std::string_view, Assembler::Directive> Assembler::kDirectives{
    {".segment", [](Assembler& a, Cursor& in) { a.segment(in); }},
    {".code", [](Assembler& a, Cursor&) { a.select_segment("CODE", false); }},
    {".rodata", [](Assembler& a, Cursor&) { a.select_segment("RODATA", false); }},
    {".data", [](Assembler& a, Cursor&) { a.select_segment("DATA", false); }},
    {".bss", [](Assembler& a, Cursor&) { a.select_segment("BSS", false); }},
    {".zeropage", [](Assembler& a, Cursor&) { a.select_segment("ZEROPAGE", true); }},
    {".pushseg", [](Assembler& a, Cursor&) { a.pushed_segments_.push_back(a.segment_); }},
    {".popseg", [](Assembler& a, Cursor&) { a.pop_segment(); }},

    {".byte", [](Assembler& a, Cursor& in) { a.data(in, Field::byte); }},
    {".byt", [](Assembler& a, Cursor& in) { a.data(in, Field::byte); }},
    {".word", [](Assembler& a, Cursor& in) { a.data(in, Field::word); }},
    {".addr", [](Assembler& a, Cursor& in) { a.data(in, Field::word); }},
    {".dbyt", [](Assembler& a, Cursor& in) { a.data(in, Field::big_word); }},
    {".dword", [](Assembler& a, Cursor& in) { a.data(in, Field::double_word); }},
    {".lobytes", [](Assembler& a, Cursor& in) { a.data(in, Field::low); }},
    {".hibytes", [](Assembler& a, Cursor& in) { a.data(in, Field::high); }},
    {".asciiz", [](Assembler& a, Cursor& in) {
       do a.emit_text(in.string()); while (in.accept(","));
       a.emit(1, 0);
     }},
    {".res", [](Assembler& a, Cursor& in) { a.reserve(in); }},
    {".tag", [](Assembler& a, Cursor& in) { a.emit(a.names_.size_of(parse_reference(in, a.names_)), 0); }},
    {".align", [](Assembler& a, Cursor& in) { a.align(in); }},
    {".incbin", [](Assembler& a, Cursor& in) { a.include_binary(in); }},
    {".charmap", [](Assembler& a, Cursor& in) {
       const int64_t from = a.number(in, 0, 0xFF);
       in.expect(",");
       a.character_map_[from] = a.number(in, 0, 0xFF);
     }},

    {".import", [](Assembler& a, Cursor& in) { a.share(in, true, false, false); }},
    {".forceimport", [](Assembler& a, Cursor& in) { a.share(in, true, false, false); }},
    {".importzp", [](Assembler& a, Cursor& in) { a.share(in, true, false, true); }},
    {".export", [](Assembler& a, Cursor& in) { a.share(in, false, true, false); }},
    {".exportzp", [](Assembler& a, Cursor& in) { a.share(in, false, true, true); }},
    {".global", [](Assembler& a, Cursor& in) { a.share(in, true, true, false); }},
    {".globalzp", [](Assembler& a, Cursor& in) { a.share(in, true, true, true); }},
    {".autoimport", [](Assembler& a, Cursor& in) { a.imports_unknown_names_ = says_on(in); }},

    {".proc", [](Assembler& a, Cursor& in) { a.open("proc", in.name()); says_zero_page(in); }},
    {".scope", [](Assembler& a, Cursor& in) { a.open("scope", optional_name(in)); }},
    {".enum", [](Assembler& a, Cursor& in) { a.open("enum", optional_name(in)); }},
    {".struct", [](Assembler& a, Cursor& in) { a.open("struct", optional_name(in)); }},
    {".union", [](Assembler& a, Cursor& in) { a.open("union", optional_name(in)); }},
    {".endproc", [](Assembler& a, Cursor&) { a.close("proc"); }},
    {".endscope", [](Assembler& a, Cursor&) { a.close("scope"); }},
    {".endenum", [](Assembler& a, Cursor&) { a.close("enum"); }},
    {".endstruct", [](Assembler& a, Cursor&) { a.close("struct"); }},
    {".endunion", [](Assembler& a, Cursor&) { a.close("union"); }},

    {".assert", [](Assembler& a, Cursor& in) { a.assertion(in); }},
    {".error", [](Assembler&, Cursor& in) { throw Mistake{in.string()}; }},
    {".fatal", [](Assembler&, Cursor& in) { throw Mistake{in.string(), true}; }},
    {".warning", [](Assembler& a, Cursor& in) { a.report("warning", a.expander_.place(), in.string()); }},
    {".out", [](Assembler& a, Cursor& in) { a.report("note", a.expander_.place(), in.string()); }},

    {".setcpu", [](Assembler&, Cursor& in) {
       if (in.string() != "6502") throw Mistake{"the only processor is \"6502\""};
     }},
    {".feature", [](Assembler& a, Cursor& in) {
       if (lower_case(in.name()) != "force_range") throw Mistake{"the only feature is force_range"};
       a.forces_range_ = true;
     }},
    {".case", [](Assembler&, Cursor& in) {
       if (!says_on(in)) throw Mistake{"names always keep their case"};
     }},
    {".org", [](Assembler&, Cursor&) {
       throw Mistake{"'.org' is not supported, since the linker places each segment"};
     }},
    {".p02", ignore}, {".smart", ignore}, {".debuginfo", ignore}, {".dbg", ignore},
    {".fopt", ignore}, {".fileopt", ignore}, {".list", ignore}, {".listbytes", ignore},
    {".pagelen", ignore}, {".pagelength", ignore},
};
// clang-format on

void Assembler::select_segment(const std::string& name, bool is_zero_page) {
  if (!segments_.contains(name)) {
    if (segments_.size() == kMaxSegments) throw Mistake{"there are too many segments", true};
    using Role = Assembled::Role;
    const Role role = name == "CODE" ? Role::code : name == "RODATA" ? Role::constants : Role::data;
    segments_[name] = unit_.symbols.add({.name = fmt::format("{}:{}", unit_.files[0], name),
                                         .is_exposed = true,
                                         .in_zero_page = is_zero_page,
                                         .line = {0, std::max(expander_.place().main_line, 1U)},
                                         .assembled = {role}});
    if (is_zero_page) names_.declare_zero_page(segments_[name]);
  }
  segment_ = segments_[name];
}

// string [':' address-size]
void Assembler::segment(Cursor& in) {
  const std::string& name = in.string();
  const std::vector<Token> spelled = tokenise(name);
  if (spelled.size() != 1 || spelled[0].kind != Kind::name || spelled[0].text != name)
    throw Mistake{fmt::format("'{}' is not a name for a segment", name)};
  select_segment(name, says_zero_page(in) || name == "ZEROPAGE");
}

void Assembler::pop_segment() {
  if (pushed_segments_.empty()) throw Mistake{"this '.popseg' has no '.pushseg'"};
  segment_ = pushed_segments_.back();
  pushed_segments_.pop_back();
}

// (expression | string) {',' (expression | string)}
void Assembler::data(Cursor& in, Field field) {
  do {
    if (field == Field::byte && in.at(Kind::string)) {
      emit_text(in.string());
    } else {
      emit(field, expression(in));
    }
  } while (in.accept(","));
}

void Assembler::emit_text(const std::string& text) {
  for (const unsigned char c : text) emit(1, character_map_[c]);
}

// count [',' fill]
void Assembler::reserve(Cursor& in) {
  const int64_t count = number(in, 0, kMaxSegmentSize);
  emit(count, in.accept(",") ? number(in, 0, 0xFF) : 0);
}

// alignment [',' fill]
void Assembler::align(Cursor& in) {
  const int64_t step = number(in, 1, kLargestAlignment);
  uint32_t& alignment = unit_.symbols[segment_].alignment;
  const int64_t combined = std::lcm<int64_t>(alignment, step);
  if (combined > kLargestAlignment) throw Mistake{"the segment's alignments do not go together"};
  alignment = combined;
  emit((step - here().offset % step) % step, in.accept(",") ? number(in, 0, 0xFF) : 0);
}

// string [',' start [',' size]]
void Assembler::include_binary(Cursor& in) {
  const std::string bytes = expander_.find_file(in.string()).contents;
  const int64_t start = in.accept(",") ? number(in, 0, std::ssize(bytes)) : 0;
  const int64_t rest = std::ssize(bytes) - start;
  for (const char byte : bytes.substr(start, in.accept(",") ? number(in, 0, rest) : rest))
    emit(1, byte);
}

// name [':' address-size] [('=' | ':=') expression] {',' ...}
void Assembler::share(Cursor& in, bool imports, bool exports, bool is_zero_page) {
  do {
    const std::string& name = in.name();
    if (name.find_first_of("@#") != std::string::npos)
      throw Mistake{"a local label cannot be imported or exported"};
    const Reference reference = names_.refer_to({name});
    const bool is_short = says_zero_page(in) || is_zero_page;
    if (is_short) names_.declare_zero_page(name);
    if (!imports && (in.accept("=") || in.accept(":="))) names_.define(name, expression(in));
    if (exports) {
      const auto entry = exports_.try_emplace(name, Export{reference, true, expander_.place()});
      entry.first->second.can_import &= imports;
    } else if (const SymbolId base = import(reference, expander_.place()); is_short) {
      names_.declare_zero_page(base);
    }
  } while (in.accept(","));
}

void Assembler::open(const std::string& kind, const std::string& name) {
  if (blocks_.size() == kMaxNesting) throw Mistake{"scopes are nested too deeply", true};
  blocks_.push_back({kind, false, here(), 0, expander_.place()});
  if (kind == "proc") label(name);
  if (name.empty() && kind != "scope") return;
  names_.open_scope(name);
  blocks_.back().has_scope = true;
}

void Assembler::close(const std::string& kind) {
  if (blocks_.empty() || blocks_.back().kind != kind)
    throw Mistake{fmt::format("this '.end{0}' has no '.{0}'", kind)};
  const Block& block = blocks_.back();
  const bool is_record = kind == "struct" || kind == "union";
  if (block.has_scope) {
    names_.close_scope(is_record ? block.next
                                 : unit_.symbols[block.start.base].size - block.start.offset);
  }
  blocks_.pop_back();
}

// In an enumeration: name ['=' number]. In a record: [name] (type [count] | '.tag' reference).
void Assembler::member(Cursor& in) {
  static const std::map<std::string_view, int64_t> kSizes{
      {".byte", 1}, {".res", 1}, {".word", 2}, {".addr", 2}, {".dbyt", 2}, {".dword", 4}};
  Block& block = blocks_.back();
  if (block.kind == "enum") {
    const std::string& name = in.name();
    if (in.accept("=")) block.next = number(in, INT32_MIN, UINT32_MAX);
    names_.define(name, {{.value = {block.next++}}});
    return;
  }
  const std::string name = optional_name(in);
  int64_t size = 0;
  if (in.accept(".tag")) {
    size = names_.size_of(parse_reference(in, names_));
  } else if (in.at(Kind::directive) && kSizes.contains(in.rest[0].text)) {
    size = kSizes.at(in.take().text);
    if (!in.rest.empty()) size *= number(in, 0, kMaxSegmentSize);
  } else {
    in.fail("'.byte', '.word', '.addr', '.dbyt', '.dword', '.res' or '.tag'");
  }
  const int64_t offset = block.kind == "union" ? 0 : block.next;
  if (offset + size > static_cast<int64_t>(kMaxSegmentSize))
    throw Mistake{"the record passes 64 KB"};
  if (!name.empty()) names_.define(name, {{.value = {offset}}}).size = size;
  block.next = std::max(block.next, offset + size);
}

// expression ',' ('warning' | 'error' | 'ldwarning' | 'lderror') [',' string]
void Assembler::assertion(Cursor& in) {
  Expression condition = expression(in);
  in.expect(",");
  const std::string action = lower_case(in.name());
  if (!action.ends_with("error") && !action.ends_with("warning"))
    throw Mistake{"expected 'error' or 'warning'"};
  assertions_.push_back({std::move(condition), action.ends_with("error"),
                         in.accept(",") ? in.string() : "the assertion fails", expander_.place()});
}

}  // namespace xcc::ca65

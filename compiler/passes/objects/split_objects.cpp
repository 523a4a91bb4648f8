// Gives each byte of an array's elements an array of its own, so that the plain index reaches it,
// and each member of a lone struct a variable of its own.
//
//     ; struct { int x; char y; } a[100]           ; a, a.at1, a.at2: 100 bytes each
//     lda i : asl : adc i : tax : lda a+2,x   =>   ldx i : lda a.at2,x
//
// Sound because no pointer to the object gets away, and the checker proves of each access which
// field of which element it reaches. Runs after inlining, which shows the objects, and before
// unrolling and the choice of addresses.
#include <algorithm>
#include <bit>
#include <numeric>
#include <set>

#include "compiler/passes/editing/emit_sum.h"
#include "compiler/passes/editing/reshaping.h"
#include "compiler/passes/objects/passes.h"
#include "semantics/ir/check.h"

namespace xcc {

using namespace ir;
using witness::Splitting;

namespace {

// An object stays, unused, for as long as pointers into it are compared. This is the most to waste.
constexpr uint32_t kLargestCompared = 1024;

// The largest element of an array that a byte cannot index. Each plane takes a pointer in page
// zero.
constexpr uint32_t kLargestInLong = 2;

struct Access {
  SymbolId function;
  BlockId block;
  ValueId id;
  unsigned bytes;
  Offset offset;
};

struct Object {
  std::vector<Access> accesses;
  bool is_loaded = false, is_compared = false, is_hopeless = false;
};

// An access, seen in records of some size.
struct Plan {
  SymbolId object;
  Offset outer, inner;        // whole records, and all the rest
  int64_t record = 0;         // where `inner` has parts, it stays in this record,
  uint32_t from = 0, to = 0;  // and in these bytes of it
  bool may_wrap = false;      // only the low byte of the record's number is known to be right
};

class Planner {
 public:
  Planner(const Module& module, const Options& options) : module_(module), options_(options) {}

  Splitting run() {
    for (const auto& [symbol, fn] : module_.functions) find_accesses(fn);
    for (const auto& [id, object] : objects_) {
      if (object.is_loaded && !object.is_hopeless) choose_layout(id, object);
    }
    for (const auto& [symbol, plans] : plans_) revise(module_.functions.at(symbol), plans);
    return std::move(step_);
  }

 private:
  void find_accesses(const Function& fn) {
    const Cfg cfg(fn);
    const auto objects = pointer_objects(fn, cfg);
    for (const BlockId block : cfg.order()) {
      for (const ValueId id : fn[block].insts) {
        const Inst& inst = fn[id];
        if (is_comparison(inst.op) || inst.op == Op::to_int) {
          for (const ValueId operand : inst.operands) {
            if (objects[operand]) objects_[objects[operand]].is_compared = true;
          }
        }
        const SymbolId symbol = is_access(inst.op) ? objects[inst.pointer()] : SymbolId{};
        if (!symbol || !may_reshape(module_, options_, symbol)) continue;
        Object& object = objects_[symbol];
        Offset offset = offset_of(fn, inst.pointer(), inst.imm);
        object.is_loaded |= inst.op == Op::load;
        object.is_hopeless |= inst.is_volatile || inst.index() || fn[offset.root].op != Op::address;
        object.accesses.push_back(
            {fn.symbol, block, id, fn.access_type(inst).bytes(), std::move(offset)});
      }
    }
  }

  Bounds& bounds_in(SymbolId function) {
    return bounds_.try_emplace(function, module_.functions.at(function), module_.symbols)
        .first->second;
  }

  // The sizes of record that are worth a try, smallest first.
  std::set<uint32_t> strides_of(const Symbol& symbol, const Object& object) const {
    std::set<uint32_t> strides;
    if (object.is_compared &&
        (symbol.size > kLargestCompared * options_.growth_percent / 100 || !options_.may_grow()))
      return {};
    unsigned common = 0;
    bool has_fixed_access = false;
    for (const Access& access : object.accesses) {
      common = std::gcd(common, access.offset.step());
      has_fixed_access |= access.offset.start != 0 || access.offset.parts.empty();
      for (const Offset::Part& part : access.offset.parts) strides.insert(std::abs(part.scale));
    }
    strides.insert(common);
    std::erase_if(strides, [&](uint32_t stride) {
      return stride < 2 || stride >= symbol.size ||
             (symbol.size > stride * kMostElements &&
              (stride > kLargestInLong || stride != common));
    });
    if (!object.is_compared && has_fixed_access) strides.insert(symbol.size);
    return strides;
  }

  void choose_layout(SymbolId id, const Object& object) {
    const Symbol& symbol = module_.symbols[id];
    if (symbol.kind == Symbol::Kind::function || symbol.size < 2 || symbol.size > 0x7FFF) return;
    for (const uint32_t stride : strides_of(symbol, object)) {
      std::vector<Plan> plans;
      for (const Access& access : object.accesses) {
        std::optional<Plan> plan = plan_for(id, access, stride);
        if (!plan) break;
        plans.push_back(std::move(*plan));
      }
      if (plans.size() != object.accesses.size()) continue;
      Splitting::Layout layout = layout_for(symbol, object, plans, stride);
      if (!is_gain(layout, plans)) continue;
      step_.layouts[id] = std::move(layout);
      for (size_t i = 0; i < plans.size(); ++i)
        plans_[object.accesses[i].function][object.accesses[i].id] = std::move(plans[i]);
      return;
    }
  }

  std::optional<Plan> plan_for(SymbolId object, const Access& access, uint32_t stride) {
    const int64_t size = module_.symbols[object].size;
    const bool is_lone = stride == size;
    Plan plan{object, {}, {.start = access.offset.start}};
    for (const Offset::Part& part : access.offset.parts) {
      const bool is_outer = !is_lone && part.scale % static_cast<int>(stride) == 0;
      (is_outer ? plan.outer : plan.inner).parts.push_back(part);
    }
    Bounds& bounds = bounds_in(access.function);
    const Interval outer = bounds.of(plan.outer, access.block, Bounds::Need::rough);
    const Interval inner = bounds.of(plan.inner, access.block, Bounds::Need::sharp);
    // An offset that wraps could come back into the object, at another field.
    plan.may_wrap =
        outer.low + inner.low < size - 0x10000 || outer.high + inner.high + access.bytes > 0x10000;
    if (plan.may_wrap && (plan.outer.parts.empty() || !std::has_single_bit(stride) ||
                          size > int64_t{stride} * kMostElements))
      return std::nullopt;
    if (plan.inner.parts.empty()) return plan;

    auto from = static_cast<int64_t>(inner.low),
         to = static_cast<int64_t>(inner.high) + access.bytes;
    if (is_lone) {
      from = std::max<int64_t>(from, 0);
      to = std::min(to, size);
    }
    plan.record = floor_quotient(from, stride);
    if (from + access.bytes > to || to > (plan.record + 1) * stride) return std::nullopt;
    plan.from = from - plan.record * stride;
    plan.to = to - plan.record * stride;
    return plan;
  }

  // An array is cut into bytes, and a lone struct where its accesses begin and end.
  static Splitting::Layout layout_for(const Symbol& symbol, const Object& object,
                                      const std::vector<Plan>& plans, uint32_t stride) {
    std::vector<bool> is_border(stride + 1, stride != symbol.size);
    std::set<std::pair<uint32_t, uint32_t>> solid;
    for (size_t i = 0; i < plans.size(); ++i) {
      const Plan& plan = plans[i];
      if (plan.inner.parts.empty()) {
        is_border[floor_remainder(plan.inner.start, stride)] = true;
        is_border[floor_remainder(plan.inner.start + object.accesses[i].bytes, stride)] = true;
      } else {
        is_border[plan.from] = is_border[plan.to] = true;
        solid.emplace(plan.from, plan.to);
      }
    }
    for (const Relocation& pointer : symbol.relocations) {
      if (pointer.offset % stride + pointer.size() > stride) return {{0, stride}};
      solid.emplace(pointer.offset % stride, pointer.offset % stride + pointer.size());
    }
    Splitting::Layout layout{{0}};
    auto next = solid.begin();
    for (uint32_t at = 1, solid_to = 0; at < stride; ++at) {
      for (; next != solid.end() && next->first < at; ++next)
        solid_to = std::max(solid_to, next->second);
      if (is_border[at] && at >= solid_to) layout.borders.push_back(at);
    }
    layout.borders.push_back(stride);
    return layout;
  }

  // An array is not cut just because its ends go unused.
  static bool is_gain(const Splitting::Layout& layout, const std::vector<Plan>& plans) {
    std::set<uint32_t> used;
    bool has_index_in_field = false;
    for (const Plan& plan : plans) {
      const bool is_fixed = plan.inner.parts.empty();
      has_index_in_field |= !is_fixed;
      used.insert(layout.field_at(is_fixed ? floor_remainder(plan.inner.start, layout.stride())
                                           : plan.from));
    }
    return has_index_in_field ? used.size() > 1 : layout.borders.size() > 2;
  }

  void revise(const Function& fn, const std::map<ValueId, Plan>& plans) {
    Editor editor(fn, options_);
    furthest_.clear();
    for (const auto& [access, plan] : plans) {
      if (!plan.may_wrap || plan.outer.parts.empty()) continue;
      int64_t& furthest = furthest_[{plan.object, plan.outer.parts[0].value}];
      furthest =
          std::max(furthest, floor_quotient(plan.inner.start, step_.layouts[plan.object].stride()));
    }
    std::vector<ValueId> relied_on;
    editor.rewrite_all([&](ValueId id) {
      const auto found = plans.find(id);
      if (found == plans.end()) return ValueId{};
      const Plan& plan = found->second;
      for (const Offset::Part& part : plan.inner.parts) relied_on.push_back(part.value);
      for (const Offset::Part& part : plan.outer.parts) {
        if (!plan.may_wrap) relied_on.push_back(part.value);
      }
      if (!plan.inner.parts.empty()) {
        add_route(editor, id, plan, plan.record, plan.from, plan.inner.start);
        return ValueId{};
      }
      return cut_at_borders(editor, id, plan);
    });
    step_.revisions[fn.symbol] =
        finish_revision(editor, bounds_in(fn.symbol), std::move(relied_on));
  }

  // The access lies in the field that holds byte `inside` of the record, and its constant part is
  // `start`.
  void add_route(Editor& editor, ValueId access, const Plan& plan, int64_t record, uint32_t inside,
                 int64_t start) {
    const Splitting::Layout& layout = step_.layouts.at(plan.object);
    const uint32_t field = layout.field_at(inside);
    const ValueId element = emit_element(editor, plan, record);
    const int64_t within = start - record * layout.stride() - layout.borders[field];
    step_.routes[editor.source().symbol][access] = {
        plan.object, field, element, emit_sum(editor, plan.inner.terms(1), within, kI16)};
  }

  ValueId emit_element(Editor& editor, const Plan& plan, int64_t record) {
    const Splitting::Layout& layout = step_.layouts.at(plan.object);
    const std::vector<Term> terms = plan.outer.terms(layout.stride());
    if (!plan.may_wrap) return emit_sum(editor, terms, record, kI16);
    // Neighbours can share a byte if it is the index of the furthest, which is never negative.
    int64_t shared = std::max(record, furthest_[{plan.object, terms[0].value}]);
    if (layout.count(module_.symbols[plan.object]) + shared - record > kMostElements)
      shared = record;
    const Term byte{emit_sum(editor, terms, shared, kI8)};
    return emit_sum(editor, {&byte, 1}, record - shared, kI16);
  }

  // Makes an access for each field that this one covers. Gives the value that a load had.
  ValueId cut_at_borders(Editor& editor, ValueId id, const Plan& plan) {
    const Splitting::Layout& layout = step_.layouts.at(plan.object);
    const Inst whole = editor.fn()[id];
    const Type type = editor.fn().access_type(whole);
    std::vector<ValueId> pieces;
    ValueId stored;
    for (unsigned done = 0, bytes = 0; done < type.bytes(); done += bytes) {
      const int64_t start = plan.inner.start + static_cast<int64_t>(done);
      const uint32_t inside = floor_remainder(start, layout.stride());
      bytes = std::min(type.bytes() - done, layout.borders[layout.field_at(inside) + 1] - inside);
      ValueId access = id;
      if (bytes != type.bytes()) {
        Inst piece = whole;
        piece.imm = (whole.imm + done) & 0xFFFF;
        if (whole.op == Op::load) {
          piece.type = Type::integer(8 * bytes);
        } else {
          if (!stored)
            stored = type.is_pointer ? editor.emit(Op::to_int, kI16, {whole.operands[0]})
                                     : whole.operands[0];
          piece.operands[0] =
              editor.emit(Op::extract, Type::integer(8 * bytes), {stored}, 8ULL * done);
        }
        // Its route is computed first.
        access = pieces.emplace_back(editor.fn().values.add(std::move(piece)));
      }
      add_route(editor, access, plan, floor_quotient(start, layout.stride()), inside, start);
      if (access != id) editor.fn()[editor.block()].insts.push_back(access);
    }
    if (pieces.empty()) return {};
    editor.relate_access(id, pieces[0]);
    if (whole.op == Op::store) {
      editor.remove(id);
      return {};
    }
    const ValueId joined = editor.emit(Op::concat, Type::integer(type.width), std::move(pieces));
    return type.is_pointer ? editor.emit(Op::to_ptr, kPtr, {joined}) : joined;
  }

  const Module& module_;
  const Options& options_;
  std::map<SymbolId, Object> objects_;
  std::map<SymbolId, Bounds> bounds_;
  std::map<SymbolId, std::map<ValueId, Plan>> plans_;         // by function and access
  std::map<std::pair<SymbolId, ValueId>, int64_t> furthest_;  // record, by object and index
  Splitting step_;
};

}  // namespace

witness::Reshaping split_objects(const Module& module, const Options& options) {
  Splitting step = Planner(module, options).run();
  if (step.layouts.empty()) return {};
  return {std::move(step)};
}

}  // namespace xcc

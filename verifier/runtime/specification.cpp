#include "verifier/runtime/specification.h"

#include <fmt/core.h>

#include "semantics/ir/meaning.h"

namespace xcc::verifier {
namespace {

using ir::Op;

// The widths are in bits.
struct Job {
  std::vector<Op> results;
  unsigned left = 0, right = 0, width = 0;
  bool is_signed = false;
};

std::optional<Job> job_named(std::string_view name, unsigned left, unsigned right) {
  const auto is = [&](std::string_view stem, const std::string& widths) {
    return name == fmt::format("__xcc_{}_{}", stem, widths);
  };
  for (const Op shift : {Op::shl, Op::lshr, Op::ashr}) {
    if (right == 8 && is(ir::name_of(shift), std::to_string(left)))
      return Job{{shift}, left, right, left};
  }
  const std::string operands = fmt::format("{}_{}", left, right);
  if (is("udivrem", operands)) return Job{{Op::udiv, Op::urem}, left, right, left};
  if (is("sdivrem", operands)) return Job{{Op::sdiv, Op::srem}, left, right, left, true};
  for (unsigned width = left; width <= 64; width *= 2) {
    const std::string widths = fmt::format("{}_{}", operands, width);
    if (is("mul", widths) || is("umul", widths) || is("smul", widths))
      return Job{{Op::mul}, left, right, width, is("smul", widths)};
  }
  return std::nullopt;
}

Effect effect_of(Terms& terms, const Job& job, std::span<const Term> input_bytes) {
  const auto operand = [&](std::span<const Term> bytes) {
    Term value = bytes.front();
    for (const Term byte : bytes.subspan(1)) value = terms.concat(value, byte);
    return job.is_signed ? terms.sign_extend(value, job.width) : resize(terms, value, job.width);
  };
  // Room for the most that any operation takes, or GCC sees a read past the end.
  const std::array<Term, 3> operands{operand(input_bytes.first(job.left / 8)),
                                     operand(input_bytes.last(job.right / 8))};
  const ir::Meaning<Terms> meaning(terms);
  Effect effect{terms.truth(true)};
  for (const Op op : job.results) {
    ir::Inst inst;
    inst.op = op;
    inst.type = ir::kI64;  // a routine can stand in for a wider shift of an extended value
    effect.is_defined = terms.both(effect.is_defined, meaning.is_defined(inst, operands));
    inst.type = ir::Type::integer(job.width);
    const Term result = meaning.evaluate(inst, operands, [](SymbolId) { return Term{}; });
    for (unsigned low = 0; low < job.width; low += 8)
      effect.output_bytes.push_back(terms.extract(result, low, 8));
  }
  return effect;
}

}  // namespace

std::optional<Effect> meaning_of_routine(Terms& terms, std::string_view name,
                                         std::span<const Term> input_bytes) {
  for (const std::string_view variant : {"_fast", "_small"}) {
    if (name.ends_with(variant)) name.remove_suffix(variant.size());
  }
  const auto bits = static_cast<unsigned>(8 * input_bytes.size());
  for (unsigned left = 8; left <= 64 && left < bits; left *= 2) {
    const unsigned right = bits - left;
    if (right > left) continue;
    if (const auto job = job_named(name, left, right)) return effect_of(terms, *job, input_bytes);
  }
  return std::nullopt;
}

}  // namespace xcc::verifier

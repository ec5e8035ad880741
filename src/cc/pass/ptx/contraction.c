// A product and a sum that name no rounding may be fused, and NVIDIA's assembler does so. This is
// how a * b + c of halves comes to be rounded only once:
//
//   %p = call @umsim_ptx(<mul, f16>, 0, %a, %b)
//   %s = call @umsim_ptx(<add, f16>, 0, %p, %c)     ->     %s = call @umsim_ptx(<fma, f16>, 0, %a,
//   %b, %c)
#include "cc/pass/ptx/translation.h"

enum { FORM, MODIFIERS, FIRST };  // umsim_ptx's arguments

static uint64_t form_of(value call) {
  return ir_number_in(call, FORM);
}

static ptx_type type_of(value call) {
  return (uint8_t)(form_of(call) >> 8);
}

static bool does(value any, ptx_operation operation, ptx_type as) {
  return ir_calls(any, "umsim_ptx") && (uint8_t)form_of(any) == operation && type_of(any) == as &&
         LLVMIsNull(LLVMGetOperand(any, MODIFIERS));
}

static bool is_sum(value any, ptx_type as) {
  return does(any, PTX_DO_add, as) || does(any, PTX_DO_sub, as);
}

// Between two asms, the bits pass through variables of other types.
static bool keeps_bits(value any, ptx_type as) {
  const LLVMOpcode opcode = ir_opcode(any);
  return (opcode == LLVMZExt || opcode == LLVMTrunc || opcode == LLVMBitCast) &&
         8 * ir_bytes(LLVMTypeOf(any)) >= ptx_bits(as);
}

// For an H100, the assembler looks through a minus, unless it is on a pair of bfloats.
static bool is_minus(value any, ptx_type as) {
  return does(any, PTX_DO_neg, as) && as != PTX_bf16x2;
}

static bool goes_only_into_sums(value bits, ptx_type as) {
  FOR_EACH_USE(use, bits) {
    value user = LLVMGetUser(use);
    if (keeps_bits(user, as) || is_minus(user, as) ? !goes_only_into_sums(user, as)
                                                   : !is_sum(user, as))
      return false;
  }
  return true;
}

static value product_in(value term, ptx_type as, bool *is_negative) {
  for (*is_negative = false; keeps_bits(term, as) || is_minus(term, as);) {
    *is_negative ^= is_minus(term, as);
    term = LLVMGetOperand(term, is_minus(term, as) ? FIRST : 0);
  }
  return does(term, PTX_DO_mul, as) && goes_only_into_sums(term, as) ? term : NULL;
}

static value negated(value bits, ptx_type as) {
  const bool is_pair = as == PTX_f16x2 || as == PTX_bf16x2;
  return for_free(LLVMBuildXor(ir.builder, bits,
                               ir_i64(is_pair ? 0x80008000 : 1ULL << (ptx_bits(as) - 1)), ""));
}

static void fuse(value sum, ptx_type as) {
  const bool subtracts = does(sum, PTX_DO_sub, as);
  bool is_negative = false;
  const unsigned side = !product_in(LLVMGetOperand(sum, FIRST), as, &is_negative);
  value product = product_in(LLVMGetOperand(sum, FIRST + side), as, &is_negative);
  if (!product) return;
  value factor = LLVMGetOperand(product, FIRST), addend = LLVMGetOperand(sum, FIRST + !side);
  ir_before(sum);
  LLVMSetOperand(sum, FORM, ir_i64((form_of(sum) & ~0xffULL) | PTX_DO_fma));
  LLVMSetOperand(sum, FIRST,
                 (subtracts && side == 1) != is_negative ? negated(factor, as) : factor);
  LLVMSetOperand(sum, FIRST + 1, LLVMGetOperand(product, FIRST + 1));
  LLVMSetOperand(sum, FIRST + 2, subtracts && side == 0 ? negated(addend, as) : addend);
}

bool ptx_computes_reals(value call) {
  return ir_calls(call, "umsim_ptx") && ptx_is_real(type_of(call));
}

void fuse_ptx_products(value function) {
  FOR_EACH_INSTRUCTION(each, function) {
    if (ptx_computes_reals(each) && is_sum(each, type_of(each))) fuse(each, type_of(each));
  }
}

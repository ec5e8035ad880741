// Makes GPU code compute what a GPU computes, where C++ leaves the result open. The rules are those
// of PTX's cvt, shl, shr and fma:
//
//   - a real number beyond an integer type's range becomes the nearest end of that range, and
//     types narrower than int take the low bits of that;
//   - NaN becomes 0, or the top bit alone if either type has 64 bits;
//   - a shift by the type's width or more shifts every bit out;
//   - fmin and fmax take -0 for less than +0;
//   - a product that goes only into sums is not rounded.
//
//   %s = shl i32 %x, %n        ->   %s = select (icmp ult %n, 32), (shl %x, %n), 0
//   %p = fmul float %a, %b     ->
//   %t = fadd float %p, %c     ->   %t = call @llvm.fma.f32(%a, %b, %c)
#include <math.h>
#include <stdlib.h>

#include "cc/pass/steps.h"
#include "cli/common/pattern.h"

static unsigned width_of(value number) {
  return (unsigned)LLVMSizeOfTypeInBits(ir.layout, LLVMTypeOf(number));
}

static value constant_like(value other, uint64_t number) {
  return LLVMConstInt(LLVMTypeOf(other), number, true);
}

static value choose(value condition, value if_so, value otherwise) {
  return for_free(LLVMBuildSelect(ir.builder, for_free(condition), if_so, otherwise, ""));
}

static value call_on(const char *intrinsic, value real, value second) {
  g_autofree char *name = g_strdup_printf("llvm.%s.f%u", intrinsic, width_of(real));
  return ir_call(LLVMTypeOf(real), name, real, second, NULL);
}

// clang has made a cast saturate already, but within the narrow type, and with 0 for NaN.
static void define_conversion(value call, const char *rounding) {
  value real = LLVMGetOperand(call, 0);
  const unsigned bits = MAX(width_of(call), 32);
  if (bits > 64 || width_of(real) < 32 || width_of(real) > 64) return;
  if (rounding) real = for_free(call_on(rounding, real, NULL));
  g_autofree char *name = g_strdup_printf(
      "llvm.fpto%ci.sat.i%u.f%u", ir_calls(call, "llvm.fptoui.") ? 'u' : 's', bits, width_of(real));
  value whole = ir_call(LLVMIntTypeInContext(ir.context, bits), name, real, NULL);
  if (bits == 64 || width_of(real) == 64)
    whole = choose(LLVMBuildFCmp(ir.builder, LLVMRealUNO, real, real, ""),
                   LLVMConstInt(LLVMTypeOf(whole), 1ULL << (bits - 1), false), whole);
  ir_replace(call, LLVMBuildTruncOrBitCast(ir.builder, whole, LLVMTypeOf(call), ""));
}

// Two equal numbers can differ only in the sign of zero.
static void define_extreme(value call, bool is_least) {
  value a = LLVMGetOperand(call, 0), b = LLVMGetOperand(call, 1);
  value bits =
      LLVMBuildBinOp(ir.builder, is_least ? LLVMOr : LLVMAnd, ir_to_bits(a), ir_to_bits(b), "");
  ir_replace(call, choose(LLVMBuildFCmp(ir.builder, LLVMRealOEQ, a, b, ""),
                          ir_from_bits(for_free(bits), LLVMTypeOf(a)),
                          call_on(is_least ? "minnum" : "maxnum", a, b)));
}

// nvcc turns a division by a power of two into a product.
static void define_quotient(value quotient) {
  LLVMBool is_inexact = false;
  value by = LLVMGetOperand(quotient, 1);
  const double number = LLVMIsAConstantFP(by) ? LLVMConstRealGetDouble(by, &is_inexact) : 0;
  int exponent = 0;
  if (fabs(frexp(number, &exponent)) == 0.5 && abs(exponent) < 100)
    ir_replace(quotient, LLVMBuildFMul(ir.builder, LLVMGetOperand(quotient, 0),
                                       LLVMConstReal(LLVMTypeOf(by), 1 / number), ""));
}

static void define_shift(value shift) {
  value bits = LLVMGetOperand(shift, 0), count = LLVMGetOperand(shift, 1);
  const unsigned width = width_of(shift);
  if (LLVMIsAConstantInt(count) && LLVMConstIntGetZExtValue(count) < width) return;
  value fits = LLVMBuildICmp(ir.builder, LLVMIntULT, count, constant_like(count, width), "");
  if (LLVMGetInstructionOpcode(shift) == LLVMAShr) {
    LLVMSetOperand(shift, 1, choose(fits, count, constant_like(count, width - 1)));
    return;
  }
  value shifted = LLVMBuildBinOp(ir.builder, LLVMGetInstructionOpcode(shift), bits, count, "");
  ir_replace(shift, choose(fits, shifted, constant_like(bits, 0)));
}

// A CPU would also trap on the least number over -1, which a GPU gives back.
static void define_division(value division, bool is_signed) {
  value top = LLVMGetOperand(division, 0), by = LLVMGetOperand(division, 1);
  build_requirement(for_free(LLVMBuildIsNotNull(ir.builder, by, "")), UMSIM_DIVIDES, NULL,
                    ir_i64(0), 0);
  if (!is_signed || LLVMIsAConstantInt(by) || width_of(by) > 64) return;
  value least = LLVMConstInt(LLVMTypeOf(top), 1ULL << (width_of(top) - 1), false);
  value overflows = LLVMBuildAnd(
      ir.builder, for_free(LLVMBuildICmp(ir.builder, LLVMIntEQ, top, least, "")),
      for_free(LLVMBuildICmp(ir.builder, LLVMIntEQ, by, LLVMConstAllOnes(LLVMTypeOf(by)), "")), "");
  LLVMSetOperand(division, 1, choose(overflows, constant_like(by, 1), by));
}

// Whether it calls one of those, as the C library or as LLVM names them.
static bool calls(value any, const char *names) {
  if (!ir_callee(any) || !LLVMIsDeclaration(ir_callee(any))) return false;
  g_autofree char *pattern = g_strdup_printf("^(llvm\\.)?(%s)(f?$|\\.[if])", names);
  return matches(pattern, ir_callee_name(any));
}

void define_arithmetic(value function) {
  FOR_EACH_INSTRUCTION(each, function) {
    if (!ir_is_kind(each, LLVMIntegerTypeKind) && !is_real(each)) continue;
    const LLVMOpcode opcode = LLVMGetInstructionOpcode(each);
    ir_before(each);
    if (ir_calls(each, "llvm.fptosi.") || ir_calls(each, "llvm.fptoui."))
      define_conversion(each, NULL);
    else if (calls(each, "ll?rint"))
      define_conversion(each, "rint");
    else if (calls(each, "ll?round"))
      define_conversion(each, "round");
    else if (calls(each, "fmin|fmax|minnum|maxnum"))
      define_extreme(each, calls(each, "fmin|minnum"));
    else if (opcode == LLVMFDiv)
      define_quotient(each);
    else if (opcode == LLVMShl || opcode == LLVMLShr || opcode == LLVMAShr)
      define_shift(each);
    else if (opcode == LLVMSDiv || opcode == LLVMSRem || opcode == LLVMUDiv || opcode == LLVMURem)
      define_division(each, opcode == LLVMSDiv || opcode == LLVMSRem);
  }
}

// Fused products ----------------------------------------------------------------------------------

static value negated(value real) {
  return for_free(LLVMBuildFNeg(ir.builder, real, ""));
}

static bool goes_only_into_sums(value term) {
  FOR_EACH_USE(use, term) {
    value user = LLVMGetUser(use);
    const LLVMOpcode opcode = ir_opcode(user);
    if (opcode == LLVMFNeg ? !goes_only_into_sums(user) : opcode != LLVMFAdd && opcode != LLVMFSub)
      return false;
  }
  return true;
}

// The product that a term is, perhaps with a minus before it; or NULL.
static value product_in(value term) {
  if (ir_opcode(term) == LLVMFNeg) term = LLVMGetOperand(term, 0);
  return ir_opcode(term) == LLVMFMul && goes_only_into_sums(term) ? term : NULL;
}

// Of two products, nvcc fuses the left one.
static void fuse(value sum, bool subtracts) {
  const unsigned side = !product_in(LLVMGetOperand(sum, 0));
  value term = LLVMGetOperand(sum, side), product = product_in(term),
        addend = LLVMGetOperand(sum, !side);
  if (!product) return;
  ir_before(sum);
  value factor = LLVMGetOperand(product, 0);
  ir_replace(sum, ir_call(LLVMTypeOf(sum), width_of(sum) == 32 ? "llvm.fma.f32" : "llvm.fma.f64",
                          (subtracts && side == 1) != (term != product) ? negated(factor) : factor,
                          LLVMGetOperand(product, 1),
                          subtracts && side == 0 ? negated(addend) : addend, NULL));
}

void fuse_products(value function) {
  FOR_EACH_INSTRUCTION(each, function) {
    const LLVMOpcode opcode = LLVMGetInstructionOpcode(each);
    if (is_real(each) && (opcode == LLVMFAdd || opcode == LLVMFSub)) fuse(each, opcode == LLVMFSub);
  }
}

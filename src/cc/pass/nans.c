// Whenever a GPU computes a float that is not a number, its bits are 0x7fffffff, which prints as
// "nan". A CPU's has either sign, by how LLVM has ordered the operands. Arithmetic and comparisons
// cannot tell NaNs apart, so one is put right only where its bits come to show:
//
//   %s = fadd float %a, %b          %s = fadd float %a, %b
//   %t = fmul float %s, %c    ->    %t = fmul float %s, %c
//   store float %t, ptr %p          store float (select (fcmp uno %t, %t), 0x7fffffff, %t), ptr %p
//
// A NaN that is only moved keeps its bits. So if a phi may have a loaded value as well as a
// computed one, the computed one is put right on its way in.
//
// A double's NaN is passed on from an operand, by a GPU as by a CPU, and is left alone here.
#include <math.h>

#include "cc/pass/steps.h"
#include "cli/common/pattern.h"

static bool is_float(value any) {
  return ir_is_kind(any, LLVMFloatTypeKind);
}

static bool passes_on(value any) {
  return LLVMIsAPHINode(any) || LLVMIsASelectInst(any);
}

static bool computes_real(value any) {
  if (!is_real(any)) return false;
  return LLVMIsABinaryOperator(any) || ir_opcode(any) == LLVMFNeg ||
         (calls_maths(any) && !matches("copysign", ir_callee_name(any)));
}

static bool shows_bits(value user) {
  return !passes_on(user) && !computes_real(user) && !LLVMIsAFCmpInst(user) &&
         !ir_calls(user, "llvm.fptosi.") && !ir_calls(user, "llvm.fptoui.");
}

static bool may_be_computed(value real) {
  return passes_on(real) || computes_real(real);
}

bool shows_computed_double(value user, unsigned position) {
  value operand = LLVMGetOperand(user, position);
  return ir_is_kind(operand, LLVMDoubleTypeKind) && may_be_computed(operand) && shows_bits(user);
}

static bool may_be_moved_nan(value real) {
  if (LLVMIsAConstantFP(real)) return isnan(LLVMConstRealGetDouble(real, &(LLVMBool){false}));
  return is_float(real) && !may_be_computed(real) && !LLVMIsUndef(real) &&
         !LLVMIsASIToFPInst(real) && !LLVMIsAUIToFPInst(real);
}

static void note_mixed(GHashTable *mixed, value choice) {
  if (!passes_on(choice) || !g_hash_table_add(mixed, choice)) return;
  FOR_EACH_USE(use, choice) note_mixed(mixed, LLVMGetUser(use));
}

// The phis and selects that may have a NaN which was only moved.
static GHashTable *mixed_choices(value function) {
  GHashTable *mixed = g_hash_table_new(NULL, NULL);
  FOR_EACH_INSTRUCTION(each, function) {
    for (unsigned i = 0; passes_on(each) && (int)i < LLVMGetNumOperands(each); i++)
      if (is_float(each) && may_be_moved_nan(LLVMGetOperand(each, i))) note_mixed(mixed, each);
  }
  return mixed;
}

// A phi that has a block twice, after a switch, must get one value from it.
static void put_right(value user, unsigned position) {
  value real = LLVMGetOperand(user, position);
  basic_block from = LLVMIsAPHINode(user) ? LLVMGetIncomingBlock(user, position) : NULL;
  ir_before(from ? LLVMGetBasicBlockTerminator(from) : user);
  value right = LLVMBuildSelect(ir.builder, LLVMBuildFCmp(ir.builder, LLVMRealUNO, real, real, ""),
                                LLVMConstBitCast(ir_i32(INT32_MAX), LLVMTypeOf(real)), real, "");
  LLVMSetOperand(user, position, right);
  for (unsigned i = 0; from && i < LLVMCountIncoming(user); i++)
    if (LLVMGetIncomingBlock(user, i) == from) LLVMSetOperand(user, i, right);
}

static void put_operands_right(value user, GHashTable *mixed, GHashTable *done) {
  if (!g_hash_table_add(done, user)) return;
  for (unsigned i = 0; (int)i < LLVMGetNumOperands(user); i++) {
    value operand = LLVMGetOperand(user, i);
    if (g_hash_table_contains(mixed, operand))
      put_operands_right(operand, mixed, done);
    else if (is_float(operand) && may_be_computed(operand))
      put_right(user, i);
  }
}

void define_nans(value function) {
  g_autoptr(GHashTable) mixed = mixed_choices(function);
  g_autoptr(GHashTable) done = g_hash_table_new(NULL, NULL);
  FOR_EACH_INSTRUCTION(each, function) {
    if (shows_bits(each)) put_operands_right(each, mixed, done);
  }
}

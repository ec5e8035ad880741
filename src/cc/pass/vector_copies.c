// A GPU moves an aligned float4 or int2 with one instruction. clang copies it as any struct, and an
// optimiser would then make an access of each member. So such a copy becomes one load and one
// store:
//
//   call @llvm.memcpy(ptr align 16 %v, ptr align 16 %p, 16)   ->   %all = load <4 x i32>, ptr %p
//                                                                  store <4 x i32> %all, ptr %v
#include "cc/pass/steps.h"

enum { WIDEST = 16, MOST_PIECES = 4 };

static uint64_t alignment_of(value copy, unsigned position) {
  LLVMAttributeRef stated = ir_parameter_attribute(copy, position, "align");
  return stated ? LLVMGetEnumAttributeValue(stated) : 1;
}

static void join(value copy) {
  value to = LLVMGetOperand(copy, 0), from = LLVMGetOperand(copy, 1);
  if (!LLVMIsAConstantInt(LLVMGetOperand(copy, 2)) || (is_private(to) && is_private(from))) return;
  const uint64_t bytes = ir_number_in(copy, 2);
  const uint64_t width = MIN(MIN(alignment_of(copy, 0), alignment_of(copy, 1)), WIDEST);
  const bool is_wide = width == WIDEST && bytes % WIDEST == 0 && bytes <= MOST_PIECES * WIDEST;
  if (bytes != width && !is_wide) return;
  type piece =
      is_wide ? LLVMVectorType(ir.i32, 4) : LLVMIntTypeInContext(ir.context, 8 * (unsigned)width);
  ir_before(copy);
  for (uint64_t at = 0; at < bytes; at += width) {
    value all = LLVMBuildLoad2(ir.builder, piece, ir_offset(from, ir_i64(at)), "");
    LLVMBuildStore(ir.builder, all, ir_offset(to, ir_i64(at)));
  }
  LLVMInstructionEraseFromParent(copy);
}

void join_vector_copies(value function) {
  FOR_EACH_INSTRUCTION(each, function) {
    if (LLVMIsAMemCpyInst(each) && LLVMIsNull(LLVMGetOperand(each, 3))) join(each);
  }
}

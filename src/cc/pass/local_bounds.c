// Checks each access to a thread's local array against the array's size. By now the helpers are
// inlined, so this reaches an array that was passed to one:
//
//   %p = getelementptr [8 x float], ptr %window, 0, %k
//   store float %x, ptr %p                                ->   require that %p - %window <= 28
//   first
//
// Subtracting addresses keeps an array in memory, and an optimiser drops an access that it can see
// is outside. So constant indices are checked before locals move to registers, and the rest after.
#include "cc/pass/steps.h"

static bool find_offset(value address, value base, int64_t *offset) {
  *offset = 0;
  for (int64_t step = 0; address != base; address = LLVMGetOperand(address, 0)) {
    if (ir_opcode(address) != LLVMGetElementPtr || !ir_constant_offset(address, &step))
      return false;
    *offset += step;
  }
  return true;
}

static void check(value address, value bytes, bool stores, bool constant_ones_only) {
  value base = ir_base(address);
  if (!LLVMIsAAllocaInst(base) || is_free(base) || !LLVMIsAConstantInt(LLVMGetOperand(base, 0)))
    return;
  const uint64_t room = ir_room(LLVMGetAllocatedType(base)) * ir_number_in(base, 0);
  int64_t known = 0;
  const bool is_constant = find_offset(address, base, &known);
  if (constant_ones_only && (!is_constant || !LLVMIsAConstantInt(bytes))) return;
  value offset =
      is_constant ? ir_i64((uint64_t)known)
                  : for_free(LLVMBuildSub(ir.builder, ir_to_bits(address), ir_to_bits(base), ""));
  value starts = for_free(LLVMBuildICmp(ir.builder, LLVMIntULE, offset, ir_i64(room), ""));
  value left = for_free(LLVMBuildSub(ir.builder, ir_i64(room), offset, ""));
  value ends = for_free(LLVMBuildICmp(ir.builder, LLVMIntULE, bytes, left, ""));
  build_requirement(for_free(LLVMBuildAnd(ir.builder, starts, ends, "")),
                    stores ? UMSIM_WRITES_WITHIN : UMSIM_READS_WITHIN, ir_note(base, "umsim.name"),
                    offset, room);
}

void check_local_bounds(value function, bool constant_ones_only) {
  FOR_EACH_INSTRUCTION(each, function) {
    const ir_access access = ir_access_of(each);
    if (!access.address && !LLVMIsAMemIntrinsic(each)) continue;
    ir_before(each);
    if (access.address) {
      check(access.address, ir_i64(access.bytes), access.stores, constant_ones_only);
      continue;
    }
    value bytes = ir_to_bits(LLVMGetOperand(each, 2));
    check(LLVMGetOperand(each, 0), bytes, true, constant_ones_only);
    if (!LLVMIsAMemSetInst(each)) check(LLVMGetOperand(each, 1), bytes, false, constant_ones_only);
  }
}

// An instruction that is the same for all lanes is copied. Any other works on vectors:
//
//   %first = mul i32 %block, %threads     ->    %first = mul i32 %block, %threads
//   %i = add i32 %first, %thread                %i = add <32 x i32> (%first in all lanes), %thread
//   %e = call @expf(float %x)                   a loop that calls @expf for each active lane
#include "cc/pass/lockstep/twin.h"
#include "cli/common/pattern.h"

static bool is_intrinsic(value call, const char *names) {
  g_autofree char *pattern = g_strdup_printf("^llvm\\.(%s)(\\.|$)", names);
  return ir_calls(call, "llvm.") && matches(pattern, ir_callee_name(call));
}

static bool is_left_out(value instruction) {
  return ir_calls(instruction, "umsim_load") || ir_calls(instruction, "umsim_store") ||
         ir_calls(instruction, "umsim_atomic_end") ||
         ir_calls(instruction, "umsim_avoid_barrier") ||  // all threads must come to each barrier
         is_intrinsic(instruction, "dbg|lifetime|assume|experimental\\.noalias");
}

// The offset of the coordinate in threadIdx, or -1.
static int64_t coordinate_read_by(value load) {
  value address = LLVMGetOperand(load, 0), base = ir_base(address);
  int64_t offset = 0;
  const bool is_plain = address == base || (ir_opcode(address) == LLVMGetElementPtr &&
                                            LLVMGetOperand(address, 0) == base &&
                                            ir_constant_offset(address, &offset));
  return is_plain && ir_bytes(LLVMTypeOf(load)) == 4 && offset % 4 == 0 && offset < 12 ? offset
                                                                                       : -1;
}

static bool reads_thread_index(value any) {
  return LLVMIsALoadInst(any) && g_str_equal(ir_name(ir_base(LLVMGetOperand(any, 0))), "threadIdx");
}

// What can be done --------------------------------------------------------------------------------

static bool only_computes(value call) {
  if (ir_calls(call, "umsim_ptx")) return ptx_computes_reals(call);  // integers may leave a carry
  return calls_maths(call);
}

static bool can_widen_call(const twin *to, value call) {
  if (ir_calls(call, "umsim_atomic_begin")) return can_widen_atomic(call);
  if (ir_calls(call, "umsim_exchange")) return !twin_varies(to, LLVMGetOperand(call, 1));
  return ir_calls(call, "umsim_count") || ir_calls(call, "umsim_require") ||
         ir_calls(call, "umsim_barrier") || ir_calls(call, "umsim_source_lane") ||
         only_computes(call);
}

static bool has_overflow_bit(value any) {
  return ir_calls(any, "llvm.smul.with.overflow.i32");
}

// A struct may only be put together and taken apart.
static bool has_wide_types(value instruction) {
  const bool may_be_struct = LLVMIsAInsertValueInst(instruction) ||
                             LLVMIsAExtractValueInst(instruction) || has_overflow_bit(instruction);
  bool (*fits)(type) = may_be_struct ? can_be_wide : can_be_vector;
  for (unsigned i = 0; (int)i < LLVMGetNumOperands(instruction); i++)
    if (!fits(LLVMTypeOf(LLVMGetOperand(instruction, i)))) return false;
  return LLVMTypeOf(instruction) == ir.none || fits(LLVMTypeOf(instruction));
}

bool can_widen(const twin *to, value instruction) {
  if (is_left_out(instruction)) return true;
  if (twin_varies(to, instruction) && !has_wide_types(instruction)) return false;
  if (LLVMIsAAllocaInst(instruction)) return true;
  if (local_used_by(instruction)) return can_widen_local(local_used_by(instruction));
  if (ir_is_call(instruction)) return can_widen_call(to, instruction);
  if (reads_thread_index(instruction)) return coordinate_read_by(instruction) >= 0;
  const ir_access access = ir_access_of(instruction);
  if (access.address) return hook_of(instruction) || !(access.stores || access.communicates);
  return ir_opcode(instruction) != LLVMFence && ir_opcode(instruction) != LLVMVAArg;
}

// The simulator's hooks ---------------------------------------------------------------------------

static value count_nonzero(const twin *to, value kernels) {
  value lanes = lanes_where(to, LLVMBuildIsNotNull(ir.builder, twin_of(to, kernels), ""));
  return ir_call(ir.i32, "llvm.ctpop.i32", lanes, NULL);
}

static value widen_source_lane(const twin *to, value call) {
  value sources = twin_room(to, wide_type(ir.i32)), operands[3];
  const lane_loop each = lane_loop_begin(to);
  for (unsigned i = 0; i < 3; i++) operands[i] = lane_loop_take(to, &each, LLVMGetOperand(call, i));
  lane_loop_give(&each, sources,
                 ir_call(ir.i32, "umsim_source_of_lane", each.lane, operands[0], operands[1],
                         operands[2], NULL));
  lane_loop_end(to, &each);
  return load_wide(ir.i32, sources);
}

static value widen_exchange(const twin *to, value call) {
  value mask = twin_of(to, LLVMGetOperand(call, 2));
  value lanes = twin_varies(to, LLVMGetOperand(call, 2)) ? in_all_lanes(to->lanes) : to->lanes;
  give_up_unless(to, LLVMBuildICmp(ir.builder, LLVMIntEQ, LLVMBuildAnd(ir.builder, mask, lanes, ""),
                                   lanes, ""));
  value bits = twin_put_aside(to, twin_wide(to, LLVMGetOperand(call, 3)));
  value sources = twin_put_aside(to, twin_wide(to, LLVMGetOperand(call, 4)));
  return load_wide(ir.i64, ir_call(ir.pointer, "umsim_warp_exchange", to->lanes,
                                   twin_of(to, LLVMGetOperand(call, 1)), bits, sources, NULL));
}

static value widen_hook(const twin *to, value call) {
  if (ir_calls(call, "umsim_atomic_begin")) return widen_atomic(to, call);
  if (ir_calls(call, "umsim_source_lane")) return widen_source_lane(to, call);
  if (ir_calls(call, "umsim_exchange")) return widen_exchange(to, call);
  value first = LLVMGetOperand(call, 0), second = LLVMGetOperand(call, 1);
  if (ir_calls(call, "umsim_barrier"))
    return ir_call(ir.i32, "umsim_warp_barrier", first, to->lanes, count_nonzero(to, second), NULL);
  if (ir_calls(call, "umsim_count"))
    ir_call(ir.none, "umsim_warp_count", first, to->lanes, NULL);
  else
    give_up_unless(to, LLVMBuildIsNotNull(ir.builder, twin_of(to, second), ""));
  return NULL;
}

// Arithmetic --------------------------------------------------------------------------------------

// These have a form for vectors, which is named by the type of its result.
static value widen_intrinsic(const twin *to, value call) {
  if (!has_overflow_bit(call) &&
      !is_intrinsic(call,
                    "fma|sqrt|fabs|minnum|maxnum|floor|ceil|trunc|rint|nearbyint|copysign|"
                    "abs|[su]min|[su]max|ctpop|bswap|fsh[lr]|fpto[su]i\\.sat"))
    return lane_by_lane(to, call);
  value arguments[3] = {0};
  const unsigned count = LLVMGetNumArgOperands(call);
  for (unsigned i = 0; i < count; i++) {
    value given = LLVMGetOperand(call, i);
    arguments[i] = i == 1 && ir_calls(call, "llvm.abs.") ? given : twin_wide(to, given);
  }
  const bool converts = is_intrinsic(call, "fpto[su]i");
  type types[] = {converts ? wide_type(LLVMTypeOf(call)) : LLVMTypeOf(arguments[0]),
                  LLVMTypeOf(arguments[0])};
  value wide = LLVMGetIntrinsicDeclaration(
      LLVMGetGlobalParent(to->function), LLVMGetIntrinsicID(ir_callee(call)), types, 1U + converts);
  return LLVMBuildCall2(ir.builder, LLVMGlobalGetValueType(wide), wide, arguments, count, "");
}

// Vectors cannot divide integers. But a quotient of doubles is near enough to round to the right
// int.
static value widen_division(const twin *to, value division, LLVMOpcode opcode) {
  value divisor = LLVMGetOperand(division, 1);
  if (!LLVMIsAConstantInt(divisor) && LLVMTypeOf(division) != ir.i32)
    return lane_by_lane(to, division);
  value top = twin_wide(to, LLVMGetOperand(division, 0)), by = twin_wide(to, divisor);
  if (LLVMIsAConstantInt(divisor)) return LLVMBuildBinOp(ir.builder, opcode, top, by, "");
  const bool is_signed = opcode == LLVMSDiv || opcode == LLVMSRem;
  type reals = wide_type(LLVMDoubleTypeInContext(ir.context));
  const LLVMOpcode to_real = is_signed ? LLVMSIToFP : LLVMUIToFP;
  value exact = LLVMBuildFDiv(ir.builder, LLVMBuildCast(ir.builder, to_real, top, reals, ""),
                              LLVMBuildCast(ir.builder, to_real, by, reals, ""), "");
  value quotient =
      LLVMBuildCast(ir.builder, is_signed ? LLVMFPToSI : LLVMFPToUI, exact, LLVMTypeOf(top), "");
  if (opcode == LLVMSDiv || opcode == LLVMUDiv) return quotient;
  return LLVMBuildSub(ir.builder, top, LLVMBuildMul(ir.builder, quotient, by, ""), "");
}

static value widen_offset(const twin *to, value offset) {
  const unsigned count = (unsigned)LLVMGetNumOperands(offset);
  value *operands = g_newa(value, count);
  for (unsigned i = 0; i < count; i++) operands[i] = twin_of(to, LLVMGetOperand(offset, i));
  return LLVMBuildGEP2(ir.builder, LLVMGetGEPSourceElementType(offset), operands[0], operands + 1,
                       count - 1, "");
}

// A member of a float4, say: every fourth item.
static value widen_member(const twin *to, value instruction, bool inserts) {
  value vector = LLVMGetOperand(instruction, 0), place = LLVMGetOperand(instruction, 1U + inserts);
  if (!LLVMIsAConstantInt(place)) return lane_by_lane(to, instruction);
  const unsigned items = LLVMGetVectorSize(LLVMTypeOf(vector)), count = LANES * items;
  const unsigned member = (unsigned)LLVMConstIntGetZExtValue(place) % items;
  value *order = g_newa(value, count);
  value all = twin_wide(to, vector);
  if (!inserts) {
    for (unsigned lane = 0; lane < LANES; lane++) order[lane] = ir_i32(lane * items + member);
    return LLVMBuildShuffleVector(ir.builder, all, all, LLVMConstVector(order, LANES), "");
  }
  value added = twin_wide(to, LLVMGetOperand(instruction, 1));
  for (unsigned i = 0; i < count; i++) order[i] = ir_i32(i / items);
  added = LLVMBuildShuffleVector(ir.builder, added, added, LLVMConstVector(order, count), "");
  for (unsigned i = 0; i < count; i++) order[i] = ir_i32(i % items == member ? count + i : i);
  return LLVMBuildShuffleVector(ir.builder, all, added, LLVMConstVector(order, count), "");
}

// Takes the member at the end of that way, or else puts `added` there.
static value within_struct(value whole, const unsigned *way, unsigned length, value added) {
  if (length == 0) return added ? added : whole;
  value part =
      within_struct(LLVMBuildExtractValue(ir.builder, whole, *way, ""), way + 1, length - 1, added);
  return added ? LLVMBuildInsertValue(ir.builder, whole, part, *way, "") : part;
}

static value widen_arithmetic(const twin *to, value each) {
  const LLVMOpcode opcode = LLVMGetInstructionOpcode(each);
  value first = LLVMGetOperand(each, 0);
#define WIDE(position) twin_wide(to, LLVMGetOperand(each, position))
  switch (opcode) {
    case LLVMCall: return widen_intrinsic(to, each);
    case LLVMSDiv:
    case LLVMUDiv:
    case LLVMSRem:
    case LLVMURem: return widen_division(to, each, opcode);
    case LLVMGetElementPtr: return widen_offset(to, each);
    case LLVMExtractElement: return widen_member(to, each, false);
    case LLVMInsertElement: return widen_member(to, each, true);
    case LLVMExtractValue:
    case LLVMInsertValue:
      return within_struct(WIDE(0), LLVMGetIndices(each), LLVMGetNumIndices(each),
                           opcode == LLVMInsertValue ? WIDE(1) : NULL);
    case LLVMICmp:
      return LLVMBuildICmp(ir.builder, LLVMGetICmpPredicate(each), WIDE(0), WIDE(1), "");
    case LLVMFCmp:
      return LLVMBuildFCmp(ir.builder, LLVMGetFCmpPredicate(each), WIDE(0), WIDE(1), "");
    case LLVMFNeg: return LLVMBuildFNeg(ir.builder, WIDE(0), "");
    case LLVMSelect:
      return twin_varies(to, first)
                 ? blended(WIDE(0), WIDE(1), WIDE(2))
                 : LLVMBuildSelect(ir.builder, twin_of(to, first), WIDE(1), WIDE(2), "");
    default: break;
  }
  if (LLVMIsABinaryOperator(each) && opcode != LLVMFRem)
    return LLVMBuildBinOp(ir.builder, opcode, WIDE(0), WIDE(1), "");
  if (LLVMIsACastInst(each))
    return LLVMBuildCast(ir.builder, opcode, WIDE(0), wide_type(LLVMTypeOf(each)), "");
  return lane_by_lane(to, each);
}

// No hook sees a load from a struct that came as an argument. If a wild index is to crash, it must
// do so in a thread that can be named.
static void keep_within_closure(const twin *to, value address) {
  const bool varies = twin_varies(to, address);
  value start = ir_to_bits(LLVMGetParam(to->function, 0)), bytes = ir_i64(to->closure_bytes);
  if (varies) start = in_all_lanes(start), bytes = in_all_lanes(bytes);
  value at = LLVMBuildPtrToInt(ir.builder, twin_of(to, address), LLVMTypeOf(start), "");
  give_up_unless(to, LLVMBuildICmp(ir.builder, LLVMIntULT, LLVMBuildSub(ir.builder, at, start, ""),
                                   bytes, ""));
}

// Which of two NaNs a double keeps may differ between the kernel and its twin.
static void leave_nans_to_threads(const twin *to, value instruction) {
  for (unsigned i = 0; (int)i < LLVMGetNumOperands(instruction); i++) {
    if (!shows_computed_double(instruction, i)) continue;
    value real = twin_of(to, LLVMGetOperand(instruction, i));
    give_up_unless(to, LLVMBuildFCmp(ir.builder, LLVMRealORD, real, real, ""));
  }
}

value widen(twin *to, value instruction) {
  if (is_left_out(instruction)) return NULL;
  leave_nans_to_threads(to, instruction);
  if (LLVMIsAAllocaInst(instruction)) return widen_local(to, instruction);
  if (local_used_by(instruction)) return widen_local_use(to, instruction);
  if (hook_of(instruction)) return widen_access(to, instruction);
  if (g_str_has_prefix(ir_callee_name(instruction), "umsim_") && !only_computes(instruction))
    return widen_hook(to, instruction);
  if (reads_thread_index(instruction))
    return load_wide(LLVMTypeOf(instruction),
                     ir_offset(LLVMGetParam(to->function, 1),
                               ir_i64(LANES * (uint64_t)coordinate_read_by(instruction))));
  if (LLVMIsALoadInst(instruction) && LLVMIsAArgument(ir_base(LLVMGetOperand(instruction, 0))))
    keep_within_closure(to, LLVMGetOperand(instruction, 0));
  if (twin_varies(to, instruction)) return widen_arithmetic(to, instruction);
  value copy = copy_without_line(instruction);
  for (unsigned i = 0; (int)i < LLVMGetNumOperands(copy); i++)
    LLVMSetOperand(copy, i, twin_of(to, LLVMGetOperand(copy, i)));
  return copy;
}

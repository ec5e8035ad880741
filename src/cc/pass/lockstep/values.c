// A value that varies becomes a vector of 32, and a struct becomes one of vectors. If it is a
// vector itself, such as a float4, the lanes' values follow each other as they would in an array.
// What an inactive lane has is undefined.
#include "cc/pass/lockstep/twin.h"

enum { MOST_ITEMS = 4, VECTOR_BYTES = 32 };

static unsigned items_in(type of) {
  return LLVMGetTypeKind(of) == LLVMVectorTypeKind ? LLVMGetVectorSize(of) : 1;
}

static bool is_struct(type of) {
  return LLVMGetTypeKind(of) == LLVMStructTypeKind;
}

bool can_be_wide(type of) {
  for (unsigned i = 0; is_struct(of) && i < LLVMCountStructElementTypes(of); i++)
    if (!can_be_wide(LLVMStructGetTypeAtIndex(of, i))) return false;
  return is_struct(of) || can_be_vector(of);
}

bool can_be_vector(type of) {
  switch (LLVMGetTypeKind(of)) {
    case LLVMFloatTypeKind:
    case LLVMDoubleTypeKind:
    case LLVMPointerTypeKind: return true;
    case LLVMIntegerTypeKind:
      return of == ir.i1 || (ir_room(of) <= 8 && LLVMGetIntTypeWidth(of) == 8 * ir_room(of));
    case LLVMVectorTypeKind:
      return items_in(of) <= MOST_ITEMS && ir_room(of) == ir_bytes(of) &&
             LLVMGetElementType(of) != ir.i1 && can_be_vector(LLVMGetElementType(of));
    default: return false;
  }
}

type wide_type(type of) {
  if (is_struct(of)) {
    const unsigned count = LLVMCountStructElementTypes(of);
    type *members = g_newa(type, count);
    for (unsigned i = 0; i < count; i++) members[i] = wide_type(LLVMStructGetTypeAtIndex(of, i));
    return LLVMStructTypeInContext(ir.context, members, count, false);
  }
  return LLVMVectorType(LLVMGetTypeKind(of) == LLVMVectorTypeKind ? LLVMGetElementType(of) : of,
                        LANES * items_in(of));
}

bool twin_varies(const twin *to, value kernels) {
  return g_hash_table_contains(to->varying, kernels);
}

value twin_of(const twin *to, value kernels) {
  if (!LLVMIsAInstruction(kernels) && !LLVMIsAArgument(kernels)) return kernels;
  value made = g_hash_table_lookup(to->made, kernels);
  g_assert(made);
  return made;
}

// Item i of the result is item `i / run % period` of the vector.
static value repeated(value vector, unsigned count, unsigned run, unsigned period) {
  value order[LANES * MOST_ITEMS];
  for (unsigned i = 0; i < count; i++) order[i] = ir_i32(i / run % period);
  return LLVMBuildShuffleVector(ir.builder, vector, vector, LLVMConstVector(order, count), "");
}

static value member_of(value whole, unsigned index) {
  return LLVMBuildExtractValue(ir.builder, whole, index, "");
}

value in_all_lanes(value one) {
  type of = LLVMTypeOf(one);
  if (is_struct(of)) {
    value all = LLVMGetUndef(wide_type(of));
    for (unsigned i = 0; i < LLVMCountStructElementTypes(of); i++)
      all = LLVMBuildInsertValue(ir.builder, all, in_all_lanes(member_of(one, i)), i, "");
    return all;
  }
  if (!ir_is_kind(one, LLVMVectorTypeKind))
    one =
        LLVMBuildInsertElement(ir.builder, LLVMGetUndef(LLVMVectorType(of, 1)), one, ir_i32(0), "");
  return repeated(one, LANES * items_in(of), 1, items_in(of));
}

value twin_wide(const twin *to, value kernels) {
  return twin_varies(to, kernels) ? twin_of(to, kernels) : in_all_lanes(twin_of(to, kernels));
}

// Masks -------------------------------------------------------------------------------------------

// Freezing keeps an inactive lane's undefined bit from spoiling the others.
value lanes_where(const twin *to, value condition) {
  if (!ir_is_kind(condition, LLVMVectorTypeKind))
    return LLVMBuildSelect(ir.builder, condition, to->lanes, ir_i32(0), "");
  value bits = LLVMBuildBitCast(ir.builder, LLVMBuildFreeze(ir.builder, condition, ""), ir.i32, "");
  return LLVMBuildAnd(ir.builder, bits, to->lanes, "");
}

// `lanes` are 32 bits, as a number or as a vector.
value blended(value lanes, value theirs, value others) {
  if (is_struct(LLVMTypeOf(theirs))) {
    for (unsigned i = 0; i < LLVMCountStructElementTypes(LLVMTypeOf(theirs)); i++)
      others = LLVMBuildInsertValue(
          ir.builder, others, blended(lanes, member_of(theirs, i), member_of(others, i)), i, "");
    return others;
  }
  const unsigned count = items_in(LLVMTypeOf(theirs));
  value bits = LLVMBuildBitCast(ir.builder, lanes, wide_type(ir.i1), "");
  if (count > LANES) bits = repeated(bits, count, count / LANES, LANES);
  return LLVMBuildSelect(ir.builder, bits, theirs, others, "");
}

void give_up_unless(const twin *to, value condition) {
  value fails = LLVMBuildNot(ir.builder, condition, "");
  ir_call(ir.none, "umsim_warp_require",
          LLVMTypeOf(fails) == ir.i1 ? LLVMBuildZExt(ir.builder, fails, ir.i32, "")
                                     : lanes_where(to, fails),
          NULL);
}

// Arrays ------------------------------------------------------------------------------------------

basic_block twin_new_block(const twin *to) {
  return LLVMAppendBasicBlockInContext(ir.context, to->function, "");
}

value twin_room(const twin *to, type of) {
  value room = ir_local(to->function, of);
  LLVMSetAlignment(room, VECTOR_BYTES);
  return room;
}

value twin_put_aside(const twin *to, value wide) {
  value room = twin_room(to, LLVMTypeOf(wide));
  LLVMSetAlignment(LLVMBuildStore(ir.builder, wide, room), VECTOR_BYTES);
  return room;
}

value load_wide(type element, value array) {
  value loaded = LLVMBuildLoad2(ir.builder, wide_type(element), array, "");
  LLVMSetAlignment(loaded, 1);
  return loaded;
}

// Lane by lane ------------------------------------------------------------------------------------

lane_loop lane_loop_begin(const twin *to) {
  lane_loop made = {LLVMGetInsertBlock(ir.builder), .body = twin_new_block(to)};
  LLVMBuildBr(ir.builder, made.body);
  LLVMPositionBuilderAtEnd(ir.builder, made.body);
  made.rest = LLVMBuildPhi(ir.builder, ir.i32, "");
  LLVMAddIncoming(made.rest, (value[]){to->lanes}, &made.before, 1);
  made.lane = ir_call(ir.i32, "llvm.cttz.i32", made.rest, LLVMConstAllOnes(ir.i1), NULL);
  return made;
}

value lane_loop_item(const lane_loop *in, type of, value array) {
  value lane = LLVMBuildZExt(ir.builder, in->lane, ir.i64, "");
  return LLVMBuildGEP2(ir.builder, of, array, &lane, 1, "");
}

// A vector of bits is packed in memory, so each gets a byte.
value lane_loop_take(const twin *to, const lane_loop *in, value kernels) {
  if (!twin_varies(to, kernels)) return twin_of(to, kernels);
  type of = LLVMTypeOf(kernels), kept = of == ir.i1 ? ir.i8 : of;
  LLVMPositionBuilderBefore(ir.builder, LLVMGetBasicBlockTerminator(in->before));
  value array = twin_put_aside(
      to, LLVMBuildZExtOrBitCast(ir.builder, twin_of(to, kernels), wide_type(kept), ""));
  LLVMPositionBuilderAtEnd(ir.builder, in->body);
  return LLVMBuildTruncOrBitCast(
      ir.builder, LLVMBuildLoad2(ir.builder, kept, lane_loop_item(in, kept, array), ""), of, "");
}

void lane_loop_give(const lane_loop *in, value array, value result) {
  LLVMBuildStore(ir.builder, result, lane_loop_item(in, LLVMTypeOf(result), array));
}

void lane_loop_end(const twin *to, const lane_loop *in) {
  basic_block body = in->body, after = twin_new_block(to);
  value rest =
      LLVMBuildAnd(ir.builder, in->rest, LLVMBuildSub(ir.builder, in->rest, ir_i32(1), ""), "");
  LLVMAddIncoming(in->rest, &rest, &body, 1);
  LLVMBuildCondBr(ir.builder, LLVMBuildIsNull(ir.builder, rest, ""), after, body);
  LLVMPositionBuilderAtEnd(ir.builder, after);
}

value copy_without_line(value instruction) {
  value copy = LLVMInstructionClone(instruction);
  LLVMInsertIntoBuilder(ir.builder, copy);
  LLVMInstructionSetDebugLoc(copy, NULL);
  return copy;
}

value lane_by_lane(const twin *to, value instruction) {
  const unsigned count = (unsigned)LLVMGetNumOperands(instruction);
  type of = LLVMTypeOf(instruction), kept = of == ir.i1 ? ir.i8 : of;
  value results = of == ir.none ? NULL : twin_room(to, wide_type(kept));
  value *operands = g_newa(value, count);
  const lane_loop each = lane_loop_begin(to);
  for (unsigned i = 0; i < count; i++)
    operands[i] = lane_loop_take(to, &each, LLVMGetOperand(instruction, i));
  value copy = copy_without_line(instruction);
  for (unsigned i = 0; i < count; i++) LLVMSetOperand(copy, i, operands[i]);
  if (results) lane_loop_give(&each, results, LLVMBuildZExtOrBitCast(ir.builder, copy, kept, ""));
  lane_loop_end(to, &each);
  return results ? LLVMBuildTruncOrBitCast(ir.builder, load_wide(kept, results), wide_type(of), "")
                 : NULL;
}

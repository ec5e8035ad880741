// A GPU interleaves the local arrays of a warp's lanes, and so does a twin:
//
//   sum[0] of lanes 0 to 31, sum[1] of lanes 0 to 31, ...
//
// So an index that is the same for all lanes picks a whole vector. The array's own address becomes
// 0, which leaves each pointer into it a plain offset.
#include "cc/pass/lockstep/twin.h"

enum { MOST_BYTES = 4096, MOST_FILLED = 64 };

// That of gpu_accesses.c, which has it only for the hook.
static bool holds_stored_value(value array) {
  FOR_EACH_USE(use, array) {
    if (ir_calls(LLVMGetUser(use), "umsim_store")) return true;
  }
  return false;
}

value local_used_by(value instruction) {
  value address = LLVMIsAMemIntrinsic(instruction) ? LLVMGetOperand(instruction, 0)
                                                   : ir_access_of(instruction).address;
  return address ? LLVMIsAAllocaInst(ir_base(address)) : NULL;
}

// Which arrays ------------------------------------------------------------------------------------

// With one known byte, or with a list of constants.
static bool fills(value call, value pointer) {
  if (!LLVMIsAMemIntrinsic(call) || LLVMGetOperand(call, 0) != pointer) return false;
  value from = LLVMGetOperand(call, 1);
  return LLVMIsAConstantInt(LLVMGetOperand(call, 2)) &&
         (LLVMIsAConstantInt(from) || (LLVMIsAGlobalVariable(from) && LLVMIsGlobalConstant(from)));
}

// local_bounds.c tests every index, by the difference of two addresses.
static bool is_for_bounds(value user) {
  FOR_EACH_USE(use, user) {
    if (ir_opcode(LLVMGetUser(use)) != LLVMSub) return false;
  }
  return LLVMIsAPtrToIntInst(user) != NULL;
}

typedef struct {
  uint64_t item_bytes;               // the least of its loads and stores; 0 until there is one
  uint64_t most_filled, all_filled;  // the largest of those sizes, and their bits together
  bool is_odd;
} local_uses;

static void follow_uses(value pointer, local_uses *found) {
  FOR_EACH_USE(use, pointer) {
    value user = LLVMGetUser(use);
    const ir_access access = ir_access_of(user);
    if (LLVMIsAGetElementPtrInst(user)) {
      follow_uses(user, found);
    } else if (access.address == pointer && access.stored != pointer) {
      type moved = LLVMTypeOf(access.stores ? access.stored : user);
      found->is_odd |= access.loads == access.stores || !can_be_vector(moved) || moved == ir.i1 ||
                       access.bytes > 8;
      found->item_bytes = found->item_bytes ? MIN(found->item_bytes, access.bytes) : access.bytes;
    } else if (fills(user, pointer)) {
      found->most_filled = MAX(found->most_filled, ir_number_in(user, 2));
      found->all_filled |= ir_number_in(user, 2);
    } else {
      found->is_odd |= !ir_calls(user, "llvm.lifetime.") && !is_for_bounds(user);
    }
  }
}

static local_uses uses_of(value array) {
  local_uses found = {0};
  follow_uses(array, &found);
  return found;
}

static uint64_t bytes_of(value array) {
  return ir_room(LLVMGetAllocatedType(array));
}

bool can_widen_local(value array) {
  if (holds_stored_value(array)) return true;
  const local_uses found = uses_of(array);
  if (found.is_odd || found.item_bytes == 0) return !found.is_odd;
  return bytes_of(array) <= MOST_BYTES && LLVMGetOperand(array, 0) == ir_i32(1) &&
         found.most_filled <= MOST_FILLED * found.item_bytes &&
         found.all_filled % found.item_bytes == 0;
}

// Their uses --------------------------------------------------------------------------------------

// One that is never read needs no room.
value widen_local(const twin *to, value array) {
  if (!holds_stored_value(array) && can_widen_local(array) && uses_of(array).item_bytes > 0)
    g_hash_table_insert(to->variables, array,
                        twin_room(to, LLVMArrayType(ir.i8, LANES * (unsigned)bytes_of(array))));
  return ir_null();
}

static void require_whole_items(const twin *to, value address, uint64_t item_bytes) {
  const bool varies = twin_varies(to, address);
  value offset =
      LLVMBuildPtrToInt(ir.builder, twin_of(to, address), varies ? wide_type(ir.i8) : ir.i8, "");
  value low = LLVMConstInt(ir.i8, item_bytes - 1, false);
  give_up_unless(
      to,
      LLVMBuildIsNull(ir.builder,
                      LLVMBuildAnd(ir.builder, offset, varies ? in_all_lanes(low) : low, ""), ""));
}

static value row_at(value room, value address) {
  return ir_offset(room, LLVMBuildMul(ir.builder, ir_to_bits(address), ir_i64(LANES), ""));
}

// Stores a vector, or else loads one. Lanes with different indices must take turns.
static value move_item(const twin *to, value room, value address, type item, value stored) {
  if (!twin_varies(to, address)) {
    value row = row_at(room, twin_of(to, address)), old = load_wide(item, row);
    if (stored)
      LLVMSetAlignment(LLVMBuildStore(ir.builder, blended(to->lanes, stored, old), row), 1);
    return old;
  }
  value values = stored ? twin_put_aside(to, stored) : twin_room(to, wide_type(item));
  const lane_loop each = lane_loop_begin(to);
  value there = lane_loop_item(&each, item, row_at(room, lane_loop_take(to, &each, address)));
  value here = lane_loop_item(&each, item, values);
  LLVMBuildStore(ir.builder, LLVMBuildLoad2(ir.builder, item, stored ? here : there, ""),
                 stored ? there : here);
  lane_loop_end(to, &each);
  return load_wide(item, values);
}

// A struct's members may differ in size. The larger ones take several items, the lowest first.
static value move_items(const twin *to, value instruction, value room, uint64_t item_bytes) {
  const ir_access access = ir_access_of(instruction);
  type moved = LLVMTypeOf(access.stores ? access.stored : instruction);
  value stored = access.stores ? twin_wide(to, access.stored) : NULL;
  if (access.bytes == item_bytes) return move_item(to, room, access.address, moved, stored);
  type item = LLVMIntTypeInContext(ir.context, 8 * (unsigned)item_bytes),
       whole = LLVMIntTypeInContext(ir.context, 8 * (unsigned)access.bytes);
  const bool is_pointer = moved == ir.pointer;
  if (stored)
    stored = LLVMBuildCast(ir.builder, is_pointer ? LLVMPtrToInt : LLVMBitCast, stored,
                           wide_type(whole), "");
  value loaded = LLVMConstNull(wide_type(whole));
  for (uint64_t at = 0; at < access.bytes; at += item_bytes) {
    value shift = in_all_lanes(LLVMConstInt(whole, 8 * at, false));
    value part = stored ? LLVMBuildTrunc(ir.builder, LLVMBuildLShr(ir.builder, stored, shift, ""),
                                         wide_type(item), "")
                        : NULL;
    part = move_item(to, ir_offset(room, ir_i64(at * LANES)), access.address, item, part);
    part =
        LLVMBuildShl(ir.builder, LLVMBuildZExt(ir.builder, part, wide_type(whole), ""), shift, "");
    loaded = LLVMBuildOr(ir.builder, loaded, part, "");
  }
  return LLVMBuildCast(ir.builder, is_pointer ? LLVMIntToPtr : LLVMBitCast, loaded,
                       wide_type(moved), "");
}

static void fill(const twin *to, value call, value room, uint64_t item_bytes) {
  type item = LLVMIntTypeInContext(ir.context, 8 * (unsigned)item_bytes);
  value from = LLVMGetOperand(call, 1);
  value bytes[] = {from, from, from, from, from, from, from, from};
  for (uint64_t at = 0; at < ir_number_in(call, 2); at += item_bytes) {
    value given = LLVMIsAConstantInt(from)
                      ? LLVMConstBitCast(LLVMConstVector(bytes, (unsigned)item_bytes), item)
                      : LLVMBuildLoad2(ir.builder, item, ir_offset(from, ir_i64(at)), "");
    move_item(to, ir_offset(room, ir_i64(at * LANES)), LLVMGetOperand(call, 0), item,
              in_all_lanes(given));
  }
}

value widen_local_use(const twin *to, value instruction) {
  value array = local_used_by(instruction), room = g_hash_table_lookup(to->variables, array);
  if (!room) return NULL;
  const ir_access access = ir_access_of(instruction);
  const uint64_t item_bytes = uses_of(array).item_bytes;
  require_whole_items(to, access.address ? access.address : LLVMGetOperand(instruction, 0),
                      item_bytes);
  if (access.address) return move_items(to, instruction, room, item_bytes);
  fill(to, instruction, room, item_bytes);
  return NULL;
}

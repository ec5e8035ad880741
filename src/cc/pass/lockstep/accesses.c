// One hook sees, and makes, the accesses of all the lanes (sim/gpu/lockstep/access.h). It takes
// their addresses as one base and 32 ints, which are half as much to compute and compare:
//
//   %p = getelementptr float, ptr %a, i64 (sext %i)        store <32 x i32> %i, ptr %indices
//   call @umsim_load(%site, %p, 4)                    ->   %values = call @umsim_warp_access(
//   %v = load float, ptr %p                                    %site, ..., %a, 4, %indices)
//                                                          %v = load <32 x float>, ptr %values
#include "cc/pass/lockstep/twin.h"
#include "sim/base/access.h"

enum { MOST_TERMS = 4 };
enum { ATOMIC_SITE, ATOMIC_ADDRESS, ATOMIC_BYTES, ATOMIC_SCOPE, ATOMIC_ROLE, ATOMIC_END_BITS = 2 };

// Addresses ---------------------------------------------------------------------------------------

typedef struct {
  value base, indices;  // an i64, and a vector of ints
  uint64_t scale;
} addresses;

// The varying indices of an address, each of which was an int or less before it was widened.
typedef struct {
  struct {
    value index;
    uint64_t stride;
  } items[MOST_TERMS];
  unsigned count;
} terms;

// Returns the address as it would be with those indices at 0, or NULL if it is not of that form.
static value take_terms(const twin *to, value address, terms *found) {
  if (!twin_varies(to, address)) return twin_of(to, address);
  if (!LLVMIsAGetElementPtrInst(address)) return NULL;
  value base = take_terms(to, LLVMGetOperand(address, 0), found);
  const unsigned count = (unsigned)LLVMGetNumOperands(address) - 1;
  value *indices = g_newa(value, count);
  type within = LLVMGetGEPSourceElementType(address);
  for (unsigned i = 0; base && i < count; i++) {
    value index = LLVMGetOperand(address, i + 1);
    if (i > 0) within = ir_part_of(within, index);
    indices[i] = twin_varies(to, index) ? ir_i64(0) : twin_of(to, index);
    if (!twin_varies(to, index)) continue;
    if (found->count == MOST_TERMS || !(LLVMIsASExtInst(index) || LLVMIsAZExtInst(index)) ||
        ir_room(within) == 0 || ir_room(within) > INT32_MAX / MOST_TERMS)
      return NULL;
    found->items[found->count].index = index;
    found->items[found->count++].stride = ir_room(within);
  }
  return base ? LLVMBuildGEP2(ir.builder, LLVMGetGEPSourceElementType(address), base, indices,
                              count, "")
              : NULL;
}

static value all_with(type of, uint64_t number) {
  return in_all_lanes(LLVMConstInt(of, number, false));
}

// The sum must not wrap round where the address would not, so each term gets a share of an int.
static value sum_of(const twin *to, const terms *all, uint64_t scale) {
  value sum = all_with(ir.i32, 0);
  for (unsigned i = 0; i < all->count; i++) {
    const bool is_signed = LLVMIsASExtInst(all->items[i].index);
    const uint64_t factor = all->items[i].stride / scale, limit = INT32_MAX / factor / all->count;
    value index = LLVMBuildIntCast2(ir.builder, twin_of(to, LLVMGetOperand(all->items[i].index, 0)),
                                    wide_type(ir.i32), is_signed, "");
    const uint64_t below = is_signed ? limit : 0;
    if (all->count > 1)
      give_up_unless(to, LLVMBuildICmp(ir.builder, LLVMIntULE,
                                       LLVMBuildAdd(ir.builder, index, all_with(ir.i32, below), ""),
                                       all_with(ir.i32, below + limit), ""));
    sum = LLVMBuildAdd(ir.builder, sum,
                       LLVMBuildMul(ir.builder, index, all_with(ir.i32, factor), ""), "");
  }
  return sum;
}

// Any addresses are told by how far they lie from the first active lane's.
static addresses from_first_lane(const twin *to, value address, uint64_t unit) {
  value all = LLVMBuildPtrToInt(ir.builder, twin_wide(to, address), wide_type(ir.i64), "");
  value lane = ir_call(ir.i32, "llvm.cttz.i32", to->lanes, LLVMConstAllOnes(ir.i1), NULL);
  value first =
      LLVMBuildLoad2(ir.builder, ir.i64,
                     LLVMBuildGEP2(ir.builder, ir.i64, twin_put_aside(to, all), &lane, 1, ""), "");
  value apart = LLVMBuildSub(ir.builder, all, in_all_lanes(first), "");
  value shift = all_with(ir.i64, (uint64_t)__builtin_ctzll(unit));
  value indices = LLVMBuildTrunc(ir.builder, LLVMBuildLShr(ir.builder, apart, shift, ""),
                                 wide_type(ir.i32), "");
  value again = LLVMBuildShl(ir.builder, LLVMBuildSExt(ir.builder, indices, wide_type(ir.i64), ""),
                             shift, "");
  give_up_unless(to, LLVMBuildICmp(ir.builder, LLVMIntEQ, again, apart, ""));
  return (addresses){first, indices, unit};
}

// They all lie multiples of `unit` apart.
static addresses addresses_of(const twin *to, value address, uint64_t unit) {
  terms found = {0};
  value base = take_terms(to, address, &found);
  uint64_t scale = found.count > 0 ? UINT64_MAX : unit;
  for (unsigned i = 0; i < found.count; i++) scale = MIN(scale, found.items[i].stride);
  for (unsigned i = 0; i < found.count; i++)
    if (found.items[i].stride % scale != 0) scale = unit;
  for (unsigned i = 0; i < found.count; i++)
    if (found.items[i].stride % unit != 0) base = NULL;
  if (!base) return from_first_lane(to, address, unit);
  addresses made = {ir_to_bits(base), sum_of(to, &found, scale), scale};
  if (found.count == 1 && LLVMIsAZExtInst(found.items[0].index)) {  // it is counted from its middle
    made.indices = LLVMBuildXor(ir.builder, made.indices, all_with(ir.i32, 1U << 31), "");
    made.base = LLVMBuildAdd(ir.builder, made.base, ir_i64(scale << 31), "");
  }
  return made;
}

// Loads and stores --------------------------------------------------------------------------------

value hook_of(value access) {
  value before = LLVMGetPreviousInstruction(access);
  return before && (ir_calls(before, "umsim_load") || ir_calls(before, "umsim_store")) ? before
                                                                                       : NULL;
}

static value call_hook(const twin *to, value site, access_kind kind, uint64_t bytes, addresses at,
                       value extra) {
  return ir_call(ir.pointer, "umsim_warp_access", site, ir_i32(kind), ir_i64(bytes), to->lanes,
                 at.base, ir_i64(at.scale), at.scale ? twin_put_aside(to, at.indices) : ir_null(),
                 extra, NULL);
}

value widen_access(twin *to, value access) {
  value hook = hook_of(access), site = LLVMGetOperand(hook, HOOK_SITE),
        address = LLVMGetOperand(hook, HOOK_ADDRESS);
  const uint64_t bytes = ir_number_in(hook, HOOK_BYTES),
                 unit = MAX(bytes, ir_number_in(hook, HOOK_ALIGNMENT));
  const addresses at = addresses_of(to, address, unit);
  if (unit > bytes)
    give_up_unless(
        to,
        LLVMBuildIsNull(ir.builder, LLVMBuildAnd(ir.builder, at.base, ir_i64(unit - 1), ""), ""));
  if (LLVMIsAStoreInst(access)) {
    value values = twin_put_aside(to, twin_wide(to, LLVMGetOperand(access, 0)));
    call_hook(to, site, ACCESS_WRITE, bytes, at, ir_to_bits(values));
    return NULL;
  }
  value bit = ir_i64(is_shared(address) ? 0 : (uint64_t)1 << to->global_loads++ % 64);
  if (twin_varies(to, address))
    return load_wide(LLVMTypeOf(access), call_hook(to, site, ACCESS_READ, bytes, at, bit));
  call_hook(to, site, ACCESS_READ, bytes, (addresses){at.base, NULL, 0}, bit);
  value copy = copy_without_line(access);
  LLVMSetOperand(copy, 0, twin_of(to, address));
  return copy;
}

// Atomics -----------------------------------------------------------------------------------------

// NULL unless all that lies between the two only computes.
static value end_of(value begin) {
  value each = LLVMGetNextInstruction(begin);
  while (!LLVMIsATerminatorInst(each) && !ir_access_of(each).address &&
         (!ir_is_call(each) || (ir_calls(each, "llvm.") && !LLVMIsAMemIntrinsic(each))))
    each = LLVMGetNextInstruction(each);
  return ir_calls(each, "umsim_atomic_end") ? each : NULL;
}

bool can_widen_atomic(value begin) {
  for (unsigned i = ATOMIC_BYTES; i <= ATOMIC_ROLE; i++)
    if (!LLVMIsAConstantInt(LLVMGetOperand(begin, i))) return false;
  return end_of(begin) && LLVMIsAConstant(LLVMGetOperand(begin, ATOMIC_SITE)) &&
         ir_number_in(begin, ATOMIC_BYTES) >= 4 &&
         ir_number_in(begin, ATOMIC_SCOPE) != UMSIM_SCOPE_SYSTEM;
}

static value without_casts(value number) {
  while (LLVMIsACastInst(number)) number = LLVMGetOperand(number, 0);
  return number;
}

// Sums of integers of one size can be made in any order, and so can one site's minima and the like.
static value family_of(value begin) {
  value updated = without_casts(LLVMGetOperand(end_of(begin), ATOMIC_END_BITS));
  if (uses_of_result(begin) & UMSIM_SITE_USED) return ir_i64(0);
  if (ir_number_in(begin, ATOMIC_ROLE) == UMSIM_NARROWS)
    return ir_to_bits(LLVMGetOperand(begin, ATOMIC_SITE));
  const bool sums = ir_opcode(updated) == LLVMAdd || ir_opcode(updated) == LLVMSub;
  return sums && without_casts(LLVMGetOperand(updated, 0)) == begin
             ? LLVMGetOperand(begin, ATOMIC_BYTES)
             : ir_i64(0);
}

// What lies between the two halves has not been made yet, and is copied into the loop.
static value for_lane(const twin *to, const lane_loop *in, value kernels, value begin, value old) {
  if (kernels == begin) return old;
  if (!LLVMIsAInstruction(kernels) || g_hash_table_contains(to->made, kernels))
    return lane_loop_take(to, in, kernels);
  const unsigned count = (unsigned)LLVMGetNumOperands(kernels);
  value *operands = g_newa(value, count);
  for (unsigned i = 0; i < count; i++)
    operands[i] = for_lane(to, in, LLVMGetOperand(kernels, i), begin, old);
  value copy = copy_without_line(kernels);
  for (unsigned i = 0; i < count; i++) LLVMSetOperand(copy, i, operands[i]);
  return copy;
}

value widen_atomic(const twin *to, value begin) {
  const uint64_t bytes = ir_number_in(begin, ATOMIC_BYTES);
  const addresses at = addresses_of(to, LLVMGetOperand(begin, ATOMIC_ADDRESS), bytes);
  value olds = twin_room(to, wide_type(ir.i64));
  const access_kind kind =
      ir_number_in(begin, ATOMIC_ROLE) == UMSIM_EXCHANGES ? ACCESS_SIGNAL : ACCESS_UPDATE;
  call_hook(to, LLVMGetOperand(begin, ATOMIC_SITE), kind, bytes, at, family_of(begin));
  type bits = LLVMIntTypeInContext(ir.context, 8 * (unsigned)bytes);
  const lane_loop each = lane_loop_begin(to);
  value place = lane_loop_take(to, &each, LLVMGetOperand(begin, ATOMIC_ADDRESS));
  value old = ir_to_bits(LLVMBuildLoad2(ir.builder, bits, place, ""));
  value updated = for_lane(to, &each, LLVMGetOperand(end_of(begin), ATOMIC_END_BITS), begin, old);
  LLVMBuildStore(ir.builder, LLVMBuildTruncOrBitCast(ir.builder, updated, bits, ""), place);
  lane_loop_give(&each, olds, old);
  lane_loop_end(to, &each);
  return load_wide(ir.i64, olds);
}

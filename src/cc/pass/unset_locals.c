// Finds a thread's local variable that is used before it is set. The variable gets a mirror of its
// shape, whose bytes say which of its own have been stored:
//
//   %sum = alloca float                %sum.set = alloca float, all zeros at the declaration
//   store float %x, ptr %sum      ->   ... and store i32 -1, ptr %sum.set
//   %v = load float, ptr %sum          ... and require that (load i32, ptr %sum.set) is not 0
//
// Once the variables are in registers, nearly all of those tests are constant, and vanish. Whoever
// is given a variable's address is taken to set all of it. Only passing a value on is no use of it:
// `if (lane == 0) v = x; v = __shfl_sync(mask, v, 0);` is right.
#include "cc/pass/steps.h"

#include <string.h>

enum { LARGEST_BYTES = 32 << 10 };  // a mirror takes room on the thread's stack

typedef struct {
  value mirror;
  const char *name;
  uint64_t bytes;
} local;

// Only the stand-in headers' functions have no debugging information.
static bool computes_with_arguments(value call) {
  value callee = ir_callee(call);
  if (!callee) return false;
  if (LLVMIsDeclaration(callee)) return !g_str_has_suffix(ir_name(callee), ".gpu");
  return !LLVMGetSubprogram(callee) && !strstr(ir_name(callee), "shfl");
}

// clang names the load with which it sets a bit field's word, and those that pass a struct.
static bool is_used(value load) {
  if (ir_is_kind(load, LLVMStructTypeKind) || ir_is_kind(load, LLVMArrayTypeKind) ||
      g_str_has_prefix(ir_name(load), "bf.load"))
    return false;
  FOR_EACH_USE(use, load) {
    value user = LLVMGetUser(use);
    const bool copies = LLVMIsAStoreInst(user) && LLVMGetOperand(user, 0) == load &&
                        is_private(LLVMGetOperand(user, 1));
    if (ir_is_call(user) ? computes_with_arguments(user) : !copies) return true;
  }
  return false;
}

// 1 if some load needs a test, 0 if none does, and -1 if the address mixes with others.
static int survey(value address) {
  int found = 0;
  FOR_EACH_USE(use, address) {
    value user = LLVMGetUser(use);
    const int here = LLVMIsAPHINode(user)             ? -1
                     : LLVMIsAGetElementPtrInst(user) ? survey(user)
                                                      : LLVMIsALoadInst(user) && is_used(user);
    if (here < 0) return here;
    found |= here;
  }
  return found;
}

static bool starts_life(value instruction) {
  return ir_calls(instruction, "llvm.lifetime.start.");
}

// The usual declaration, with a first value, needs no mirror. clang lists uses from last to first.
static bool is_set_at_once(value variable, uint64_t bytes) {
  value first = NULL;
  FOR_EACH_USE(use, variable) {
    if (!ir_calls(LLVMGetUser(use), "llvm.lifetime.")) first = LLVMGetUser(use);
  }
  const ir_access access = ir_access_of(first);
  if (!access.stores || access.address != variable || access.bytes != bytes) return false;
  for (value each = first; (each = LLVMGetPreviousInstruction(each));) {
    if (starts_life(each) && LLVMGetOperand(each, LLVMGetNumArgOperands(each) - 1) == variable)
      return true;
    if (ir_access_of(each).address == variable) return false;
  }
  return LLVMGetInstructionParent(first) == LLVMGetInstructionParent(variable);
}

static void fill(value mirror_address, bool is_set, value bytes) {
  LLVMBuildMemSet(ir.builder, mirror_address, LLVMConstInt(ir.i8, is_set ? UINT8_MAX : 0, false),
                  bytes, 1);
}

static value same_element(value element, value mirror_address) {
  g_autoptr(GPtrArray) indices = g_ptr_array_new();
  for (int i = 1; i < LLVMGetNumOperands(element); i++)
    g_ptr_array_add(indices, LLVMGetOperand(element, (unsigned)i));
  return LLVMBuildGEP2(ir.builder, LLVMGetGEPSourceElementType(element), mirror_address,
                       (value *)indices->pdata, indices->len, "");
}

static void require_set(const local *variable, value mirror_address, uint64_t bytes) {
  value marks = LLVMBuildLoad2(ir.builder, LLVMIntTypeInContext(ir.context, 8 * (unsigned)bytes),
                               mirror_address, "");
  LLVMSetAlignment(marks, 1);
  build_requirement(for_free(LLVMBuildIsNotNull(ir.builder, for_free(marks), "")), UMSIM_IS_SET,
                    variable->name, ir_i64(0), 0);
}

// The mirror's access comes second, so that an index has been checked by then.
static void follow(const local *variable, value address, value mirror_address) {
  FOR_EACH_USE(use, address) {
    value user = LLVMGetUser(use);
    const ir_access access = ir_access_of(user);
    ir_after(user);
    if (LLVMIsAGetElementPtrInst(user)) {
      follow(variable, user, same_element(user, mirror_address));
    } else if (LLVMIsALoadInst(user)) {
      if (is_used(user)) require_set(variable, mirror_address, access.bytes);
    } else if (access.address == address) {
      fill(mirror_address, true, ir_i64(access.bytes));
    } else if (LLVMIsAMemIntrinsic(user)) {
      if (LLVMGetOperand(user, 0) == address) fill(mirror_address, true, LLVMGetOperand(user, 2));
    } else if (!ir_calls(user, "llvm.lifetime.end.")) {
      fill(variable->mirror, !starts_life(user), ir_i64(variable->bytes));
    }
  }
}

void check_unset_locals(value function) {
  if (!debug_is_students(function)) return;
  g_autoptr(GHashTable) declared = debug_variables(function);
  FOR_EACH_IN_BLOCK(each, LLVMGetEntryBasicBlock(function)) {
    debug_node found = LLVMIsAAllocaInst(each) ? g_hash_table_lookup(declared, each) : NULL;
    if (!found) continue;
    local variable = {NULL, debug_name(found), ir_room(LLVMGetAllocatedType(each))};
    ir_set_note(each, "umsim.name", variable.name);
    if (variable.bytes > LARGEST_BYTES || survey(each) <= 0 || is_set_at_once(each, variable.bytes))
      continue;
    variable.mirror = for_free(ir_local(function, LLVMGetAllocatedType(each)));
    follow(&variable, each, variable.mirror);
    ir_at_start(LLVMGetEntryBasicBlock(function));
    fill(variable.mirror, false, ir_i64(variable.bytes));
  }
}

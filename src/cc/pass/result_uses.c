// Follows the value of a load or an atomic through the function, for what the search for races
// wants to know of it:
//
//   %v = load i32, ptr %level           UMSIM_SITE_COMPARED: it is a look at a flag
//   %seen = icmp eq i32 %v, -1
//
//   %v = load volatile i32, ptr %flag   UMSIM_SITE_WAITS: it decides whether its loop goes on
//   br (icmp ne %v, 0), %done, %loop
//
//   %old = call @umsim_atomic_begin     UMSIM_SITE_USED: it goes somewhere besides the new value
//
// The way leads through the thread's own variables too, where -G leaves them in memory.
#include "cc/pass/loops.h"
#include "cc/pass/steps.h"
#include "cli/common/pattern.h"

enum { MOST_FOLLOWED = 64 };

typedef struct {
  value access;
  GHashTable *met;
  bool is_compared, is_used;
  GPtrArray *branches;
} trail;

static void follow(trail *found, value from, bool is_unchanged);

static void follow_variable(trail *found, value variable, bool is_unchanged) {
  if (!LLVMIsAAllocaInst(variable)) {
    found->is_used = true;
    return;
  }
  if (!g_hash_table_add(found->met, variable)) return;
  FOR_EACH_USE(use, variable) {
    value user = LLVMGetUser(use);
    if (LLVMIsALoadInst(user))
      follow(found, user, is_unchanged);
    else if (LLVMIsAMemCpyInst(user))
      follow_variable(found, LLVMGetOperand(user, 0), is_unchanged);
    else if (!LLVMIsAStoreInst(user) && !ir_calls(user, "llvm.lifetime."))
      found->is_used = true;
  }
}

static bool only_computes(value call) {
  return matches("^(umsim_ptx$|llvm\\.[su](min|max)\\.)", ir_callee_name(call));
}

// A cast or a mask leaves a value what it was, for a comparison.
static void follow(trail *found, value from, bool is_unchanged) {
  found->is_used |= g_hash_table_size(found->met) > MOST_FOLLOWED;
  if (g_hash_table_size(found->met) > MOST_FOLLOWED || !g_hash_table_add(found->met, from)) return;
  FOR_EACH_USE(use, from) {
    value user = LLVMGetUser(use);
    const bool compares = LLVMIsACmpInst(user) || LLVMIsATerminatorInst(user) ||
                          (LLVMIsASelectInst(user) && LLVMGetOperand(user, 0) == from);
    found->is_compared |= is_unchanged && compares && !LLVMIsAReturnInst(user);
    if (LLVMIsABranchInst(user)) g_ptr_array_add(found->branches, user);
    if (LLVMIsAStoreInst(user))
      follow_variable(found, LLVMGetOperand(user, 1), is_unchanged);
    else if (ir_calls(user, "umsim_atomic_end"))
      continue;
    else if (LLVMIsATerminatorInst(user) || LLVMIsAGetElementPtrInst(user) ||
             (ir_is_call(user) && !only_computes(user)))
      found->is_used = true;
    else
      follow(found, user,
             is_unchanged &&
                 (LLVMIsACastInst(user) || LLVMIsAPHINode(user) || ir_opcode(user) == LLVMAnd));
  }
}

static bool leaves_its_loop(const trail *found) {
  g_autoptr(flow) graph = flow_of(ir_function_of(found->access));
  const flow_block *home = flow_at(graph, found->access);
  for (guint i = 0; home && home->loop && i < found->branches->len; i++) {
    value branch = found->branches->pdata[i];
    if (!flow_is_within(flow_at(graph, branch), home->loop)) continue;
    for (unsigned way = 0; way < LLVMGetNumSuccessors(branch); way++) {
      value next = LLVMGetBasicBlockTerminator(LLVMGetSuccessor(branch, way));
      if (!flow_is_within(flow_at(graph, next), home->loop)) return true;
    }
  }
  return false;
}

uint64_t uses_of_result(value access) {
  g_autoptr(GHashTable) met = g_hash_table_new(NULL, NULL);
  g_autoptr(GPtrArray) branches = g_ptr_array_new();
  trail found = {access, met, .branches = branches};
  follow(&found, access, true);
  if (!LLVMIsALoadInst(access)) return found.is_used ? UMSIM_SITE_USED : 0;
  const bool waits = LLVMGetOrdering(access) != LLVMAtomicOrderingNotAtomic ||
                     (LLVMGetVolatile(access) && branches->len > 0 && leaves_its_loop(&found));
  return (found.is_compared ? UMSIM_SITE_COMPARED : 0U) | (waits ? UMSIM_SITE_WAITS : 0U);
}

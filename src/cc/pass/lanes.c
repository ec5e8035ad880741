// Lanes differ in threadIdx.x, in their local arrays and in what they learn from each other. That
// spreads to all that is computed or loaded by such a value, or chosen by a branch on one:
//
//   %t = load i32, ptr @threadIdx          varies
//   %v = load i32, ptr (%values + %t)      varies
//   %n = load i32, ptr %count              does not
#include "cc/pass/lanes.h"

#include "cc/pass/steps.h"

static const char MERGED[] = "umsim.merged";

static bool is_source(value instruction) {
  if (LLVMIsALoadInst(instruction)) {
    value address = LLVMGetOperand(instruction, 0), base = ir_base(address);
    int64_t offset = 0;
    return g_str_equal(ir_name(base), "threadIdx") &&
           (address == base || !ir_constant_offset(address, &offset) || offset == 0);
  }
  return LLVMIsAAllocaInst(instruction) || LLVMIsAAtomicRMWInst(instruction) ||
         ir_calls(instruction, "umsim_atomic_begin") || ir_calls(instruction, "umsim_exchange");
}

typedef enum { USUALLY_IN_FUNCTION, USUALLY_IN_KERNEL, EVER } question;

// A twin gives a local array the same address in all lanes, and a barrier has one result.
static bool is_ever_source(value instruction) {
  const ir_access access = ir_access_of(instruction);
  value base = access.address ? ir_base(access.address) : NULL;
  return access.stores || LLVMIsAAllocaInst(base) ||
         (base && g_str_equal(ir_name(base), "threadIdx")) ||
         ir_calls(instruction, "umsim_atomic_begin") || ir_calls(instruction, "umsim_exchange") ||
         ir_calls(instruction, "umsim_source_lane");
}

// Whether lanes may come to a block by different ways, or from different turns of a loop.
static bool lanes_may_part_before(const flow *graph, GHashTable *varying, const flow_block *join) {
  const flow_block *loop = flow_loop_left_for(join), *top = loop ? loop : join->dominator;
  for (guint i = top->order; i < graph->blocks->len; i++) {
    const flow_block *block = graph->blocks->pdata[i];
    if ((i < join->order || (loop && flow_is_within(block, loop))) &&
        g_hash_table_contains(varying, LLVMGetBasicBlockTerminator(block->block)))
      return true;
  }
  return false;
}

static bool varies(const flow *graph, GHashTable *varying, value instruction, question asked) {
  const flow_block *in = flow_at(graph, instruction);
  if (asked == EVER && ir_calls(instruction, "umsim_barrier")) return false;
  for (int i = 0; i < LLVMGetNumOperands(instruction); i++) {
    value operand = LLVMGetOperand(instruction, (unsigned)i);
    if (g_hash_table_contains(varying, operand) ||
        (asked == USUALLY_IN_FUNCTION && LLVMIsAArgument(operand)))
      return true;
  }
  if (LLVMIsAPHINode(instruction) && !flow_is_header(in))
    return asked == EVER
               ? lanes_may_part_before(graph, varying, in)
               : g_hash_table_contains(varying, LLVMGetBasicBlockTerminator(in->dominator->block));
  return asked == EVER ? is_ever_source(instruction) : is_source(instruction);
}

// A loop carries values backwards, so this goes on until it finds no more.
static GHashTable *all_that_vary(const flow *graph, question asked) {
  GHashTable *varying = g_hash_table_new(NULL, NULL);
  for (bool grew = true; grew;) {
    grew = false;
    for (guint i = 0; i < graph->blocks->len; i++) {
      FOR_EACH_IN_BLOCK(each, ((flow_block *)graph->blocks->pdata[i])->block) {
        if (varies(graph, varying, each, asked)) grew |= g_hash_table_add(varying, each);
      }
    }
  }
  return varying;
}

GHashTable *lanes_varying_values(const flow *graph, bool is_kernel) {
  return all_that_vary(graph, is_kernel ? USUALLY_IN_KERNEL : USUALLY_IN_FUNCTION);
}

GHashTable *lanes_unequal_values(const flow *graph) {
  return all_that_vary(graph, EVER);
}

// It does if they count or narrow an integer, at an address that it can tell is the same.
static bool is_merged(value call, GHashTable *varying) {
  if (!ir_calls(call, "umsim_atomic_begin")) return false;
  value role = LLVMGetOperand(call, 4);
  return !g_hash_table_contains(varying, LLVMGetOperand(call, 1)) && LLVMIsAConstantInt(role) &&
         (LLVMConstIntGetZExtValue(role) == UMSIM_COUNTS ||
          LLVMConstIntGetZExtValue(role) == UMSIM_NARROWS);
}

void lanes_note_merged_atomics(const flow *graph, GHashTable *varying) {
  for (guint i = 0; i < graph->blocks->len; i++)
    FOR_EACH_IN_BLOCK(each, ((flow_block *)graph->blocks->pdata[i])->block) {
      if (is_merged(each, varying) && ir_is_call(LLVMGetOperand(each, 0)))
        ir_set_note(LLVMGetOperand(each, 0), MERGED, "");
    }
}

bool lanes_are_merged(value site) {
  return ir_note(site, MERGED) != NULL;
}

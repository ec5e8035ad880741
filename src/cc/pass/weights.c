// Weighs each basic block, and has every thread count its runs through those that weigh anything.
// The clock multiplies the two:
//
//   loop:  %p = fma(%a, %b, %sum)     ->     weights[2] = {plain 1, chained 1}
//                                            loop:  call @umsim_count(@runs + 2 rows)
//
// A block weighs what costs.c says of its instructions, less what nvcc would spare a GPU:
//
//   - what does not change within a loop is computed before it;
//   - the sums and products of an address go into the access itself;
//   - a loop whose turns can be counted is unrolled, which leaves little of its test and step.
#include "cc/pass/costs.h"
#include "cc/pass/lanes.h"
#include "cc/pass/steps.h"

enum { LONG_OPERATION = 8, MOST_UNROLLED = 32 };

typedef struct {
  flow *graph;
  umsim_weight *weights;  // by the blocks' order
  GHashTable *homes;      // from an instruction to the block where a GPU would have it
  GHashTable *spared;
  GHashTable *constants;  // in each copy of a loop that is unrolled in full
  GHashTable *varying;    // between the lanes of a warp
} scales;

static const flow_block *home_of(const scales *on, value any) {
  const flow_block *home = g_hash_table_lookup(on->homes, any);
  return home ? home : flow_at(on->graph, any);
}

static bool changes_within(const scales *on, value any, const flow_block *loop) {
  return flow_is_within(home_of(on, any), loop);
}

// Loops -------------------------------------------------------------------------------------------

static value incoming(const scales *on, value phi, const flow_block *header, bool from_within) {
  for (unsigned i = 0; i < LLVMCountIncoming(phi); i++) {
    value branch = LLVMGetBasicBlockTerminator(LLVMGetIncomingBlock(phi, i));
    if (flow_is_within(flow_at(on->graph, branch), header) == from_within)
      return LLVMGetIncomingValue(phi, i);
  }
  return NULL;
}

static value without_casts(value number) {
  while (LLVMIsASExtInst(number) || LLVMIsAZExtInst(number) || LLVMIsATruncInst(number))
    number = LLVMGetOperand(number, 0);
  return number;
}

// The sum that takes `i` to its next value, if that is i plus something that the loop leaves alone.
static value step_of(const scales *on, value counter, const flow_block *header) {
  if (!LLVMIsAPHINode(counter) || flow_at(on->graph, counter) != header) return NULL;
  value step = without_casts(incoming(on, counter, header, true));
  const LLVMOpcode opcode = ir_opcode(step);
  if ((opcode != LLVMAdd && opcode != LLVMSub && opcode != LLVMGetElementPtr) ||
      without_casts(LLVMGetOperand(step, 0)) != counter)
    return NULL;
  return changes_within(on, LLVMGetOperand(step, 1), header) ? NULL : step;
}

static bool has_few_turns(const scales *on, value counter, value limit, const flow_block *header) {
  value first = incoming(on, counter, header, false);
  return LLVMIsAConstantInt(first) && LLVMIsAConstantInt(limit) &&
         ABS(LLVMConstIntGetSExtValue(limit) - LLVMConstIntGetSExtValue(first)) <= MOST_UNROLLED;
}

static bool ends_only_at_header(const scales *on, const flow_block *header) {
  for (guint i = header->order + 1; i < on->graph->blocks->len; i++) {
    const flow_block *to = on->graph->blocks->pdata[i];
    if (flow_is_within(to, header)) continue;
    for (guint k = 0; k < to->predecessors->len; k++)
      if (to->predecessors->pdata[k] != header &&
          flow_is_within(to->predecessors->pdata[k], header))
        return false;
  }
  return true;
}

// Whether the loop itself, and not one within it, stores to global memory or loads from there.
static bool uses_global_memory(const scales *on, const flow_block *header, bool stores) {
  for (guint i = header->order; i < on->graph->blocks->len; i++) {
    const flow_block *block = on->graph->blocks->pdata[i];
    if (block->loop != header) continue;
    FOR_EACH_IN_BLOCK(each, block->block) {
      const ir_access access = ir_access_of(each);
      if (access.address && access.stores == stores && !is_private(access.address) &&
          !is_on_chip(access.address) && changes_within(on, access.address, header))
        return true;
    }
  }
  return false;
}

// As the `waits` patterns of src/calibrate show, nvcc overlaps the loads of many turns if a signed
// counter takes a constant step; of four if only one of those holds; and else of none.
static uint64_t share_left_rolled(value step) {
  const int obstacles = !ir_is_signed(step) + !LLVMIsAConstant(LLVMGetOperand(step, 1));
  return obstacles == 2 ? UMSIM_UNROLLED : (uint64_t)obstacles;
}

static void weigh_loop(scales *on, const flow_block *header) {
  value branch = LLVMGetBasicBlockTerminator(header->block);
  value test =
      LLVMIsABranchInst(branch) && LLVMIsConditional(branch) ? LLVMGetCondition(branch) : NULL;
  value counter = LLVMIsAICmpInst(test) ? without_casts(LLVMGetOperand(test, 0)) : NULL;
  value step = counter ? step_of(on, counter, header) : NULL;
  const bool is_counted = step && !changes_within(on, LLVMGetOperand(test, 1), header);
  const bool overlaps =
      is_counted && ends_only_at_header(on, header) && !uses_global_memory(on, header, true);
  if (uses_global_memory(on, header, false))
    on->weights[header->order].rolled = overlaps ? share_left_rolled(step) : UMSIM_UNROLLED;
  if (!is_counted) return;
  g_hash_table_add(on->spared, test);
  g_hash_table_add(on->spared, step);
  if (has_few_turns(on, counter, LLVMGetOperand(test, 1), header))
    g_hash_table_add(on->constants, counter);
}

// Instructions ------------------------------------------------------------------------------------

static bool can_move(value instruction) {
  if (LLVMIsALoadInst(instruction)) {
    value address = LLVMGetOperand(instruction, 0);
    return is_private(address) && !LLVMIsAAllocaInst(ir_base(address));
  }
  if (ir_is_call(instruction))
    return ir_callee(instruction) && LLVMIsDeclaration(ir_callee(instruction)) &&
           (!g_str_has_prefix(ir_callee_name(instruction), "umsim_") ||
            ir_calls(instruction, "umsim_ptx"));
  return !LLVMIsAPHINode(instruction) && !LLVMIsAAtomicRMWInst(instruction);
}

static void find_home(scales *on, value instruction, const flow_block *home) {
  for (bool moves = can_move(instruction); moves && home->loop;) {
    for (int i = 0; i < LLVMGetNumOperands(instruction); i++)
      moves &= !changes_within(on, LLVMGetOperand(instruction, (unsigned)i), home->loop);
    if (moves) home = home->loop->dominator;
  }
  if (!LLVMIsAPHINode(instruction)) g_hash_table_insert(on->homes, instruction, (void *)home);
}

static bool is_constant(const scales *on, value instruction) {
  bool is = !LLVMIsALoadInst(instruction) && can_move(instruction);
  for (int i = 0; is && i < LLVMGetNumOperands(instruction); i++) {
    value operand = LLVMGetOperand(instruction, (unsigned)i);
    is = LLVMIsAConstant(operand) || LLVMValueIsBasicBlock(operand) ||
         g_hash_table_contains(on->constants, operand);
  }
  return is;
}

// Its users come later, and so have been judged.
static bool only_makes_addresses(const scales *on, value instruction) {
  const LLVMOpcode opcode = LLVMGetInstructionOpcode(instruction);
  if (opcode != LLVMAdd && opcode != LLVMSub && opcode != LLVMMul && opcode != LLVMShl &&
      without_casts(instruction) == instruction)
    return false;
  FOR_EACH_USE(use, instruction) {
    value user = LLVMGetUser(use);
    if (!LLVMIsAGetElementPtrInst(user) && !g_hash_table_contains(on->spared, user)) return false;
  }
  return true;
}

static cost cost_here(const scales *on, value instruction) {
  value decisive = LLVMIsABranchInst(instruction) ? LLVMGetOperand(instruction, 0) : instruction;
  if (is_free(instruction) || g_hash_table_contains(on->spared, decisive) ||
      g_hash_table_contains(on->constants, instruction))
    return (cost){0};
  value user = ir_sole_user(instruction);
  const bool fuses =
      LLVMGetInstructionOpcode(instruction) == LLVMMul && user && ir_opcode(user) == LLVMAdd;
  return fuses ? (cost){0} : cost_of(instruction);
}

// The longest chain of short instructions from the loop's start to a value; -1 if there is none.
static int chain_to(const scales *on, value any, const flow_block *header, GHashTable *known) {
  const flow_block *home = home_of(on, any);
  if (!home || home->loop != header) return -1;
  if (LLVMIsAPHINode(any) && home == header) return step_of(on, any, header) ? -1 : 0;
  if (g_hash_table_contains(known, any)) return GPOINTER_TO_INT(g_hash_table_lookup(known, any));
  g_hash_table_insert(known, any, GINT_TO_POINTER(-1));
  int longest = -1;
  for (int i = 0; i < LLVMGetNumOperands(any); i++) {
    const int chain = chain_to(on, LLVMGetOperand(any, (unsigned)i), header, known);
    longest = MAX(longest, chain);
  }
  const unsigned own = cost_here(on, any).plain;
  if (longest >= 0 && own < LONG_OPERATION) longest += (int)(own + wait_in_chain(any));
  g_hash_table_insert(known, any, GINT_TO_POINTER(longest));
  return longest;
}

// Each turn waits for the one before, as in `x = x * x + c`.
static void weigh_chain(scales *on, const flow_block *header) {
  g_autoptr(GHashTable) known = g_hash_table_new(NULL, NULL);
  int longest = 0;
  FOR_EACH_IN_BLOCK(each, header->block) {
    if (!LLVMIsAPHINode(each)) break;
    const int chain = chain_to(on, incoming(on, each, header, true), header, known);
    longest = MAX(longest, chain);
  }
  for (guint i = 0; i < header->predecessors->len; i++) {
    const flow_block *from = header->predecessors->pdata[i];
    if (!flow_is_within(from, header)) continue;
    on->weights[from->order].chained += (uint64_t)longest;
    on->weights[from->order].rolled += from == header ? 0 : on->weights[header->order].rolled;
    if (from == header) return;
  }
  on->weights[header->order].rolled = 0;  // the header also runs for the test that fails
}

// What takes many instructions branches, which keeps other work from overlapping it.
static void weigh_instruction(scales *on, value instruction) {
  if (only_makes_addresses(on, instruction)) g_hash_table_add(on->spared, instruction);
  const cost own = cost_here(on, instruction);
  umsim_weight *sum = &on->weights[home_of(on, instruction)->order];
  sum->plain += own.plain;
  sum->doubles += own.doubles;
  sum->chained += wait_for(instruction) + (own.plain >= LONG_OPERATION ? own.plain : 0);
}

static void weigh(scales *on) {
  flow_block **blocks = (flow_block **)on->graph->blocks->pdata;
  const guint count = on->graph->blocks->len;
  for (guint i = 0; i < count; i++)
    FOR_EACH_IN_BLOCK(each, blocks[i]->block) find_home(on, each, blocks[i]);
  for (guint i = 0; i < count; i++) {
    if (flow_is_header(blocks[i])) weigh_loop(on, blocks[i]);
    FOR_EACH_IN_BLOCK(each, blocks[i]->block) {
      if (is_constant(on, each)) g_hash_table_add(on->constants, each);
    }
  }
  for (guint i = count; i-- > 0;)
    IR_WALK(each, LLVMGetLastInstruction(blocks[i]->block), LLVMGetPreviousInstruction)
  weigh_instruction(on, each);
  for (guint i = 0; i < count; i++)
    if (flow_is_header(blocks[i])) weigh_chain(on, blocks[i]);
}

// Arms --------------------------------------------------------------------------------------------

// A test that ends a loop has no arms: lanes that have left it do not come back.
static bool begins_arm(const scales *on, const flow_block *block) {
  if (!block->loop || block->predecessors->len != 1) return false;
  value branch = LLVMGetBasicBlockTerminator(block->dominator->block);
  bool parts = g_hash_table_contains(on->varying, branch);
  for (unsigned i = 0; parts && i < LLVMGetNumSuccessors(branch); i++) {
    value next = LLVMGetBasicBlockTerminator(LLVMGetSuccessor(branch, i));
    parts = flow_is_within(flow_at(on->graph, next), block->dominator->loop);
  }
  return parts;
}

// Until the blocks are numbered, `arm` and `branch` count by their order.
static void find_arms(scales *on) {
  for (guint i = 1; i < on->graph->blocks->len; i++) {
    const flow_block *block = on->graph->blocks->pdata[i];
    const bool begins = begins_arm(on, block);
    on->weights[i].arm = begins ? i + 1 : on->weights[block->dominator->order].arm;
    on->weights[i].branch = begins ? block->dominator->order + 1 : 0;
  }
}

// Numbers from 1 the blocks that weigh anything, and those that their arms need. The rest get 0.
static guint *number_counted(const umsim_weight *weights, guint count) {
  guint *numbers = g_new0(guint, count + 1), last = 0;
  for (guint i = count; i > 0; i--) {
    const umsim_weight *own = &weights[i - 1];
    numbers[i] |= own->plain + own->doubles + own->chained + own->rolled > 0;
    if (numbers[i]) numbers[own->arm] = numbers[own->branch] = 1;
  }
  numbers[0] = 0;
  for (guint i = 1; i <= count; i++) numbers[i] = numbers[i] ? ++last : 0;
  return numbers;
}

void count_instructions(gpu_side *gpu, value function) {
  g_autoptr(flow) graph = flow_of(function);
  g_autoptr(GHashTable) homes = g_hash_table_new(NULL, NULL), spared = g_hash_table_new(NULL, NULL),
                        constants = g_hash_table_new(NULL, NULL),
                        varying = lanes_varying_values(graph, kernel_of(gpu, function) != NULL);
  g_autofree umsim_weight *weights = g_new0(umsim_weight, graph->blocks->len);
  scales on = {graph, weights, homes, spared, constants, varying};
  weigh(&on);
  find_arms(&on);
  lanes_note_merged_atomics(graph, varying);

  counted_function counted = {function, g_array_new(FALSE, FALSE, sizeof(umsim_weight)), ir_null()};
  g_autoptr(GPtrArray) heavy = g_ptr_array_new();
  g_autofree guint *numbers = number_counted(weights, graph->blocks->len);
  for (guint i = 0; i < graph->blocks->len; i++) {
    if (!numbers[i + 1]) continue;
    weights[i].arm = numbers[weights[i].arm];
    weights[i].branch = numbers[weights[i].branch];
    g_array_append_val(counted.weights, weights[i]);
    g_ptr_array_add(heavy, ((flow_block *)graph->blocks->pdata[i])->block);
  }
  if (heavy->len > 0)  // NOLINT(clang-analyzer-unix.Malloc): it does not know g_autofree
    counted.runs =
        ir_add_global(gpu->module, "umsim.runs",
                      LLVMConstNull(LLVMArrayType(ir.i64, heavy->len * UMSIM_RUNS_APART)), false);
  for (guint i = 0; i < heavy->len; i++) {
    ir_at_start(heavy->pdata[i]);
    ir_call(ir.none, "umsim_count",
            ir_offset(counted.runs, ir_i64(i * sizeof(uint64_t) * UMSIM_RUNS_APART)), NULL);
  }
  g_array_append_val(gpu->counted, counted);
}

// Finds the loops whose accesses all move by fixed strides, and has each ask the simulator to see
// many turns at once (sim/gpu/sweeps.c). The hooks stay, for the turns that it declines:
//
//   header:  %left = phi ...                   turns for which the last answer still holds
//            br (%k < %n), %ask, %exit
//   ask:     br (%left == 0), %count, %go
//   count:   the turns that remain             too few are not worth a call
//   plan:    each address, as it will be in this turn, in the next and in the last
//            %answer = call @umsim_sweep(...)
//   go:      %is_swept = phi ...
//   body:    call @umsim_load(..., %is_swept)
//
// An address in a later turn is computed by a copy of its instructions, with the counters moved on.
#include "cc/pass/loops.h"
#include "cc/pass/steps.h"

enum { FEWEST_TURNS = 6, MOST_TERMS = 80 };

// How a value depends on the turn.
typedef enum { FIXED, LINEAR, IRREGULAR } motion;

typedef struct {
  const flow *graph;
  const flow_block *header, *latch;
  GPtrArray *hooks;     // in their order
  GHashTable *changed;  // the thread's own variables that it stores to
  int terms_left;
} loop;

static bool is_inside(const loop *in, value any) {
  return flow_is_within(flow_at(in->graph, any), in->header);
}

// Strides -----------------------------------------------------------------------------------------

// What takes a counter to its next value: a sum, a difference or an offset of itself. Else NULL.
static value step_of(const loop *in, value counter) {
  for (unsigned i = 0; flow_at(in->graph, counter) == in->header && i < LLVMCountIncoming(counter);
       i++) {
    value step = LLVMGetIncomingValue(counter, i);
    const LLVMOpcode opcode = ir_opcode(step);
    if (LLVMGetIncomingBlock(counter, i) == in->latch->block && LLVMIsAInstruction(step) &&
        (opcode == LLVMAdd || opcode == LLVMSub || opcode == LLVMGetElementPtr) &&
        LLVMGetNumOperands(step) == 2 && LLVMGetOperand(step, 0) == counter)
      return step;
  }
  return NULL;
}

// It must be harmless to compute ahead of its place, as a division by zero would not be.
static bool can_be_copied(const loop *in, value instruction) {
  const LLVMOpcode opcode = LLVMGetInstructionOpcode(instruction);
  if (opcode == LLVMLoad) {
    value address = LLVMGetOperand(instruction, 0);
    return is_private(address) && !LLVMIsAAllocaInst(ir_base(address)) &&
           !g_hash_table_contains(in->changed, ir_base(address));
  }
  if (opcode == LLVMSDiv || opcode == LLVMUDiv || opcode == LLVMSRem || opcode == LLVMURem) {
    value by = LLVMIsAConstantInt(LLVMGetOperand(instruction, 1));
    return by && LLVMConstIntGetSExtValue(by) > 0;
  }
  return LLVMIsABinaryOperator(instruction) || LLVMIsACastInst(instruction) ||
         opcode == LLVMGetElementPtr || opcode == LLVMICmp || opcode == LLVMSelect;
}

static motion motion_of(loop *in, value any) {
  if (!is_inside(in, any)) return FIXED;
  if (in->terms_left-- <= 0) return IRREGULAR;
  if (LLVMIsAPHINode(any)) {
    value step = step_of(in, any);
    return step && motion_of(in, LLVMGetOperand(step, 1)) == FIXED ? LINEAR : IRREGULAR;
  }
  if (!can_be_copied(in, any)) return IRREGULAR;
  unsigned moving = 0;  // a bit for each operand
  for (unsigned i = 0; i < (unsigned)LLVMGetNumOperands(any); i++) {
    const motion part = motion_of(in, LLVMGetOperand(any, i));
    if (part == IRREGULAR) return IRREGULAR;
    moving |= (unsigned)(part == LINEAR) << MIN(i, 31);
  }
  if (!moving) return FIXED;
  switch (LLVMGetInstructionOpcode(any)) {
    case LLVMAdd:
    case LLVMSub:
    case LLVMSExt:
    case LLVMZExt:
    case LLVMGetElementPtr: return LINEAR;
    case LLVMMul: return moving == 3 ? IRREGULAR : LINEAR;
    case LLVMShl: return moving == 1 ? LINEAR : IRREGULAR;
    default: return IRREGULAR;
  }
}

static motion motion_from_start(loop *in, value any) {
  in->terms_left = MOST_TERMS;
  return motion_of(in, any);
}

// Builds what a value will be so many turns from now. `built` has the parts that are done.
static value ahead(const loop *in, value any, value turns, GHashTable *built) {
  if (!is_inside(in, any) || (LLVMIsAPHINode(any) && LLVMIsNull(turns))) return any;
  value made = g_hash_table_lookup(built, any);
  if (made) return made;
  if (LLVMIsAPHINode(any)) {
    made = LLVMInstructionClone(step_of(in, any));
    value stride = ahead(in, LLVMGetOperand(made, 1), turns, built);
    value times = LLVMBuildIntCast2(ir.builder, turns, LLVMTypeOf(stride), false, "");
    LLVMSetOperand(made, 1, LLVMBuildMul(ir.builder, stride, times, ""));
  } else {
    made = LLVMInstructionClone(any);
    for (unsigned i = 0; i < (unsigned)LLVMGetNumOperands(any); i++)
      LLVMSetOperand(made, i, ahead(in, LLVMGetOperand(any, i), turns, built));
  }
  LLVMInsertIntoBuilder(ir.builder, made);
  g_hash_table_insert(built, any, made);
  return made;
}

static value in_turns(const loop *in, value any, value turns) {
  g_autoptr(GHashTable) built = g_hash_table_new(NULL, NULL);
  return ahead(in, any, turns, built);
}

// Which loops -------------------------------------------------------------------------------------

// A store that moves would have to be compared with what is there, each time.
static bool can_sweep_hook(loop *in, value hook) {
  value address = LLVMGetOperand(hook, HOOK_ADDRESS);
  const bool stores = ir_calls(hook, "umsim_store");
  const flow_block *home = flow_at(in->graph, hook);
  return home != in->header && flow_dominates(home, in->latch) &&
         ir_number_in(hook, HOOK_ALIGNMENT) <= ir_number_in(hook, HOOK_BYTES) &&
         !(stores && is_shared(address)) &&
         motion_from_start(in, address) <= (stores ? FIXED : LINEAR);
}

static bool leaves_memory_alone(value call) {
  const char *name = ir_callee_name(call);
  if (!ir_callee(call) || !LLVMIsDeclaration(ir_callee(call))) return false;
  if (!g_str_has_prefix(name, "umsim_")) return !g_str_has_suffix(name, ".gpu");
  return g_strv_contains((const char *[]){"umsim_count", "umsim_require", "umsim_ptx", NULL}, name);
}

// Collects the hooks. The loop must have no other inside it, and no way out but its header's.
static bool is_plain(loop *in) {
  for (guint i = in->header->order; i < in->graph->blocks->len; i++) {
    const flow_block *block = in->graph->blocks->pdata[i];
    if (!flow_is_within(block, in->header)) continue;
    value branch = LLVMGetBasicBlockTerminator(block->block);
    if (block->loop != in->header) return false;
    for (unsigned way = 0; way < LLVMGetNumSuccessors(branch); way++) {
      const bool stays = is_inside(in, LLVMGetBasicBlockTerminator(LLVMGetSuccessor(branch, way)));
      if (stays != (block != in->header || way == 0)) return false;
    }
    FOR_EACH_IN_BLOCK(each, block->block) {
      if (ir_access_of(each).stores)
        g_hash_table_add(in->changed, ir_base(ir_access_of(each).address));
      if (LLVMIsAMemIntrinsic(each))
        g_hash_table_add(in->changed, ir_base(LLVMGetOperand(each, 0)));
      if (ir_calls(each, "umsim_load") || ir_calls(each, "umsim_store"))
        g_ptr_array_add(in->hooks, each);
      else if (ir_is_call(each) && !leaves_memory_alone(each))
        return false;
    }
  }
  return in->hooks->len > 0 && in->hooks->len <= UMSIM_MOST_STRIDED;
}

static value test_of(const loop *in) {
  return LLVMGetCondition(LLVMGetBasicBlockTerminator(in->header->block));
}

static bool is_counted(loop *in) {
  value branch = LLVMGetBasicBlockTerminator(in->header->block);
  if (!LLVMIsABranchInst(branch) || !LLVMIsConditional(branch) || !LLVMIsAICmpInst(test_of(in)) ||
      LLVMGetICmpPredicate(test_of(in)) <= LLVMIntNE)
    return false;
  value counter = LLVMGetOperand(test_of(in), 0), limit = LLVMGetOperand(test_of(in), 1);
  const LLVMIntPredicate test = LLVMGetICmpPredicate(test_of(in));
  const bool rises =
      test == LLVMIntULT || test == LLVMIntULE || test == LLVMIntSLT || test == LLVMIntSLE;
  if (rises && LLVMIsAConstantInt(limit) && LLVMConstIntGetZExtValue(limit) < FEWEST_TURNS)
    return false;
  return ir_is_kind(counter, LLVMIntegerTypeKind) && ir_bytes(LLVMTypeOf(counter)) <= 8 &&
         motion_from_start(in, counter) == LINEAR && motion_from_start(in, limit) == FIXED &&
         !LLVMIsAPHINode(LLVMGetFirstInstruction(LLVMGetSuccessor(branch, 0)));
}

static bool can_sweep(loop *in) {
  if (in->header->predecessors->len != 2) return false;
  for (guint i = 0; i < 2; i++)
    if (flow_is_within(in->header->predecessors->pdata[i], in->header))
      in->latch = in->header->predecessors->pdata[i];
  if (!in->latch || !is_plain(in) || !is_counted(in)) return false;
  for (guint i = 0; i < in->hooks->len; i++)
    if (!can_sweep_hook(in, in->hooks->pdata[i])) return false;
  return true;
}

// Asking ------------------------------------------------------------------------------------------

static value tested_in(const loop *in, unsigned operand, value turns) {
  const bool is_signed = LLVMGetICmpPredicate(test_of(in)) >= LLVMIntSGT;
  return LLVMBuildIntCast2(ir.builder, in_turns(in, LLVMGetOperand(test_of(in), operand), turns),
                           ir.i64, is_signed, "");
}

// It gives 0 if the counter would wrap round before its end.
static value build_turns_left(const loop *in) {
  const LLVMIntPredicate test = LLVMGetICmpPredicate(test_of(in));
  const bool reaches =
      test == LLVMIntULE || test == LLVMIntUGE || test == LLVMIntSLE || test == LLVMIntSGE;
  value now = tested_in(in, 0, ir_i64(0));
  value stride = LLVMBuildSub(ir.builder, tested_in(in, 0, ir_i64(1)), now, "");
  value distance = LLVMBuildSub(ir.builder, tested_in(in, 1, ir_i64(0)), now, "");
  value more = ir_call(ir.i64, "umsim_further_turns", distance, stride, ir_i32(reaches), NULL);
  value last = LLVMBuildAdd(ir.builder, now, LLVMBuildMul(ir.builder, stride, more, ""), "");
  return LLVMBuildSelect(ir.builder,
                         LLVMBuildICmp(ir.builder, LLVMIntEQ, tested_in(in, 0, more), last, ""),
                         LLVMBuildAdd(ir.builder, more, ir_i64(1), ""), ir_i64(0), "");
}

static value build_sweep(const loop *in, value function, value turns) {
  enum { FIELDS = sizeof(umsim_strided) / sizeof(uint64_t) };
  value table = ir_local(function, LLVMArrayType(ir.i64, FIELDS * in->hooks->len));
  value last = LLVMBuildSub(ir.builder, turns, ir_i64(1), "");
  for (size_t i = 0; i < in->hooks->len; i++) {
    value hook = in->hooks->pdata[i], address = LLVMGetOperand(hook, HOOK_ADDRESS);
    const value row[FIELDS] = {
        LLVMGetOperand(hook, HOOK_SITE),  in_turns(in, address, ir_i64(0)),
        in_turns(in, address, ir_i64(1)), in_turns(in, address, last),
        LLVMGetOperand(hook, HOOK_BYTES), ir_i64(ir_calls(hook, "umsim_store"))};
    for (size_t field = 0; field < FIELDS; field++)
      LLVMBuildStore(ir.builder, row[field],
                     ir_offset(table, ir_i64((i * FIELDS + field) * sizeof(uint64_t))));
  }
  return ir_call(ir.i64, "umsim_sweep", table, ir_i64(in->hooks->len), turns, NULL);
}

// A phi of the header that starts at 0; the latch's value is added later.
static value carried(const loop *in, type of) {
  ir_before(LLVMGetFirstInstruction(in->header->block));
  value phi = LLVMBuildPhi(ir.builder, of, ""), zero = LLVMConstNull(of);
  FOR_EACH_USE(use, LLVMBasicBlockAsValue(in->header->block)) {
    basic_block from = LLVMGetInstructionParent(LLVMGetUser(use));
    if (from != in->latch->block) LLVMAddIncoming(phi, &zero, &from, 1);
  }
  return phi;
}

static value joined(type of, value *values, basic_block *from) {
  value phi = LLVMBuildPhi(ir.builder, of, "");
  LLVMAddIncoming(phi, values, from, 3);
  return phi;
}

static void add_asking(const loop *in, value function) {
  value branch = LLVMGetBasicBlockTerminator(in->header->block);
  basic_block body = LLVMGetSuccessor(branch, 0), latch = in->latch->block;
  basic_block ask = LLVMInsertBasicBlockInContext(ir.context, body, "ask"),
              count = LLVMInsertBasicBlockInContext(ir.context, body, "count"),
              plan = LLVMInsertBasicBlockInContext(ir.context, body, "plan"),
              go = LLVMInsertBasicBlockInContext(ir.context, body, "go");
  value left = carried(in, ir.i64), was_swept = carried(in, ir.i32);
  ir_before(branch);
  LLVMSetSuccessor(branch, 0, ask);

  LLVMPositionBuilderAtEnd(ir.builder, ask);
  LLVMBuildCondBr(ir.builder, LLVMBuildIsNull(ir.builder, left, ""), count, go);
  LLVMPositionBuilderAtEnd(ir.builder, count);
  value turns = build_turns_left(in);
  LLVMBuildCondBr(ir.builder,
                  LLVMBuildICmp(ir.builder, LLVMIntUGE, turns, ir_i64(FEWEST_TURNS), ""), plan, go);
  LLVMPositionBuilderAtEnd(ir.builder, plan);
  value answer = build_sweep(in, function, turns);
  value agrees = LLVMBuildICmp(ir.builder, LLVMIntSGT, answer, ir_i64(0), "");
  value held =
      LLVMBuildSelect(ir.builder, agrees, answer, LLVMBuildNeg(ir.builder, answer, ""), "");
  agrees = LLVMBuildZExt(ir.builder, agrees, ir.i32, "");
  LLVMBuildBr(ir.builder, go);

  LLVMPositionBuilderAtEnd(ir.builder, go);
  basic_block from[] = {ask, count, plan};
  value is_swept = joined(ir.i32, (value[]){was_swept, ir_i32(0), agrees}, from);
  value next = joined(ir.i64, (value[]){left, ir_i64(FEWEST_TURNS), held}, from);
  next = LLVMBuildSub(ir.builder, next, ir_i64(1), "");
  LLVMBuildBr(ir.builder, body);
  LLVMAddIncoming(left, &next, &latch, 1);
  LLVMAddIncoming(was_swept, &is_swept, &latch, 1);
  for (guint i = 0; i < in->hooks->len; i++)
    LLVMSetOperand(in->hooks->pdata[i], HOOK_IS_SWEPT, is_swept);
}

// The new blocks lie within one loop, so the graph still holds for the others.
void add_sweeps(value function) {
  g_autoptr(flow) graph = flow_of(function);
  for (guint i = 0; i < graph->blocks->len; i++) {
    if (!flow_is_header(graph->blocks->pdata[i])) continue;
    g_autoptr(GPtrArray) hooks = g_ptr_array_new();
    g_autoptr(GHashTable) changed = g_hash_table_new(NULL, NULL);
    loop found = {graph, graph->blocks->pdata[i], .hooks = hooks, .changed = changed};
    if (can_sweep(&found)) add_asking(&found, function);
  }
}

// Gives a kernel a twin that runs a whole warp, as a GPU does: where the lanes part, it takes each
// way in turn, with a mask of the lanes that have gone there. See sim/gpu/lockstep/lockstep.c.
//
//   A: br %c, B, C        ->       A;  lanes[B] = lanes & %c;  lanes[C] = lanes & !%c
//   B: br D                        if (lanes[B]) { B;  lanes[D] |= lanes;  %x = %b in those lanes }
//   C: br D                        if (lanes[C]) { C;  lanes[D] |= lanes;  %x = %c in those lanes }
//   D: %x = phi %b, %c             if (lanes[D]) { D }
//
// A block is put inside the `if` of its dominator, where all the values that it needs are known. A
// loop goes round until no lane does. What follows it comes after its last turn, and gets the
// loop's values through phis alone, each lane those of the turn in which it left.
#include "cc/pass/lanes.h"
#include "cc/pass/lockstep/twin.h"

enum { MOST_INSTRUCTIONS = 1500, MOST_GLOBAL_LOADS = 64, MOST_LOCAL_BYTES = 8192 };

#define FOR_EACH_PHI(each, block)                                         \
  for (value each = LLVMGetFirstInstruction(block); LLVMIsAPHINode(each); \
       (each) = LLVMGetNextInstruction(each))

static value variable_of(const twin *to, const void *block_or_phi) {
  return g_hash_table_lookup(to->variables, block_or_phi);
}

static value value_in(value variable) {
  return LLVMBuildLoad2(ir.builder, LLVMGetAllocatedType(variable), variable, "");
}

// Returns the block at which end_if must go on.
static basic_block begin_if_any(const twin *to, value lanes) {
  basic_block then = twin_new_block(to), after = twin_new_block(to);
  LLVMBuildCondBr(ir.builder, LLVMBuildIsNotNull(ir.builder, lanes, ""), then, after);
  LLVMPositionBuilderAtEnd(ir.builder, then);
  return after;
}

static void end_if(basic_block after) {
  LLVMBuildBr(ir.builder, after);
  LLVMPositionBuilderAtEnd(ir.builder, after);
}

// Which kernels -----------------------------------------------------------------------------------

static bool can_widen_block(const twin *to, const flow_block *block) {
  FOR_EACH_IN_BLOCK(each, block->block) {
    const bool can =
        LLVMIsAPHINode(each) ? !twin_varies(to, each) || can_be_wide(LLVMTypeOf(each))
        : LLVMIsATerminatorInst(each)
            ? LLVMIsABranchInst(each) || LLVMIsASwitchInst(each) || LLVMIsAReturnInst(each)
            : can_widen(to, each);
    if (!can) return false;
  }
  return true;
}

// A block that prints or stops is seldom run, so the twin can afford to give up there.
static bool is_rare(const flow_block *block) {
  FOR_EACH_IN_BLOCK(each, block->block) {
    if (ir_calls(each, "umsim_printf") || LLVMIsAUnreachableInst(each)) return block->order > 0;
  }
  return false;
}

// A `goto` can make a loop with two ways in, which has no header.
static bool has_orderly_loops(const flow_block *block) {
  unsigned ways_back = 0;
  for (guint i = 0; i < block->predecessors->len; i++) {
    const flow_block *from = block->predecessors->pdata[i];
    if (from->order < block->order) continue;
    if (!flow_dominates(block, from) || from->loop != block) return false;
    ways_back++;
  }
  return ways_back == 0 || block->predecessors->len == 2;
}

static bool is_small(value kernel) {
  uint64_t instructions = 0, global_loads = 0, local_bytes = 0;
  FOR_EACH_INSTRUCTION(each, kernel) {
    instructions += !LLVMIsADbgInfoIntrinsic(each);
    if (LLVMIsAMemIntrinsic(each) && LLVMIsAConstantInt(LLVMGetOperand(each, 2)))
      instructions += ir_number_in(each, 2);
    global_loads += ir_calls(each, "umsim_load") && !is_shared(LLVMGetOperand(each, HOOK_ADDRESS));
    local_bytes += LLVMIsAAllocaInst(each) ? ir_room(LLVMGetAllocatedType(each)) : 0;
  }
  return instructions <= MOST_INSTRUCTIONS && global_loads <= MOST_GLOBAL_LOADS &&
         local_bytes <= MOST_LOCAL_BYTES;
}

static bool can_have_twin(const twin *to) {
  for (guint i = 0; i < to->graph->blocks->len; i++) {
    const flow_block *block = to->graph->blocks->pdata[i];
    if (!has_orderly_loops(block) || !(is_rare(block) || can_widen_block(to, block))) return false;
  }
  return true;
}

// Edges -------------------------------------------------------------------------------------------

// All the lanes that come to a loop's header come together, so none has a value there to keep.
static void hand_over(const twin *to, const flow_block *from, const flow_block *next, value lanes) {
  FOR_EACH_PHI(phi, next->block) {
    unsigned way = 0;
    while (LLVMGetIncomingBlock(phi, way) != from->block) way++;
    value brought = LLVMGetIncomingValue(phi, way), variable = variable_of(to, phi);
    if (!variable) continue;
    brought = twin_varies(to, phi) ? twin_wide(to, brought) : twin_of(to, brought);
    if (twin_varies(to, phi) && !flow_is_header(next))
      brought = blended(lanes, brought, value_in(variable));
    LLVMBuildStore(ir.builder, brought, variable);
  }
}

static void go_to(const twin *to, const flow_block *from, basic_block target, value lanes) {
  const flow_block *next = flow_at(to->graph, LLVMGetBasicBlockTerminator(target));
  value waiting = variable_of(to, next);
  LLVMBuildStore(ir.builder, LLVMBuildOr(ir.builder, value_in(waiting), lanes, ""), waiting);
  if (!LLVMIsAPHINode(LLVMGetFirstInstruction(target))) return;
  basic_block after = lanes == to->lanes ? NULL : begin_if_any(to, lanes);
  hand_over(to, from, next, lanes);
  if (after) end_if(after);
}

static void add_edges(const twin *to, const flow_block *from) {
  value branch = LLVMGetBasicBlockTerminator(from->block), others = to->lanes;
  const unsigned ways = LLVMGetNumSuccessors(branch);
  for (unsigned way = 1; way < ways; way++) {
    value test = LLVMGetOperand(branch, 0),
          wanted = LLVMIsASwitchInst(branch) ? ir_case_of(branch, way) : LLVMConstNull(ir.i1);
    value lanes =
        lanes_where(to, LLVMBuildICmp(ir.builder, LLVMIntEQ, twin_of(to, test),
                                      twin_varies(to, test) ? in_all_lanes(wanted) : wanted, ""));
    others = LLVMBuildXor(ir.builder, others, lanes, "");
    go_to(to, from, LLVMGetSuccessor(branch, way), lanes);
  }
  if (ways > 0) go_to(to, from, LLVMGetSuccessor(branch, 0), others);
}

// Blocks ------------------------------------------------------------------------------------------

// Where a block is put: inside its dominator, or else after the loop that it has left.
static bool is_put_with(const flow_block *block, const flow_block *parent, bool is_after_loop) {
  const flow_block *left = flow_loop_left_for(block);
  return is_after_loop ? left == parent : !left && block->dominator == parent;
}

#define FOR_EACH_PUT_WITH(each, parent, is_after_loop)                 \
  for (guint i = (parent)->order + 1; i < to->graph->blocks->len; i++) \
    for (const flow_block *(each) = to->graph->blocks->pdata[i];       \
         (each) && is_put_with(each, parent, is_after_loop); (each) = NULL)

// Saying that a phi has no value yet spares the loops around it from carrying its last one.
static void prepare(const twin *to, const flow_block *block) {
  LLVMBuildStore(ir.builder, ir_i32(0), variable_of(to, block));
  FOR_EACH_PHI(phi, block->block) {
    value variable = variable_of(to, phi);
    if (variable)
      LLVMBuildStore(ir.builder, LLVMGetPoison(LLVMGetAllocatedType(variable)), variable);
  }
}

static void add_block(twin *to, const flow_block *block);

static void add_contents(twin *to, const flow_block *block) {
  if (!can_widen_block(to, block)) {
    give_up_unless(to, LLVMConstNull(ir.i1));
    return;
  }
  FOR_EACH_IN_BLOCK(each, block->block) {
    if (LLVMIsATerminatorInst(each)) break;
    g_hash_table_insert(to->made, each,
                        LLVMIsAPHINode(each) ? value_in(variable_of(to, each)) : widen(to, each));
  }
  FOR_EACH_PUT_WITH(inner, block, false) prepare(to, inner);
  add_edges(to, block);
  FOR_EACH_PUT_WITH(inner, block, false) add_block(to, inner);
}

static void add_loop(twin *to, const flow_block *header) {
  value waiting = variable_of(to, header);
  FOR_EACH_PUT_WITH(later, header, true) prepare(to, later);
  basic_block again = twin_new_block(to), after = twin_new_block(to);
  end_if(again);
  to->lanes = value_in(waiting);
  LLVMBuildStore(ir.builder, ir_i32(0), waiting);
  ir_call(ir.none, "umsim_warp_goes_round", NULL);
  add_contents(to, header);
  LLVMBuildCondBr(ir.builder, LLVMBuildIsNotNull(ir.builder, value_in(waiting), ""), again, after);
  LLVMPositionBuilderAtEnd(ir.builder, after);
  FOR_EACH_PUT_WITH(later, header, true) add_block(to, later);
}

static void add_block(twin *to, const flow_block *block) {
  to->lanes = value_in(variable_of(to, block));
  basic_block after = begin_if_any(to, to->lanes);
  if (flow_is_header(block))
    add_loop(to, block);
  else
    add_contents(to, block);
  end_if(after);
}

static void add_variables(const twin *to) {
  for (guint i = 0; i < to->graph->blocks->len; i++) {
    flow_block *block = to->graph->blocks->pdata[i];
    g_hash_table_insert(to->variables, block, LLVMBuildAlloca(ir.builder, ir.i32, ""));
    FOR_EACH_PHI(phi, block->block) {
      type of = LLVMTypeOf(phi);
      if (!twin_varies(to, phi) || can_be_wide(of))
        g_hash_table_insert(
            to->variables, phi,
            LLVMBuildAlloca(ir.builder, twin_varies(to, phi) ? wide_type(of) : of, ""));
    }
  }
}

// A kernel that changes a struct that it was passed has a copy for each thread.
static bool copies_arguments(value kernel) {
  for (unsigned i = 0; i < LLVMCountParams(kernel); i++)
    if (ir_parameter_attribute(kernel, i, "byval")) return true;
  return false;
}

static void take_arguments(const twin *to, const gpu_kernel *kernel) {
  for (unsigned i = 0; i < kernel->parameters->len; i++) {
    value parameter = LLVMGetParam(kernel->function, i);
    value address = ir_offset(LLVMGetParam(to->function, 0),
                              ir_i64(g_array_index(kernel->parameters, umsim_parameter, i).offset));
    g_hash_table_insert(to->made, parameter,
                        is_private(parameter)
                            ? address
                            : LLVMBuildLoad2(ir.builder, LLVMTypeOf(parameter), address, ""));
  }
}

void add_twin(gpu_side *gpu, gpu_kernel *kernel) {
  if (!vector_features() || !is_small(kernel->function) || copies_arguments(kernel->function))
    return;
  g_autoptr(flow) graph = flow_of(kernel->function);
  g_autoptr(GHashTable) varying = lanes_unequal_values(graph);
  g_autoptr(GHashTable) made = g_hash_table_new(NULL, NULL);
  g_autoptr(GHashTable) variables = g_hash_table_new(NULL, NULL);
  twin to = {
      NULL, graph, varying, made, .variables = variables, .closure_bytes = kernel->closure_bytes};
  if (!can_have_twin(&to)) return;
  g_autofree char *name = g_strconcat("umsim.warp.", ir_name(kernel->function), NULL);
  to.function =
      ir_add_function(gpu->module, name, ir.none, (type[]){ir.pointer, ir.pointer, ir.i32}, 3);
  ir_add_text_attribute(to.function, IR_WHOLE, "target-features", vector_features());
  add_variables(&to);
  take_arguments(&to, kernel);
  to.lanes = LLVMGetParam(to.function, 2);
  add_contents(&to, graph->blocks->pdata[0]);
  LLVMBuildRetVoid(ir.builder);
  kernel->for_warps = to.function;
}

// Makes the GPU's IR fit this computer. A CPU has one address space, so each variable is made anew
// in that, and a __shared__ one gets margins. Symbols get a suffix, since the host has its own copy
// of a __host__ __device__ function:
//
//   @tile = addrspace(3) global [256 x float]          @tile.gpu = global [256 x float]
//   define ptx_kernel void @add(ptr noalias %x)   ->   define void @add.gpu(ptr %x)
//     load float, ptr addrspacecast (@tile)              load float, ptr @tile.gpu
#include "cc/pass/steps.h"

#include <dlfcn.h>
#include <gnu/lib-names.h>
#include <llvm-c/Comdat.h>
#include <string.h>
#include "cli/common/pattern.h"

static value without_casts(value pointer) {
  return ir_opcode(pointer) == LLVMAddrSpaceCast ? LLVMGetOperand(pointer, 0) : pointer;
}

static gpu_variable *variable_of(gpu_side *gpu, value global) {
  FOR_EACH_ITEM(gpu_variable, variable, gpu->variables) {
    if (variable->global == global) return variable;
  }
  const gpu_variable added = {.global = global};
  g_array_append_val(gpu->variables, added);
  return &g_array_index(gpu->variables, gpu_variable, gpu->variables->len - 1);
}

// standin/qualifiers.h writes these. Each is {what, its word, a file, a line, its arguments}.
static void read_annotations(gpu_side *gpu) {
  value list = LLVMGetNamedGlobal(gpu->module, "llvm.global.annotations");
  for (int i = 0; list && i < LLVMGetNumOperands(LLVMGetInitializer(list)); i++) {
    value entry = LLVMGetOperand(LLVMGetInitializer(list), (unsigned)i);
    value marked = without_casts(LLVMGetOperand(entry, 0));
    const char *word = ir_text_at(LLVMGetOperand(entry, 1));
    if (g_strcmp0(word, "managed") == 0) variable_of(gpu, marked)->space = UMSIM_MANAGED;
    if (g_strcmp0(word, "launch_bounds") != 0 || !kernel_of(gpu, marked)) continue;
    value arguments = LLVMGetInitializer(without_casts(LLVMGetOperand(entry, 4)));
    kernel_of(gpu, marked)->max_threads =
        LLVMConstIntGetZExtValue(LLVMGetAggregateElement(arguments, 0));
  }
}

// Symbols -----------------------------------------------------------------------------------------

// The simulator's and the C library's are the same on both sides.
static bool is_provided(value global) {
  static void *library;
  if (!library) library = dlopen(LIBM_SO, RTLD_LAZY);
  const char *name = ir_name(global);
  if (!LLVMIsDeclaration(global)) return false;
  if (!LLVMIsAFunction(global)) return is_private(global);
  return matches("^(llvm\\.|umsim_|__cxa_)", name) || dlsym(library, name);
}

static bool is_used_by_code(value constant) {
  FOR_EACH_USE(use, constant) {
    value user = LLVMGetUser(use);
    if (LLVMIsAInstruction(user) || (!LLVMIsAGlobalValue(user) && is_used_by_code(user)))
      return true;
  }
  return false;
}

// clang gives the GPU a copy of each constant, even of a table of host functions. Those become
// null.
static void give_suffix(value global) {
  if (is_provided(global)) return;
  if (LLVMIsDeclaration(global) && !is_used_by_code(global))
    LLVMSetLinkage(global, LLVMExternalWeakLinkage);
  g_autofree char *name = g_strconcat(ir_name(global), ".gpu", NULL);
  ir_rename(global, name);
  if (!LLVMIsAGlobalAlias(global)) LLVMSetComdat(global, NULL);
}

// Variables ---------------------------------------------------------------------------------------

// Globals lie in their section in the order in which they were made.
static void add_margin(gpu_side *gpu) {
  value margin = ir_add_global(gpu->module, "umsim.margin",
                               LLVMConstNull(LLVMArrayType(ir.i8, UMSIM_SHARED_MARGIN)), false);
  LLVMSetSection(margin, SHARED_SECTION);
  keep_symbol(gpu, margin);
}

static void copy_debug_information(value from, value to) {
  size_t count = 0;
  LLVMValueMetadataEntry *entries = LLVMGlobalCopyAllMetadata(from, &count);
  for (unsigned i = 0; i < count; i++)
    LLVMGlobalSetMetadata(to, LLVMValueMetadataEntriesGetKind(entries, i),
                          LLVMValueMetadataEntriesGetMetadata(entries, i));
  LLVMDisposeValueMetadataEntries(entries);
}

static value define_shared(gpu_side *gpu, value old) {
  add_margin(gpu);
  value made = ir_add_global(gpu->module, "", LLVMConstNull(LLVMGlobalGetValueType(old)), false);
  LLVMSetSection(made, SHARED_SECTION);
  LLVMSetAlignment(made, MAX(LLVMGetAlignment(old), 128));
  add_margin(gpu);
  return made;
}

// The host may copy into any variable that it can name, so no optimiser may trust its first value.
static value define_other(gpu_side *gpu, value old, bool has_shadow) {
  value made = LLVMAddGlobal(gpu->module, LLVMGlobalGetValueType(old), "");
  LLVMSetInitializer(made, LLVMGetInitializer(old));
  LLVMSetAlignment(made, LLVMGetAlignment(old));
  LLVMSetGlobalConstant(made, LLVMIsGlobalConstant(old) && !has_shadow && !LLVMIsDeclaration(old));
  const bool is_own = !gpu->settings->relocatable && !LLVMIsDeclaration(old);
  LLVMSetLinkage(made, is_own || ir_is_local(old) ? LLVMInternalLinkage : LLVMGetLinkage(old));
  return made;
}

static void replace_global(value old, value made) {
  LLVMReplaceAllUsesWith(old, LLVMConstPointerCast(made, LLVMTypeOf(old)));
  LLVMDeleteGlobal(old);
}

// All `extern __shared__` arrays start at one address, which is the simulator's.
static value dynamic_shared(gpu_side *gpu) {
  value room = LLVMGetNamedGlobal(gpu->module, "umsim_dynamic_shared");
  if (!room) room = LLVMAddGlobal(gpu->module, ir.i8, "umsim_dynamic_shared");
  value margin = ir_i64(UMSIM_SHARED_MARGIN);
  return LLVMConstGEP2(ir.i8, room, &margin, 1);
}

static void move_variable(gpu_side *gpu, value old) {
  const unsigned space = LLVMGetPointerAddressSpace(LLVMTypeOf(old));
  if (space == SHARED_SPACE && LLVMIsDeclaration(old)) {
    replace_global(old, dynamic_shared(gpu));
    return;
  }
  gpu_variable none = {0}, *variable = LLVMIsDeclaration(old) ? &none : variable_of(gpu, old);
  value made =
      space == SHARED_SPACE ? define_shared(gpu, old) : define_other(gpu, old, variable->shadow);
  variable->global = made;
  if (space == SHARED_SPACE) variable->space = UMSIM_SHARED;
  if (space == CONSTANT_SPACE || LLVMIsGlobalConstant(made)) variable->space = UMSIM_CONSTANT;
  copy_debug_information(old, made);
  g_autofree char *name = g_strdup(ir_name(old));
  replace_global(old, made);
  ir_rename(made, name);
  give_suffix(made);
  keep_symbol(gpu, made);
}

static void move_variables(gpu_side *gpu) {
  g_autoptr(GPtrArray) all = g_ptr_array_new();
  FOR_EACH_GLOBAL(each, gpu->module) {
    const char *section = LLVMGetSection(each);
    if (g_str_has_prefix(ir_name(each), "llvm."))
      LLVMDeleteGlobal(each);
    else if (g_strcmp0(section, "llvm.metadata") != 0)
      g_ptr_array_add(all, each);
  }
  for (guint i = 0; i < all->len; i++) move_variable(gpu, all->pdata[i]);
}

// Functions ---------------------------------------------------------------------------------------

// Returns the list, as in "+fma,+popcnt", if this CPU has all of it. Any but x86-64 needs none.
static const char *if_cpu_has(const char *features) {
  static GStrv present;
  if (!g_str_equal(LLVMGetTargetName(LLVMGetTargetMachineTarget(ir.machine)), "x86-64")) return "";
  if (!present) {
    char *all = LLVMGetHostCPUFeatures();
    present = g_strsplit(all, ",", -1);
    LLVMDisposeMessage(all);
  }
  g_auto(GStrv) wanted = g_strsplit(features, ",", -1);
  for (GStrv each = wanted; *each; each++)
    if (!g_strv_contains((const char *const *)present, *each)) return NULL;
  return features;
}

// Without the instruction, every fused product would be a call.
static const char *cpu_features(void) {
  const char *features = if_cpu_has("+fma,+popcnt");
  return features ? features : "";
}

// Those of x86-64-v3, for which the hooks of a twin are compiled.
const char *vector_features(void) {
  return if_cpu_has("+fma,+popcnt,+avx2,+bmi,+bmi2,+lzcnt,+movbe,+f16c");
}

// An optimiser must trust no pointer before the simulator has seen it, and other threads do change
// a __restrict__ array across a barrier.
static void forget_promises(value function_or_call, unsigned parameters) {
  static const char *const PROMISES[] = {"noalias", "nonnull", "dereferenceable", "noundef"};
  for (unsigned index = 0; index <= parameters; index++) {
    for (size_t i = 0; i < G_N_ELEMENTS(PROMISES); i++)
      ir_remove_attribute(function_or_call, index, PROMISES[i]);
    if (index > 0 && !ir_parameter_attribute(function_or_call, index - 1, "byval"))
      ir_remove_attribute(function_or_call, index, "align");
  }
  ir_remove_attribute(function_or_call, IR_WHOLE, "convergent");
}

static void retarget_function(gpu_side *gpu, value function) {
  enum { ASYNCHRONOUS_TABLE = 2 };
  if (LLVMGetIntrinsicID(function)) return;
  give_suffix(function);
  forget_promises(function, LLVMCountParams(function));
  ir_remove_attribute(function, IR_WHOLE, "target-cpu");
  ir_add_text_attribute(function, IR_WHOLE, "target-features", cpu_features());
  if (LLVMIsDeclaration(function)) return;
  LLVMSetFunctionCallConv(function, LLVMCCallConv);
  if (gpu->settings->optimises_gpu) ir_remove_attribute(function, IR_WHOLE, "frame-pointer");
  ir_add_text_attribute(function, IR_WHOLE, "probe-stack", "inline-asm");
  LLVMAddAttributeAtIndex(
      function, IR_WHOLE,
      LLVMCreateEnumAttribute(ir.context, LLVMGetEnumAttributeKindForName("uwtable", 7),
                              ASYNCHRONOUS_TABLE));
  const bool is_kernel = kernel_of(gpu, function);
  if (!gpu->settings->relocatable || is_kernel) ir_make_local(function);
  if (is_kernel) keep_symbol(gpu, function);
  FOR_EACH_INSTRUCTION(each, function) {
    if (ir_is_call(each) && !ir_calls(each, "llvm."))
      forget_promises(each, LLVMGetNumArgOperands(each));
  }
}

void retarget(gpu_side *gpu) {
  char *triple = LLVMGetTargetMachineTriple(ir.machine);
  LLVMSetTarget(gpu->module, triple);
  LLVMDisposeMessage(triple);
  LLVMSetModuleDataLayout(gpu->module, ir.layout);
  read_annotations(gpu);
  move_variables(gpu);
  FOR_EACH_FUNCTION(function, gpu->module) retarget_function(gpu, function);
  IR_WALK(alias, LLVMGetFirstGlobalAlias(gpu->module), LLVMGetNextGlobalAlias) {
    LLVMReplaceAllUsesWith(alias, LLVMAliasGetAliasee(alias));
    give_suffix(alias);
    if (!gpu->settings->relocatable) ir_make_local(alias);
  }
  ir_run(gpu->module, "globaldce");
}

// A variable's debugging information names its address space, which gdb does not understand. The C
// API cannot change that node, so it goes from the IR's text. So do the names of the variables
// behind a range `for`, which gdb would list with the student's; and an index of names for the unit
// of name_dynamic_shared, which gdb would take for the whole program's.
char *retarget_debug_text(const char *text) {
  g_autofree char *unindexed = replaced("(?<=producer: \"umcc\")", text, ", nameTableKind: None");
  return replaced(
      "(?<=!DIExpression\\()DW_OP_constu, \\d+, DW_OP_swap, DW_OP_xderef|"
      "(?<=!DILocalVariable\\()name: \"__(range|begin|end)\\d+\", ",
      unindexed, "");
}

// Takes each side's IR through its steps, links the two, and writes the object. steps.h lists them.
//
// The GPU's side is instrumented before LLVM optimises it, or a race might be optimised away, and
// counts would depend on LLVM's version. The host's is instrumented afterwards, so that it makes
// the accesses of an optimised program.
//
// The hooks that the steps call are C, in sim/entry/hooks/inlined.c. That is kept as IR, and
// inlined here, so that a usual access calls nothing.
#include "cc/pass/pass.h"

#include <llvm-c/Analysis.h>
#include <llvm-c/Linker.h>
#include <stdio.h>
#include <string.h>

#include "cc/pass/steps.h"
#include "cli/common/pattern.h"
#include "cli/common/tool.h"

// Enough to merge the hooks with the code around them, in half the time of -O2.
#define GPU_PASSES                                                                    \
  "always-inline,globaldce,function(sroa,simplifycfg,instsimplify,early-cse<memssa>," \
  "loop-mssa(loop-rotate,licm),jump-threading,simplifycfg,adce)"

// src/sim/rules.mk gives the simulator's inner names this prefix.
static void name_as_in_library(value global) {
  const char *name = ir_name(global);
  if (!LLVMIsDeclaration(global) ||
      matches("^(umsim_|llvm\\.|(thread|block)Idx$|(block|grid)Dim$)", name))
    return;
  g_autofree char *prefixed = g_strconcat("umsim.", name, NULL);
  ir_rename(global, prefixed);
}

// Only the hooks that the module calls come into it.
static void add_hooks(LLVMModuleRef module, bool inlines) {
  g_autofree char *path = tool_home_path("lib/hooks.bc");
  LLVMModuleRef hooks = ir_read(path);
  g_autoptr(GPtrArray) names = g_ptr_array_new();
  FOR_EACH_GLOBAL(global, hooks) name_as_in_library(global);
  FOR_EACH_FUNCTION(function, hooks) {
    name_as_in_library(function);
    ir_remove_attribute(function, IR_WHOLE, "target-cpu");
    ir_remove_attribute(function, IR_WHOLE, "target-features");
    if (LLVMIsDeclaration(function) || ir_is_local(function)) continue;
    LLVMSetLinkage(function, LLVMLinkOnceODRLinkage);
    if (inlines) ir_add_attribute(function, "alwaysinline");
    g_ptr_array_add(names, (char *)g_intern_string(ir_name(function)));
  }
  LLVMLinkModules2(module, hooks);
  for (guint i = 0; i < names->len; i++) {
    value hook = LLVMGetNamedFunction(module, names->pdata[i]);
    if (hook) ir_make_local(hook);
  }
}

// LLVM's pass would spoil the notes on two declarations that differ only in their types.
static void drop_variables(const pass_settings *settings, LLVMModuleRef module) {
  if (settings->keeps_variables) return;
  FOR_EACH_FUNCTION(function, module) {
    if (LLVMIsDeclaration(function)) LLVMGlobalClearMetadata(function);
  }
  ir_run(module, "strip-nonlinetable-debuginfo");
}

// The GPU's side ----------------------------------------------------------------------------------

static LLVMModuleRef read_gpu_side(const pass_settings *settings, const char *path) {
  LLVMModuleRef module = ir_read(path);
  if (!settings->keeps_variables) return module;
  if (!settings->optimises_gpu) FOR_EACH_GLOBAL(each, module) name_dynamic_shared(each);
  char *text = LLVMPrintModuleToString(module);
  g_autofree char *changed = retarget_debug_text(text);
  LLVMDisposeMessage(text);
  LLVMDisposeModule(module);
  return ir_parse(changed);
}

static void give_gpu_meaning(gpu_side *gpu) {
  FOR_EACH_DEFINITION(function, gpu->module) {
    check_unset_locals(function);
    define_arithmetic(function);
    inline_exits(gpu, function);
  }
  flatten(gpu);
  FOR_EACH_DEFINITION(function, gpu->module) {
    translate_ptx(gpu, function);
    lower_library_calls(gpu, function);
  }
  ir_run(gpu->module, "always-inline,globaldce");
  FOR_EACH_DEFINITION(function, gpu->module) {
    join_vector_copies(function);
    if (gpu->settings->optimises_gpu) check_local_bounds(function, true);
  }
  if (gpu->settings->optimises_gpu)
    ir_run(gpu->module, "function(sroa,early-cse<memssa>,sroa,sccp,adce)");
  FOR_EACH_DEFINITION(function, gpu->module) {
    if (gpu->settings->fuses) fuse_products(function), fuse_ptx_products(function);
    check_local_bounds(function, false);
  }
  ir_run(gpu->module, "function(dce)");
}

static void compile_gpu_side(gpu_side *gpu) {
  give_gpu_meaning(gpu);
  if (gpu->has_failed) return;
  FOR_EACH_DEFINITION(function, gpu->module) count_instructions(gpu, function);
  FOR_EACH_DEFINITION(function, gpu->module) define_nans(function);
  mark_call_paths(gpu);
  FOR_EACH_ITEM(gpu_kernel, kernel, gpu->kernels) {
    kernel->can_run_in_rounds = gpu->settings->optimises_gpu && can_run_in_rounds(kernel->function);
  }
  gpu->first_site = LLVMAddGlobal(gpu->module, ir.i8, "umsim.first_site");
  FOR_EACH_DEFINITION(function, gpu->module) {
    mark_avoided_barriers(function);
    check_indices(function);
    instrument_gpu(gpu, function);
  }
  if (gpu->settings->optimises_gpu) ir_run(gpu->module, "function(loop-simplify,lcssa)");
  FOR_EACH_ITEM(gpu_kernel, kernel, gpu->kernels) {
    add_entry(gpu, kernel);
    find_targets(kernel);
    if (gpu->settings->optimises_gpu) add_twin(gpu, kernel);
  }
  if (gpu->settings->optimises_gpu) FOR_EACH_DEFINITION(function, gpu->module) add_sweeps(function);
  FOR_EACH_ITEM(gpu_kernel, kernel, gpu->kernels) {
    if (kernel->can_run_in_rounds) run_in_rounds(kernel);
  }
  add_gpu_tables(gpu);
  if (!gpu->settings->optimises_gpu)
    FOR_EACH_DEFINITION(function, gpu->module) prepare_for_debugger(function);
  drop_variables(gpu->settings, gpu->module);
  add_hooks(gpu->module, gpu->settings->optimises_gpu);
  ir_run(gpu->module, gpu->settings->optimises_gpu ? GPU_PASSES : "globaldce");
}

// The host's side ---------------------------------------------------------------------------------

static void compile_host_side(const pass_settings *settings, LLVMModuleRef host,
                              bool has_gpu_side) {
  g_autoptr(GArray) calls = g_array_new(FALSE, FALSE, sizeof(named_call));
  g_autoptr(GArray) taken = g_array_new(FALSE, FALSE, sizeof(umsim_taken));
  FOR_EACH_DEFINITION(function, host) {
    ir_add_text_attribute(function, IR_WHOLE, "disable-tail-calls", "true");  // callers give names
    if (!debug_is_students(function) || strstr(ir_name(function), "__device_stub__")) continue;
    name_calls(function, calls);
    find_taken_addresses(function, taken);
  }
  add_host_tables(host, has_gpu_side, calls, taken);
  drop_variables(settings, host);
  ir_run(host,
         settings->optimises_host ? "default<O2>" : "always-inline,elim-avail-extern,globaldce");
  instrument_host(host, settings->optimises_host);
  if (!settings->optimises_gpu) FOR_EACH_DEFINITION(function, host) clear_prologue(function);
  add_hooks(host, settings->optimises_host);
  ir_run(host, settings->optimises_host ? "always-inline,globaldce,function(mem2reg)"
                                        : "always-inline,globaldce");
}

// Both --------------------------------------------------------------------------------------------

// The simulator starts at priorities 101 and 102, and the program's own constructors later.
static void announce_at_start(LLVMModuleRef module) {
  value announce = LLVMGetNamedFunction(module, "umsim.announce");
  ir_make_local(announce);
  value start = ir_add_global(module, "umsim.start", announce, false);
  LLVMSetSection(start, ".init_array.00103");
  LLVMSetAlignment(start, sizeof(void *));
}

static void link_sides(LLVMModuleRef host, const gpu_side *gpu) {
  LLVMLinkModules2(host, gpu->module);
  for (guint i = 0; i < gpu->kept->len; i++) {
    const char *name = gpu->kept->pdata[i];
    value kept = LLVMGetNamedGlobal(host, name);
    if (!kept) kept = LLVMGetNamedFunction(host, name);
    if (!kept) kept = LLVMGetNamedGlobalAlias(host, name, strlen(name));
    ir_make_local(kept);
  }
}

static bool write_object(LLVMModuleRef module, const char *path) {
  char *problem = NULL;
  if (LLVMVerifyModule(module, LLVMReturnStatusAction, &problem))
    g_error("the pass has made IR that is not valid:\n%.2000s", problem);
  if (!LLVMTargetMachineEmitToFile(ir.machine, module, (char *)path, LLVMObjectFile, &problem))
    return true;
  fprintf(stderr, "umcc: cannot write '%s': %s\n", path, problem);
  return false;
}

bool pass_run(const pass_settings *settings, const char *host_path, const char *gpu_path,
              const char *object) {
  ir_start();
  LLVMModuleRef host = ir_read(host_path);
  ir_aim_at(host, settings->optimises_host || settings->optimises_gpu);
  gpu_side gpu = gpu_side_of(settings, gpu_path ? read_gpu_side(settings, gpu_path) : NULL);
  if (settings->sealed && !(is_sealed(host, true) && (!gpu.module || is_sealed(gpu.module, false))))
    return false;
  if (gpu.module) {
    pair_sides(&gpu, host);
    retarget(&gpu);
    share_managed_variables(&gpu, host);
    compile_gpu_side(&gpu);
    if (gpu.has_failed) return false;
  }
  compile_host_side(settings, host, gpu.module != NULL);
  if (gpu.module) link_sides(host, &gpu);
  announce_at_start(host);
  LLVMAppendModuleInlineAsm(host, settings->assembly, strlen(settings->assembly));
  if (settings->asks_architecture)  // cli/simulation/build.c looks for this name
    LLVMSetLinkage(ir_add_global(host, "umsim_depends_on_architecture", ir_i32(0), true),
                   LLVMWeakAnyLinkage);
  const bool written = write_object(host, object);
  LLVMDisposeModule(host);
  return written;
}

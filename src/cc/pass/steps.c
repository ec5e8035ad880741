#include "cc/pass/steps.h"

#include <stdio.h>

gpu_side gpu_side_of(const pass_settings *settings, LLVMModuleRef module) {
  return (gpu_side){settings,
                    module,
                    g_array_new(FALSE, FALSE, sizeof(gpu_kernel)),
                    g_array_new(FALSE, FALSE, sizeof(gpu_variable)),
                    g_array_new(FALSE, FALSE, sizeof(counted_function)),
                    g_array_new(FALSE, FALSE, sizeof(umsim_site)),
                    .kept = g_ptr_array_new()};
}

void refuse_at(gpu_side *gpu, value instruction, const char *format, ...) {
  static const char *last;
  va_list arguments;
  va_start(arguments, format);
  g_autofree char *reason = g_strdup_vprintf(format, arguments);
  va_end(arguments);
  const umsim_place where = debug_place_of(instruction);
  g_autofree char *message =
      where.file ? g_strdup_printf("%s:%d: error: %s\n", where.file, (int)where.line, reason)
                 : g_strdup_printf("umcc: error: in a library's GPU code, %s\n", reason);
  if (g_intern_string(message) != last) fputs(message, stderr);
  last = g_intern_string(message);
  gpu->has_failed = true;
}

const char *keep_symbol(gpu_side *gpu, value global) {
  const char *name = g_intern_string(ir_name(global));
  if (ir_is_local(global)) g_ptr_array_add(gpu->kept, (char *)name);
  if (ir_is_local(global))
    LLVMSetLinkage(global, LLVMExternalLinkage);
  else if (LLVMGetLinkage(global) == LLVMLinkOnceODRLinkage)
    LLVMSetLinkage(global, LLVMWeakODRLinkage);
  return name;
}

gpu_kernel *kernel_of(const gpu_side *gpu, value function) {
  FOR_EACH_ITEM(gpu_kernel, kernel, gpu->kernels) {
    if (kernel->function == function) return kernel;
  }
  return NULL;
}

value build_here(void) {
  value here = ir_call(ir.pointer, "umsim_here", NULL);
  ir_keep_from_memory(ir_callee(here));
  return here;
}

void build_requirement(value holds, umsim_requirement kind, const char *name, value number,
                       uint64_t limit) {
  if (LLVMIsAConstantInt(holds) && !LLVMIsNull(holds)) return;
  value here = build_here();
  value call = ir_call(ir.none, "umsim_require", here,
                       for_free(LLVMBuildZExt(ir.builder, holds, ir.i32, "")), ir_i32(kind),
                       ir_string(ir_module_of(here), name), number, ir_i64(limit), NULL);
  ir_keep_from_memory(ir_callee(call));
}

value for_free(value instruction) {
  if (LLVMIsAInstruction(instruction)) ir_set_note(instruction, "umsim.free", "");
  return instruction;
}

bool is_free(value instruction) {
  return ir_note(instruction, "umsim.free") != NULL;
}

static bool is_passed_by_value(value parameter) {
  value function = LLVMGetParamParent(parameter);
  unsigned position = 0;
  while (LLVMGetParam(function, position) != parameter) position++;
  return ir_parameter_attribute(function, position, "byval") ||
         ir_parameter_attribute(function, position, "umsim.closure");
}

bool is_private(value address) {
  static const char *const BUILT_IN[] = {"threadIdx", "blockIdx", "blockDim", "gridDim", NULL};
  value base = ir_base(address);
  if (LLVMIsAGlobalVariable(base)) return g_strv_contains(BUILT_IN, ir_name(base));
  return LLVMIsAAllocaInst(base) || (LLVMIsAArgument(base) && is_passed_by_value(base));
}

bool is_shared(value address) {
  value base = ir_base(address);
  return LLVMIsAGlobalVariable(base) && (g_strcmp0(LLVMGetSection(base), SHARED_SECTION) == 0 ||
                                         g_str_equal(ir_name(base), "umsim_dynamic_shared"));
}

bool is_real(value any) {
  return ir_is_kind(any, LLVMFloatTypeKind) || ir_is_kind(any, LLVMDoubleTypeKind);
}

bool calls_maths(value any) {
  const char *name = ir_callee_name(any);
  if (!ir_callee(any) || !LLVMIsDeclaration(ir_callee(any)) || LLVMTypeOf(any) == ir.none ||
      g_str_has_prefix(name, "umsim_") || g_str_has_suffix(name, ".gpu") || ir_is_pointer(any))
    return false;
  for (unsigned i = 0; i < LLVMGetNumArgOperands(any); i++)
    if (ir_is_pointer(LLVMGetOperand(any, i))) return false;
  return true;
}

// Writes what the steps have learnt into the object, as the structs of umsim/tables.h, with a
// function that hands them to the simulator:
//
//   @umsim.kernels = constant [{ptr @stub, ptr "add", ptr @umsim.enter.add, ...}]
//   define @umsim.announce()     call @umsim_add_object(ptr @umsim.object)
//
// Every field has eight bytes, so a table is just its fields in a row.
#include "cc/pass/steps.h"

#include <string.h>

#include "cli/common/pattern.h"

typedef struct {
  LLVMModuleRef module;
  GPtrArray *fields;
} table;

static table table_in(LLVMModuleRef module) {
  return (table){module, g_ptr_array_new()};
}

static void put(table *to, value field) {
  g_ptr_array_add(to->fields, field);
}

static void put_number(table *to, uint64_t number) {
  put(to, ir_i64(number));
}

static void put_text(table *to, const char *text) {
  put(to, ir_string(to->module, text));
}

static void put_place(table *to, umsim_place where) {
  put_text(to, where.file);
  put_text(to, where.path);
  put_text(to, where.function);
  put_number(to, where.line);
  put_number(to, where.column);
}

// A symbol of the other side, or NULL.
static void put_symbol(table *to, const char *name) {
  put(to, name ? LLVMAddGlobal(to->module, ir.i8, name) : ir_null());
}

static value finish(table *rows, const char *name) {
  value made = ir_add_global(
      rows->module, name,
      LLVMConstStructInContext(ir.context, (value *)rows->fields->pdata, rows->fields->len, false),
      true);
  LLVMSetAlignment(made, 8);
  g_ptr_array_unref(rows->fields);
  return made;
}

static void put_list(table *to, table *rows, size_t row_bytes, const char *name) {
  g_assert(rows->fields->len * 8 % row_bytes == 0);
  const uint64_t count = rows->fields->len * 8 / row_bytes;
  put(to, finish(rows, name));
  put_number(to, count);
}

// The GPU's side ----------------------------------------------------------------------------------

static void put_counted(table *to, const counted_function *counted) {
  table rows = table_in(to->module);
  FOR_EACH_ITEM(umsim_weight, weight, counted->weights) {
    const uint64_t all[] = {weight->plain,  weight->doubles, weight->chained,
                            weight->rolled, weight->arm,     weight->branch};
    for (size_t i = 0; i < G_N_ELEMENTS(all); i++) put_number(&rows, all[i]);
  }
  put_list(to, &rows, sizeof(umsim_weight), "umsim.weights");
  put(to, counted->runs);
}

// A lambda among a template's arguments is spelt by its line, which is no part of a name.
static const char *name_of_kernel(value function) {
  g_autofree char *name = g_strdup(debug_name(LLVMGetSubprogram(function)));
  if (strchr(name, '(') || strlen(name) > 60) name[strcspn(name, "<")] = '\0';
  return g_intern_string(name);
}

static void put_kernel(table *to, const gpu_kernel *kernel, const counted_function *counted) {
  put_symbol(to, kernel->stub);
  put_text(to, name_of_kernel(kernel->function));
  put_number(to, !debug_is_students(kernel->function));
  put(to, kernel->entry);
  put(to, kernel->for_warps ? kernel->for_warps : ir_null());
  table rows = table_in(to->module);
  FOR_EACH_ITEM(umsim_parameter, parameter, kernel->parameters) {
    put_text(&rows, parameter->name);
    put_number(&rows, parameter->offset);
    put_number(&rows, parameter->bytes);
    put_number(&rows, parameter->is_pointer);
  }
  put_list(to, &rows, sizeof(umsim_parameter), "umsim.parameters");
  put_number(to, kernel->closure_bytes);
  put_number(to, kernel->shared_bytes);
  put_number(to, kernel->max_threads);
  put_number(to, kernel->uses);
  put_number(to, kernel->targets);
  put_number(to, kernel->frame_bytes);
  put_counted(to, counted);
}

static void put_functions(table *to, gpu_side *gpu) {
  table kernels = table_in(gpu->module), others = table_in(gpu->module),
        callable = table_in(gpu->module);
  FOR_EACH_ITEM(counted_function, counted, gpu->counted) {
    const gpu_kernel *kernel = kernel_of(gpu, counted->function);
    if (kernel) put_kernel(&kernels, kernel, counted);
    if (!kernel && counted->weights->len > 0) put_counted(&others, counted);
    if (!kernel) put(&callable, counted->function);
  }
  put_list(to, &kernels, sizeof(umsim_kernel), "umsim.kernels");
  put_list(to, &others, sizeof(umsim_counted), "umsim.functions");
  put_list(to, &callable, sizeof(void *), "umsim.callable");
}

static void put_variables(table *to, gpu_side *gpu) {
  table rows = table_in(gpu->module);
  FOR_EACH_ITEM(gpu_variable, variable, gpu->variables) {
    debug_node declared = debug_variable_of(variable->global);
    const char *name = *debug_name(declared) ? debug_name(declared) : "unnamed";
    put_text(&rows, LLVMIsGlobalConstant(variable->global) ? NULL : name);
    put_place(&rows, debug_place_of_declared(declared));
    put_number(&rows, variable->space);
    put(&rows, variable->global);
    put_symbol(&rows, variable->shadow);
    put_number(&rows, ir_room(LLVMGlobalGetValueType(variable->global)));
  }
  put_list(to, &rows, sizeof(umsim_variable), "umsim.variables");
}

static void put_sites(table *to, gpu_side *gpu) {
  table rows = table_in(gpu->module);
  FOR_EACH_ITEM(umsim_site, site, gpu->sites) {
    put_place(&rows, site->where);
    put_number(&rows, site->flags);
    put(&rows, LLVMConstNull(LLVMArrayType(ir.i8, UMSIM_SITE_BYTES - sizeof *site)));
  }
  value sites = finish(&rows, "umsim.sites");
  LLVMSetGlobalConstant(sites, false);
  LLVMSetAlignment(sites, 64);
  LLVMReplaceAllUsesWith(gpu->first_site, sites);
  put(to, sites);
  put_number(to, (uint64_t)gpu->sites->len * UMSIM_SITE_BYTES);
}

void add_gpu_tables(gpu_side *gpu) {
  table whole = table_in(gpu->module);
  put_number(&whole, (uint64_t)gpu->settings->cuda_version);
  put_number(&whole, (uint64_t)gpu->settings->architecture);
  put_functions(&whole, gpu);
  put_variables(&whole, gpu);
  put_sites(&whole, gpu);
  g_assert(whole.fields->len * 8 == sizeof(umsim_gpu_side));
  keep_symbol(gpu, finish(&whole, GPU_TABLE));
}

// The host's side ---------------------------------------------------------------------------------

static void put_call(table *to, const named_call *call) {
  put_place(to, call->where);
  put_number(to, call->function_line);
  table rows = table_in(to->module);
  FOR_EACH_ITEM(umsim_holder, holder, call->holders) {
    put_number(&rows, holder->position);
    put_text(&rows, holder->name);
    put_number(&rows, holder->is_pointer);
    put_number(&rows, holder->leaves_by);
    put_text(&rows, holder->member);
    put_number(&rows, holder->is_sole);
  }
  put_list(to, &rows, sizeof(umsim_holder), "umsim.holders");
  put_text(to, call->library);
  put_number(to, call->takes_pointers_address);
}

// The simulator's own, and those that the C library and the compiler link in statically.
static const char RUNTIME_FUNCTION[] =
    "^(llvm\\.|cuda|cu[A-Z]|nvtx|um_|umsim|__|(atexit|at_quick_exit|pthread_atfork)$)";

// From these the simulator learns whether the program has code that umcc did not compile.
static void put_host_functions(table *whole) {
  table defined = table_in(whole->module), needed = table_in(whole->module);
  FOR_EACH_FUNCTION(each, whole->module) {
    const LLVMLinkage linkage = LLVMGetLinkage(each);
    if (linkage != LLVMExternalLinkage && linkage != LLVMWeakODRLinkage &&
        linkage != LLVMWeakAnyLinkage)
      continue;
    if (!LLVMIsDeclaration(each))
      put_text(&defined, ir_name(each));
    else if (LLVMGetFirstUse(each) && !matches(RUNTIME_FUNCTION, ir_name(each)))
      put_text(&needed, ir_name(each));
  }
  IR_WALK(each, LLVMGetFirstGlobalAlias(whole->module), LLVMGetNextGlobalAlias)
  put_text(&defined, ir_name(each));
  put_list(whole, &defined, sizeof(char *), "umsim.defined");
  put_list(whole, &needed, sizeof(char *), "umsim.needed");
}

void add_host_tables(LLVMModuleRef host, bool has_gpu_side, GArray *calls, GArray *taken) {
  table whole = table_in(host), call_rows = table_in(host), taken_rows = table_in(host);
  put_symbol(&whole, has_gpu_side ? GPU_TABLE : NULL);
  FOR_EACH_ITEM(named_call, call, calls) put_call(&call_rows, call);
  put_list(&whole, &call_rows, sizeof(umsim_call), "umsim.calls");
  FOR_EACH_ITEM(umsim_taken, each, taken) {
    put(&taken_rows, (value)each->code);
    put_place(&taken_rows, each->where);
  }
  put_list(&whole, &taken_rows, sizeof(umsim_taken), "umsim.taken");
  put_host_functions(&whole);
  value object = finish(&whole, "umsim.object");

  value announce = ir_add_function(host, "umsim.announce", ir.none, NULL, 0);
  LLVMSetLinkage(announce, LLVMExternalLinkage);
  ir_call(ir.none, "umsim_add_object", object, NULL);
  LLVMBuildRetVoid(ir.builder);
}

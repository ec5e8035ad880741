// The steps of the pass, in the order in which pass.c takes them. Each has a file of its name.
#ifndef UMCC_PASS_STEPS_H
#define UMCC_PASS_STEPS_H

#include <umsim/abi.h>

#include "cc/pass/debug_info.h"
#include "cc/pass/settings.h"

#define SHARED_SECTION ".bss.umsim_shared"

enum { SHARED_SPACE = 3, CONSTANT_SPACE = 4 };  // NVPTX's numbers

// The arguments of umsim_load and umsim_store.
enum { HOOK_SITE, HOOK_ADDRESS, HOOK_BYTES, HOOK_ALIGNMENT, HOOK_IS_SWEPT };

typedef struct {
  value function;
  GArray *weights;  // of umsim_weights
  value runs;
} counted_function;

typedef struct {
  value function, entry;
  value for_warps;     // NULL unless it can run in lockstep
  const char *stub;    // the host's symbol
  GArray *parameters;  // of umsim_parameters
  uint64_t closure_bytes, shared_bytes, max_threads, uses, targets;
  uint64_t frame_bytes;  // 0 unless it runs in rounds
  bool can_run_in_rounds;
} gpu_kernel;

typedef struct {
  value global;
  const char *shadow;  // the host's symbol, or NULL
  umsim_space space;
} gpu_variable;

// The GPU's side of a file, with what the steps have learnt for its tables.
typedef struct {
  const pass_settings *settings;
  LLVMModuleRef module;
  GArray *kernels, *variables, *counted;  // of the three structs above
  GArray *sites;                          // of umsim_sites
  value first_site;                       // stands for their table until that is made
  GPtrArray *kept;  // the symbols of either side that are global only until the two are linked
  bool has_failed;
} gpu_side;

// The GPU's side ----------------------------------------------------------------------------------

void pair_sides(gpu_side *gpu, LLVMModuleRef host);
void retarget(gpu_side *gpu);
void share_managed_variables(gpu_side *gpu, LLVMModuleRef host);  // pairing.c
char *retarget_debug_text(const char *text);
const char *vector_features(void);  // retarget.c: for a twin; NULL if this CPU lacks them

// On each function as clang wrote it, with every variable still in memory.
void check_unset_locals(value function);
void define_arithmetic(value function);
void inline_exits(gpu_side *gpu, value function);  // in ptx/

void flatten(gpu_side *gpu);

// On each function that is left.
void translate_ptx(gpu_side *gpu, value function);  // in ptx/
void lower_library_calls(gpu_side *gpu, value function);
void join_vector_copies(value function);
void check_local_bounds(value function, bool constant_ones_only);
void fuse_products(value function);      // arithmetic.c
void fuse_ptx_products(value function);  // in ptx/
bool ptx_computes_reals(value call);     // likewise
void mark_call_paths(gpu_side *gpu);
void add_entry(gpu_side *gpu, gpu_kernel *kernel);
void count_instructions(gpu_side *gpu, value function);
void define_nans(value function);                           // nans.c
bool shows_computed_double(value user, unsigned position);  // likewise: the bits of that operand
void mark_avoided_barriers(value function);
void check_indices(value function);
uint64_t uses_of_result(value access);  // result_uses.c: flags for the site of a load or an atomic
void find_targets(gpu_kernel *kernel);
void instrument_gpu(gpu_side *gpu, value function);
void add_twin(gpu_side *gpu, gpu_kernel *kernel);  // in lockstep/
void add_sweeps(value function);

// for_debugger.c. The second also serves the host's side.
void prepare_for_debugger(value function);
void clear_prologue(value function);
void name_dynamic_shared(value global);  // on the IR as clang wrote it
// rounds.c. The first comes before the hooks, which add variables of their own.
bool can_run_in_rounds(value kernel);
void run_in_rounds(gpu_kernel *kernel);

// The host's side ---------------------------------------------------------------------------------

typedef struct {
  umsim_place where;
  uint64_t function_line;
  GArray *holders;  // of umsim_holders
  const char *library;
  bool takes_pointers_address;
} named_call;

// Both add to an array: of named_calls, and of umsim_takens whose `code` is a value.
void name_calls(value function, GArray *calls);
void find_taken_addresses(value function, GArray *taken);
void instrument_host(LLVMModuleRef host, bool inlines);
unsigned host_cost_of(basic_block block, unsigned accesses);  // host_costs.c
void tell_array_sizes(value function);                        // host_arrays.c

// Both sides --------------------------------------------------------------------------------------

bool is_sealed(LLVMModuleRef side, bool is_host);  // sealing.c; it prints why not

#define GPU_TABLE "umsim.gpu_side"
void add_gpu_tables(gpu_side *gpu);

// Also adds the function "umsim.announce", which hands all the tables to the simulator.
void add_host_tables(LLVMModuleRef host, bool has_gpu_side, GArray *calls, GArray *taken);

// What several steps need; these are in steps.c -------------------------------------------------

gpu_side gpu_side_of(const pass_settings *settings, LLVMModuleRef module);

// Prints an error at the student's line, once for each, and fails the compilation.
void refuse_at(gpu_side *gpu, value instruction, const char *format, ...) G_GNUC_PRINTF(3, 4);

// Keeps a symbol from being optimised away or renamed, so that the other side can name it.
const char *keep_symbol(gpu_side *gpu, value global);

gpu_kernel *kernel_of(const gpu_side *gpu, value function);  // or NULL

// These add code where the builder is.
value build_here(void);
void build_requirement(value holds, umsim_requirement kind, const char *name, value number,
                       uint64_t limit);

// Marks an instruction of our own, which a GPU would not need, and returns it.
value for_free(value instruction);
bool is_free(value instruction);

bool is_real(value any);  // a float or a double

// Whether it calls a function of LLVM's or of the C library that takes and gives only numbers.
bool calls_maths(value any);

// Whether an address is a thread's own, or that of a built-in variable such as threadIdx.
bool is_private(value address);
bool is_shared(value address);  // false if that shows only when it runs

#endif

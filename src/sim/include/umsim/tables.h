// What an object from umcc says of itself. All that the simulator knows of a program's source comes
// from these tables and from its debugging information; it opens a source file only to quote it.
//
// src/cc/pass/tables.c writes them field by field, so every field has eight bytes.
#ifndef UMSIM_TABLES_H
#define UMSIM_TABLES_H

#include <stdint.h>

#define UMSIM_LIST(type) \
  struct {               \
    type *items;         \
    uint64_t count;      \
  }

#define UMSIM_END(list) ((list).items + (list).count)

// The student's innermost line. Where there is none, as in a library, `file` is NULL.
typedef struct {
  const char *file;  // as it was named to the compiler
  const char *path;  // where to open it
  const char *function;
  uint64_t line, column;
} umsim_place;

enum {
  UMSIM_SITE_COPIES = 1,     // a load that only passes bytes on, which may be a struct's padding
  UMSIM_SITE_KEEPS = 2,      // a load of the bits around a bit field that is being set
  UMSIM_SITE_VIRTUAL = 4,    // a load from a table of virtual functions
  UMSIM_SITE_IN_CUB = 8,     // or in Thrust; both read shared memory ahead of need
  UMSIM_SITE_MERGES = 16,    // an atomic that nvcc makes once for a whole warp
  UMSIM_SITE_COMPARED = 32,  // a load whose value is compared with something
  UMSIM_SITE_WAITS = 64,     // a volatile load that a loop waits on, or an atomic one
  UMSIM_SITE_USED = 128,     // an atomic whose result is used
};

// The start of a site. The rest, up to UMSIM_SITE_BYTES, is zeros and the simulator's.
typedef struct umsim_site {
  umsim_place where;
  uint64_t flags;
} umsim_site;
enum { UMSIM_SITE_BYTES = 256 };

// An access of a loop, with its address in this turn, in the next, and in the last.
typedef struct {
  umsim_site *site;
  uint64_t first, second, last;
  uint64_t bytes, stores;
} umsim_strided;
enum { UMSIM_MOST_STRIDED = 12 };

// What GPU code tests by itself, and the simulator only reports.
typedef enum {
  UMSIM_IS_SET,
  UMSIM_READS_WITHIN,
  UMSIM_WRITES_WITHIN,
  UMSIM_DIVIDES,
  UMSIM_FITS,
} umsim_requirement;

// Kernels -----------------------------------------------------------------------------------------

typedef struct {
  const char *name;        // NULL if it has none
  uint64_t offset, bytes;  // in the kernel's closure
  uint64_t is_pointer;
} umsim_parameter;

// What a GPU would spend on one run through a basic block.
typedef struct {
  uint64_t plain, doubles;  // instructions; GPUs differ widely in what the second kind costs
  uint64_t chained;         // waits, each as long as that for the instruction before
  uint64_t rolled;          // loops' turns that wait for their loads, in UMSIM_UNROLLEDths

  // Within a loop, lanes may take different arms of a branch in each turn. These are 1 + an index.
  uint64_t arm;     // the innermost such arm that this block lies in or begins, or 0
  uint64_t branch;  // for the block that begins one, the block that ends in its branch
} umsim_weight;
enum { UMSIM_UNROLLED = 4 };  // the turns that nvcc usually makes into one

// A GPU function's basic blocks. Each has a row of `runs`, in which a thread counts at its rank.
enum { UMSIM_RUNS_APART = 1024 + 8 };  // rows a power of two apart would compete for the cache
typedef struct {
  UMSIM_LIST(const umsim_weight) weights;
  uint64_t *runs;
} umsim_counted;

enum { UMSIM_USES_PRINTF = 1, UMSIM_USES_HEAP = 2, UMSIM_USES_CALLS = 4 };

// Where a kernel may store: a bit for each word of its closure that it stores through, and these.
enum { UMSIM_TARGET_WORDS = 62 };
#define UMSIM_TARGETS_VARIABLES ((uint64_t)1 << UMSIM_TARGET_WORDS)
#define UMSIM_TARGETS_KNOWN (UMSIM_TARGETS_VARIABLES << 1)  // without it, anywhere

// threadIdx, for each lane of a warp.
typedef struct {
  uint32_t x[32], y[32], z[32];
} umsim_lane_indices;

typedef struct {
  const void *stub;  // the host's function of the same name, whose address stands for the kernel
  const char *name;
  uint64_t is_librarys;                     // its name then means nothing to the student
  void (*run_thread)(const void *closure);  // a closure holds the bytes of all the arguments
  void (*run_warp)(const void *closure, const umsim_lane_indices *indices,
                   uint32_t lanes);  // or NULL
  UMSIM_LIST(const umsim_parameter) parameters;
  uint64_t closure_bytes;
  uint64_t shared_bytes;  // of the __shared__ variables that it can reach
  uint64_t max_threads;   // from __launch_bounds__, or 0
  uint64_t uses;          // what else it can reach; the calls are those that were not inlined
  uint64_t targets;
  uint64_t frame_bytes;  // that a thread keeps if it returns at barriers; else 0
  umsim_counted counted;
} umsim_kernel;

// Variables ---------------------------------------------------------------------------------------

// Unused bytes on both sides of a __shared__ variable, where a stray index does no harm.
enum { UMSIM_SHARED_MARGIN = 64 << 10, UMSIM_MOST_DYNAMIC_SHARED = 256 << 10 };

typedef struct {
  const char *name;  // NULL for a literal, or a constant that the host cannot name
  umsim_place where;
  uint64_t space;  // a umsim_space
  void *address;   // as GPU code has it
  void *shadow;    // what the name means in host code, or NULL
  uint64_t bytes;
} umsim_variable;

// Calls in host code ------------------------------------------------------------------------------

enum { UMSIM_RESULT = 1000, UMSIM_STAYS };  // beside the positions of arguments, from 0

// The variable that a call's argument or result stands for; see cc/pass/names.c.
typedef struct {
  uint64_t position;
  const char *name;     // "matrix.values"
  uint64_t is_pointer;  // a member of what it stands for follows after "->"
  uint64_t leaves_by;   // how the function's own caller comes by it, or UMSIM_STAYS
  const char *member;   // of that caller's variable: ".values", or ""
  uint64_t is_sole;     // that member is all that its class holds
} umsim_holder;

// No two calls of a function have one place.
typedef struct {
  umsim_place where;
  uint64_t function_line;  // where its function begins
  UMSIM_LIST(const umsim_holder) holders;
  const char *library;  // "thrust::sort", if it calls a function from a library's header; or NULL
  uint64_t takes_pointers_address;  // an argument is &p, where p is a pointer
} umsim_call;

// A function whose address host code takes.
typedef struct {
  const void *code;
  umsim_place where;
} umsim_taken;

// The whole ---------------------------------------------------------------------------------------

typedef struct {
  uint64_t cuda_version;  // as CUDART_VERSION
  uint64_t architecture;  // as __CUDA_ARCH__
  UMSIM_LIST(const umsim_kernel) kernels;
  UMSIM_LIST(const umsim_counted) functions;  // the others that were not inlined
  UMSIM_LIST(const void *const) callable;     // all that a pointer could lead to
  UMSIM_LIST(const umsim_variable) variables;
  UMSIM_LIST(char) sites;
} umsim_gpu_side;

typedef struct {
  const umsim_gpu_side *gpu;  // NULL unless it is a CUDA file
  UMSIM_LIST(const umsim_call) calls;
  UMSIM_LIST(const umsim_taken) taken;
  UMSIM_LIST(const char *const) defined, needed;  // host functions, as the linker names them
} umsim_object;

// Each object calls this as the program starts, before any of the program's own constructors.
void umsim_add_object(const umsim_object *object);

#endif

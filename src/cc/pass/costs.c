// Costs are in instructions of the full rate, such as a float's fused product. Division and the
// maths functions take many. The figures are fitted to the `compute` patterns of src/calibrate, and
// their kin are set alike.
#include "cc/pass/costs.h"

#include <string.h>
#include <umsim/ptx.h>

typedef enum { INTEGERS, FLOATS, DOUBLES, PRECISIONS } precision;

static const cost SIMPLE[PRECISIONS] = {{1, 0}, {1, 0}, {0, 1}};
static const cost LOGIC[PRECISIONS] = {{2, 0}, {2, 0}, {0, 1}};  // comparisons, shifts and masks
static const cost CONVERSION[PRECISIONS] = {{0, 0}, {2, 0}, {0, 1}};
static const cost DIVISION[PRECISIONS] = {{24, 0}, {16, 0}, {8, 8}};
static const cost DIVISION_BY_CONSTANT[PRECISIONS] = {{2, 0}, {6, 0}, {4, 4}};
static const cost SPECIAL = {5, 0};  // an approximate instruction, with what prepares it

static const struct {
  const char *names;  // between spaces; with an f after it, each is the form for floats
  cost for_floats, for_doubles;
} FUNCTIONS[] = {
    {" fma fmuladd fmin fmax minnum maxnum floor ceil trunc rint nearbyint round copysign abs "
     "ctpop ctlz cttz bitreverse ",
     {1, 0},
     {0, 1}},
    {" fptosi fptoui ", {2, 0}, {0, 1}},
    {" sqrt ", {12, 0}, {8, 9}},
    {" exp exp2 exp10 ", {10, 0}, {10, 16}},
    {" sin cos tanh erf ", {30, 0}, {24, 16}},
    {" log log2 log10 log1p expm1 hypot cbrt fmod remainder ", {26, 0}, {20, 28}},
    {" tan sincos asin acos atan atan2 sinh cosh asinh acosh atanh erfc ", {42, 0}, {30, 36}},
    {" pow tgamma lgamma j0 j1 jn y0 y1 yn ", {74, 0}, {50, 90}},
    {" umsim_exchange ", {5, 0}, {5, 0}},
    {" umsim_barrier umsim_tile_barrier ", {6, 0}, {6, 0}},
};

static precision precision_of(value number) {
  return ir_is_kind(number, LLVMDoubleTypeKind)  ? DOUBLES
         : ir_is_kind(number, LLVMFloatTypeKind) ? FLOATS
                                                 : INTEGERS;
}

static cost cost_of_ptx(value call) {
  const uint64_t form = ir_number_in(call, 0);
  const uint64_t modifiers = ir_number_in(call, 1);
  const ptx_operation operation = (uint8_t)form;
  const ptx_type of = (uint8_t)(form >> 8);
  const precision kind = of == PTX_f64 ? DOUBLES : ptx_is_real(of) ? FLOATS : INTEGERS;
  if (modifiers >> PTX_IS_approx & 1) return SPECIAL;
  const bool is_long = operation == PTX_DO_div || operation == PTX_DO_rem ||
                       operation == PTX_DO_rcp || operation == PTX_DO_sqrt;
  return is_long ? DIVISION[kind] : SIMPLE[kind];
}

// "llvm.sqrt.f32", "sqrtf" and "sqrt" are all sqrt.
static cost cost_of_call(value call) {
  const char *name = ir_callee_name(call);
  if (g_str_equal(name, "umsim_ptx")) return cost_of_ptx(call);
  if (!*name || LLVMGetNumArgOperands(call) == 0) return (cost){0};
  const precision kind = precision_of(LLVMGetOperand(call, 0));
  const bool is_intrinsic = g_str_has_prefix(name, "llvm.");
  if (is_intrinsic) name += strlen("llvm.");
  const size_t length = strcspn(name, ".") - (!is_intrinsic && kind == FLOATS);
  g_autofree char *word = g_strdup_printf(" %.*s ", (int)length, name);
  for (size_t i = 0; i < G_N_ELEMENTS(FUNCTIONS); i++)
    if (strstr(FUNCTIONS[i].names, word))
      return kind == DOUBLES ? FUNCTIONS[i].for_doubles : FUNCTIONS[i].for_floats;
  return (cost){0};
}

static bool is_root(value any) {
  return ir_calls(any, "sqrtf") || ir_calls(any, "llvm.sqrt.f32");
}

// rsqrtf is written as 1 / sqrtf(x) here, without lines of its own.
static bool is_reciprocal_root(value division) {
  return ir_opcode(division) == LLVMFDiv && LLVMIsAConstantFP(LLVMGetOperand(division, 0)) &&
         is_root(LLVMGetOperand(division, 1)) &&
         LLVMInstructionGetDebugLoc(division) ==
             LLVMInstructionGetDebugLoc(LLVMGetOperand(division, 1));
}

static cost cost_at_32_bits(value instruction) {
  if (LLVMGetNumOperands(instruction) == 0) return (cost){0};
  if (is_reciprocal_root(instruction)) return SPECIAL;
  if (ir_sole_user(instruction) && is_reciprocal_root(ir_sole_user(instruction))) return (cost){0};
  const precision kind =
      MAX(precision_of(instruction), precision_of(LLVMGetOperand(instruction, 0)));
  switch (LLVMGetInstructionOpcode(instruction)) {
    case LLVMAdd:
    case LLVMSub:
    case LLVMMul:
    case LLVMFAdd:
    case LLVMFSub:
    case LLVMFMul: return SIMPLE[kind];
    case LLVMShl:
    case LLVMLShr:
    case LLVMAShr:
    case LLVMAnd:
    case LLVMOr:
    case LLVMXor: return LLVMTypeOf(instruction) == ir.i1 ? (cost){0} : LOGIC[kind];
    case LLVMICmp:
    case LLVMFCmp: return LOGIC[kind];
    case LLVMSelect: return LOGIC[INTEGERS];
    case LLVMSIToFP:
    case LLVMUIToFP:
    case LLVMFPExt:
    case LLVMFPTrunc: return CONVERSION[kind];
    case LLVMSDiv:
    case LLVMUDiv:
    case LLVMSRem:
    case LLVMURem:
    case LLVMFDiv:
    case LLVMFRem:
      return (LLVMIsAConstant(LLVMGetOperand(instruction, 1)) ? DIVISION_BY_CONSTANT
                                                              : DIVISION)[kind];
    case LLVMBr: return LLVMIsConditional(instruction) ? SIMPLE[INTEGERS] : (cost){0};
    case LLVMSwitch: return (cost){2 * LLVMGetNumSuccessors(instruction), 0};
    case LLVMCall: return cost_of_call(instruction);
    default: return (cost){0};
  }
}

// An integer of 64 bits takes two registers.
cost cost_of(value instruction) {
  cost own = cost_at_32_bits(instruction);
  if (LLVMIsABinaryOperator(instruction) && LLVMTypeOf(instruction) == ir.i64) own.plain *= 2;
  return own;
}

// Waits -------------------------------------------------------------------------------------------

enum { SHARED_WAIT = 8, BARRIER_WAIT = 8, ATOMIC_WAIT = 128 };

bool is_on_chip(value address) {
  return LLVMIsAGlobalVariable(ir_base(address)) != NULL;
}

// Whether the old value of an atomic serves for more than computing the new one.
static bool is_wanted(value old) {
  FOR_EACH_USE(use, old) {
    value user = LLVMGetUser(use);
    if (ir_calls(user, "umsim_atomic_end")) continue;
    if (LLVMIsAPHINode(user) || LLVMTypeOf(user) == ir.none || is_wanted(user)) return true;
  }
  return false;
}

unsigned wait_for(value instruction) {
  if (ir_calls(instruction, "umsim_barrier")) return BARRIER_WAIT;
  if (!ir_calls(instruction, "umsim_atomic_begin") || !is_wanted(instruction)) return 0;
  return is_on_chip(LLVMGetOperand(instruction, 1)) ? 2 * SHARED_WAIT : ATOMIC_WAIT;
}

// The waits for global memory are counted as the program runs.
unsigned wait_in_chain(value instruction) {
  return LLVMIsALoadInst(instruction) && is_on_chip(LLVMGetOperand(instruction, 0)) ? SHARED_WAIT
                                                                                    : 0;
}

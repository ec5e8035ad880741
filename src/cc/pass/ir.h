// Short ways to read and write LLVM's IR, for all the steps of the pass.
#ifndef UMCC_PASS_IR_H
#define UMCC_PASS_IR_H

#include <glib.h>
#include <llvm-c/Core.h>
#include <llvm-c/DebugInfo.h>
#include <llvm-c/Target.h>
#include <llvm-c/TargetMachine.h>
#include <stdbool.h>

typedef LLVMValueRef value;
typedef LLVMTypeRef type;
typedef LLVMBasicBlockRef basic_block;

// The index of an attribute of the function itself. A parameter's is its position from 1.
#define IR_WHOLE ((unsigned)LLVMAttributeFunctionIndex)

// One for the process; ir_start and ir_aim_at fill it.
extern struct ir {
  LLVMContextRef context;
  LLVMBuilderRef builder;
  LLVMTargetMachineRef machine;
  LLVMTargetDataRef layout;
  type none, i1, i8, i32, i64, pointer;
} ir;

void ir_start(void);
void ir_aim_at(LLVMModuleRef host, bool optimises);  // at the processor that clang made it for

// Reads bitcode or text. That it cannot is a usage error.
LLVMModuleRef ir_read(const char *path);
LLVMModuleRef ir_parse(const char *text);

// Runs LLVM's own passes, named as for its `opt`.
void ir_run(LLVMModuleRef module, const char *passes);

// Walking -----------------------------------------------------------------------------------------
// The body of each loop may add to what is walked, and may erase the item that it has.

#define IR_WALK(each, first, next)                            \
  for (__typeof__(first)(each) = (first), each##_next = NULL; \
       (each) && (each##_next = next(each), true); (each) = each##_next)

value ir_next_definition(value function);
value ir_first_definition(LLVMModuleRef module);
value ir_first_instruction(value function);
value ir_next_instruction(value instruction);  // in its function

#define FOR_EACH_FUNCTION(each, module) \
  IR_WALK(each, LLVMGetFirstFunction(module), LLVMGetNextFunction)
#define FOR_EACH_DEFINITION(each, module) \
  IR_WALK(each, ir_first_definition(module), ir_next_definition)
#define FOR_EACH_GLOBAL(each, module) IR_WALK(each, LLVMGetFirstGlobal(module), LLVMGetNextGlobal)
#define FOR_EACH_BLOCK(each, function) \
  IR_WALK(each, LLVMGetFirstBasicBlock(function), LLVMGetNextBasicBlock)
#define FOR_EACH_INSTRUCTION(each, function) \
  IR_WALK(each, ir_first_instruction(function), ir_next_instruction)
#define FOR_EACH_IN_BLOCK(each, block) \
  IR_WALK(each, LLVMGetFirstInstruction(block), LLVMGetNextInstruction)
#define FOR_EACH_USE(each, used) IR_WALK(each, LLVMGetFirstUse(used), LLVMGetNextUse)

// NOLINTBEGIN(bugprone-macro-parentheses): it declares `each`
#define FOR_EACH_ITEM(Type, each, array)           \
  for (Type *each = (Type *)(void *)(array)->data; \
       each && each < (Type *)(void *)(array)->data + (array)->len; each++)
// NOLINTEND(bugprone-macro-parentheses)

// Asking ------------------------------------------------------------------------------------------

const char *ir_name(value named);
LLVMOpcode ir_opcode(value any);  // of an instruction or a constant expression; else 0
value ir_function_of(value instruction);
LLVMModuleRef ir_module_of(value instruction);
value ir_sole_user(value used);  // NULL unless it has exactly one use

uint64_t ir_number_in(value user, unsigned position);  // an operand that is a constant integer

bool ir_is_signed(value arithmetic);  // a sum or a product that promises not to overflow
bool ir_is_call(value any);
value ir_callee(value any);             // NULL unless it calls a function by name
const char *ir_callee_name(value any);  // "" likewise
bool ir_calls(value any, const char *name_or_prefix_with_dot);

bool ir_is_kind(value any, LLVMTypeKind kind);
bool ir_is_pointer(value any);
uint64_t ir_bytes(type of);  // as a load or a store has them
uint64_t ir_room(type of);   // with its padding

// The text of a constant C string, or NULL.
const char *ir_text_at(value pointer);

// The variable, argument or other value that a pointer is an offset from.
value ir_base(value pointer);

// What a getelementptr adds; false if that is not constant.
bool ir_constant_offset(value element_pointer, int64_t *offset);

// The member or the item of a struct or an array that an index of a getelementptr picks.
type ir_part_of(type whole, value index);

value ir_case_of(value switch_instruction, unsigned way);  // from 1; way 0 is the default

unsigned ir_attribute_kind(const char *name);  // 0 if it is not one of LLVM's own
bool ir_has_attribute(value function, const char *name);
LLVMAttributeRef ir_parameter_attribute(value function_or_call, unsigned position,
                                        const char *name);
bool ir_is_local(value global);  // no other object can name it

// What a load, a store or an atomic touches; `address` is NULL for any other instruction.
typedef struct {
  value address, stored;
  uint64_t bytes;
  bool loads, stores;
  bool communicates;  // it is volatile or atomic
} ir_access;

ir_access ir_access_of(value instruction);

// Building ----------------------------------------------------------------------------------------

// Each moves the builder. What it then makes has that instruction's line.
void ir_before(value instruction);
void ir_after(value instruction);
void ir_at_start(basic_block block);  // after its phis, and after the entry's variables

value ir_i32(uint64_t number);
value ir_i64(uint64_t number);
value ir_null(void);
value ir_string(LLVMModuleRef module, const char *text);  // NULL gives a null pointer
value ir_offset(value pointer, value bytes);
value ir_local(value function, type of);

// Between any scalar and its bits in an i64.
value ir_to_bits(value scalar);
value ir_from_bits(value bits, type wanted);

// Calls a function, which it declares if need be, with the arguments up to NULL.
value ir_call(type result, const char *name, ...) G_GNUC_NULL_TERMINATED;

value ir_add_function(LLVMModuleRef module, const char *name, type result, const type *parameters,
                      unsigned count);  // with the builder in its first block
value ir_add_global(LLVMModuleRef module, const char *name, value initial, bool is_constant);

void ir_replace(value instruction, value with);  // and erases it
void ir_rename(value named, const char *name);
void ir_make_local(value global);
void ir_add_attribute(value function_or_call, const char *name);
void ir_add_text_attribute(value function, unsigned index, const char *name, const char *text);
void ir_keep_from_memory(value function);  // it touches none of the program's
void ir_remove_attribute(value function_or_call, unsigned index, const char *name);

// A note on an instruction, which its inlined copies keep. ir_note gives NULL if there is none.
void ir_set_note(value instruction, const char *kind, const char *text);
const char *ir_note(value instruction, const char *kind);

#endif

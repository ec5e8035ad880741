#include "cc/pass/ir.h"

#include <llvm-c/IRReader.h>
#include <llvm-c/Transforms/PassBuilder.h>
#include <llvm/Config/llvm-config.h>
#include <string.h>

#include "cli/common/usage.h"

enum { LONGEST_SEARCH = 32 };

struct ir ir;

void ir_start(void) {
  if (ir.context) return;
  ir.context = LLVMContextCreate();
  ir.builder = LLVMCreateBuilderInContext(ir.context);
  ir.none = LLVMVoidTypeInContext(ir.context);
  ir.i1 = LLVMInt1TypeInContext(ir.context);
  ir.i8 = LLVMInt8TypeInContext(ir.context);
  ir.i32 = LLVMInt32TypeInContext(ir.context);
  ir.i64 = LLVMInt64TypeInContext(ir.context);
  ir.pointer = LLVMPointerTypeInContext(ir.context, 0);
}

void ir_aim_at(LLVMModuleRef host, bool optimises) {
  if (ir.machine) return;
  LLVMInitializeAllTargetInfos();
  LLVMInitializeAllTargets();
  LLVMInitializeAllTargetMCs();
  LLVMInitializeAllAsmPrinters();
  LLVMInitializeAllAsmParsers();
  char *problem = NULL;
  LLVMTargetRef target = NULL;
  if (LLVMGetTargetFromTriple(LLVMGetTarget(host), &target, &problem))
    tool_usage_error("%s", problem);
  ir.machine = LLVMCreateTargetMachine(target, LLVMGetTarget(host), "", "",
                                       optimises ? LLVMCodeGenLevelDefault : LLVMCodeGenLevelNone,
                                       LLVMRelocPIC, LLVMCodeModelDefault);
  ir.layout = LLVMCreateTargetDataLayout(ir.machine);
}

static LLVMModuleRef parse(LLVMMemoryBufferRef buffer) {
  LLVMModuleRef module = NULL;
  char *problem = NULL;
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"  // its heir came with LLVM 22
  if (LLVMParseIRInContext(ir.context, buffer, &module, &problem)) tool_usage_error("%s", problem);
  return module;
}

LLVMModuleRef ir_read(const char *path) {
  LLVMMemoryBufferRef buffer = NULL;
  char *problem = NULL;
  if (LLVMCreateMemoryBufferWithContentsOfFile(path, &buffer, &problem))
    tool_usage_error("cannot read '%s': %s; build or install umlab again", path, problem);
  return parse(buffer);
}

LLVMModuleRef ir_parse(const char *text) {
  return parse(LLVMCreateMemoryBufferWithMemoryRangeCopy(text, strlen(text), "text"));
}

// Unrolled loops would multiply the checks, and take long to compile.
void ir_run(LLVMModuleRef module, const char *passes) {
  LLVMPassBuilderOptionsRef options = LLVMCreatePassBuilderOptions();
  LLVMPassBuilderOptionsSetLoopUnrolling(options, false);
  LLVMPassBuilderOptionsSetLoopInterleaving(options, false);
  LLVMErrorRef error = LLVMRunPasses(module, passes, ir.machine, options);
  if (error) g_error("%s", LLVMGetErrorMessage(error));
  LLVMDisposePassBuilderOptions(options);
}

// Walking -----------------------------------------------------------------------------------------

static value definition_from(value function) {
  while (function && LLVMIsDeclaration(function)) function = LLVMGetNextFunction(function);
  return function;
}

value ir_first_definition(LLVMModuleRef module) {
  return definition_from(LLVMGetFirstFunction(module));
}

value ir_next_definition(value function) {
  return definition_from(LLVMGetNextFunction(function));
}

value ir_first_instruction(value function) {
  return LLVMGetFirstInstruction(LLVMGetFirstBasicBlock(function));
}

value ir_next_instruction(value instruction) {
  value next = LLVMGetNextInstruction(instruction);
  basic_block block = next ? NULL : LLVMGetNextBasicBlock(LLVMGetInstructionParent(instruction));
  return block ? LLVMGetFirstInstruction(block) : next;
}

// Asking ------------------------------------------------------------------------------------------

const char *ir_name(value named) {
  size_t length = 0;
  const char *name = LLVMGetValueName2(named, &length);
  return length > 0 ? name : "";
}

LLVMOpcode ir_opcode(value any) {
  return LLVMIsAConstantExpr(any) ? LLVMGetConstOpcode(any) : LLVMGetInstructionOpcode(any);
}

value ir_function_of(value instruction) {
  return LLVMGetBasicBlockParent(LLVMGetInstructionParent(instruction));
}

LLVMModuleRef ir_module_of(value instruction) {
  return LLVMGetGlobalParent(ir_function_of(instruction));
}

value ir_sole_user(value used) {
  LLVMUseRef use = LLVMGetFirstUse(used);
  return use && !LLVMGetNextUse(use) ? LLVMGetUser(use) : NULL;
}

// Before LLVM 18, an instruction tells this only by being printed.
uint64_t ir_number_in(value user, unsigned position) {
  return LLVMConstIntGetZExtValue(LLVMGetOperand(user, position));
}

bool ir_is_signed(value arithmetic) {
  value copy = LLVMInstructionClone(arithmetic);
  for (unsigned i = 0; i < 2; i++)
    LLVMSetOperand(copy, i, LLVMGetUndef(LLVMTypeOf(LLVMGetOperand(arithmetic, i))));
  LLVMInstructionSetDebugLoc(copy, NULL);
  char *text = LLVMPrintValueToString(copy);
  const bool is_signed = strstr(text, " nsw ");
  LLVMDisposeMessage(text);
  LLVMDeleteInstruction(copy);
  return is_signed;
}

bool ir_is_call(value any) {
  return LLVMIsACallInst(any) || LLVMIsAInvokeInst(any);
}

value ir_callee(value any) {
  value called = ir_is_call(any) ? LLVMGetCalledValue(any) : NULL;
  return LLVMIsAFunction(LLVMIsAGlobalAlias(called) ? LLVMAliasGetAliasee(called) : called);
}

const char *ir_callee_name(value any) {
  return ir_callee(any) ? ir_name(ir_callee(any)) : "";
}

bool ir_calls(value any, const char *name_or_prefix_with_dot) {
  return g_str_has_suffix(name_or_prefix_with_dot, ".")
             ? g_str_has_prefix(ir_callee_name(any), name_or_prefix_with_dot)
             : g_str_equal(ir_callee_name(any), name_or_prefix_with_dot);
}

bool ir_is_kind(value any, LLVMTypeKind kind) {
  return LLVMGetTypeKind(LLVMTypeOf(any)) == kind;
}

bool ir_is_pointer(value any) {
  return ir_is_kind(any, LLVMPointerTypeKind);
}

uint64_t ir_bytes(type of) {
  return LLVMStoreSizeOfType(ir.layout, of);
}

uint64_t ir_room(type of) {
  return LLVMABISizeOfType(ir.layout, of);
}

const char *ir_text_at(value pointer) {
  while (ir_opcode(pointer) == LLVMAddrSpaceCast) pointer = LLVMGetOperand(pointer, 0);
  const bool is_constant = LLVMIsAGlobalVariable(pointer) && LLVMIsGlobalConstant(pointer);
  value bytes = is_constant ? LLVMGetInitializer(pointer) : NULL;
  size_t length = 0;
  if (!LLVMIsAConstantDataArray(bytes) || !LLVMIsConstantString(bytes)) return NULL;
  const char *text = LLVMGetAsString(bytes, &length);
  return text[length - 1] == '\0' ? text : NULL;
}

// A pointer that walks through a loop meets itself again, which tells nothing: that gives NULL.
static value base_of(value pointer, value *met, unsigned *count) {
  while (ir_opcode(pointer) == LLVMGetElementPtr) pointer = LLVMGetOperand(pointer, 0);
  if (!LLVMIsAPHINode(pointer) && !LLVMIsASelectInst(pointer)) return pointer;
  for (unsigned i = 0; i < *count; i++)
    if (met[i] == pointer) return NULL;
  if (*count == LONGEST_SEARCH) return pointer;
  met[(*count)++] = pointer;
  value common = NULL;
  for (int i = LLVMIsASelectInst(pointer) != NULL; i < LLVMGetNumOperands(pointer); i++) {
    value base = base_of(LLVMGetOperand(pointer, (unsigned)i), met, count);
    if (base && common && base != common) return pointer;
    if (base) common = base;
  }
  return common;
}

value ir_base(value pointer) {
  value met[LONGEST_SEARCH];
  unsigned count = 0;
  value base = base_of(pointer, met, &count);
  return base ? base : pointer;
}

bool ir_constant_offset(value element_pointer, int64_t *offset) {
  type within = LLVMGetGEPSourceElementType(element_pointer);
  *offset = 0;
  for (int i = 1; i < LLVMGetNumOperands(element_pointer); i++) {
    value index = LLVMGetOperand(element_pointer, (unsigned)i);
    if (!LLVMIsAConstantInt(index)) return false;
    const int64_t number = LLVMConstIntGetSExtValue(index);
    const bool is_member = i > 1 && LLVMGetTypeKind(within) == LLVMStructTypeKind;
    if (is_member) *offset += (int64_t)LLVMOffsetOfElement(ir.layout, within, (unsigned)number);
    if (i > 1) within = ir_part_of(within, index);
    if (!is_member) *offset += number * (int64_t)ir_room(within);
  }
  return true;
}

type ir_part_of(type whole, value index) {
  return LLVMGetTypeKind(whole) == LLVMStructTypeKind
             ? LLVMStructGetTypeAtIndex(whole, (unsigned)LLVMConstIntGetZExtValue(index))
             : LLVMGetElementType(whole);
}

value ir_case_of(value switch_instruction, unsigned way) {
#if LLVM_VERSION_MAJOR >= 22
  return LLVMGetSwitchCaseValue(switch_instruction, way);
#else
  return LLVMGetOperand(switch_instruction, 2 * way);
#endif
}

unsigned ir_attribute_kind(const char *name) {
  return LLVMGetEnumAttributeKindForName(name, strlen(name));
}

bool ir_has_attribute(value function, const char *name) {
  return LLVMGetEnumAttributeAtIndex(function, IR_WHOLE, ir_attribute_kind(name));
}

LLVMAttributeRef ir_parameter_attribute(value function_or_call, unsigned position,
                                        const char *name) {
  if (!LLVMIsAFunction(function_or_call))
    return LLVMGetCallSiteEnumAttribute(function_or_call, position + 1, ir_attribute_kind(name));
  return ir_attribute_kind(name)
             ? LLVMGetEnumAttributeAtIndex(function_or_call, position + 1, ir_attribute_kind(name))
             : LLVMGetStringAttributeAtIndex(function_or_call, position + 1, name,
                                             (unsigned)strlen(name));
}

bool ir_is_local(value global) {
  return LLVMGetLinkage(global) == LLVMInternalLinkage ||
         LLVMGetLinkage(global) == LLVMPrivateLinkage;
}

ir_access ir_access_of(value instruction) {
  const LLVMOpcode opcode = LLVMGetInstructionOpcode(instruction);
  const bool is_update = opcode == LLVMAtomicRMW || opcode == LLVMAtomicCmpXchg;
  if (opcode != LLVMLoad && opcode != LLVMStore && !is_update) return (ir_access){0};
  value stored = opcode == LLVMLoad ? NULL : LLVMGetOperand(instruction, is_update);
  return (ir_access){.address = LLVMGetOperand(instruction, opcode == LLVMStore),
                     .stored = stored,
                     .bytes = ir_bytes(LLVMTypeOf(stored ? stored : instruction)),
                     .loads = opcode != LLVMStore,
                     .stores = opcode != LLVMLoad,
                     .communicates = is_update || LLVMGetVolatile(instruction) ||
                                     LLVMGetOrdering(instruction) != LLVMAtomicOrderingNotAtomic};
}

// The half of ir.h that changes the IR.
#include <string.h>

#include "cc/pass/ir.h"

enum { MOST_ARGUMENTS = 12 };

// A call that can be inlined must have a line if its function has any, so 0 stands for none.
static void take_line_of(value instruction) {
  LLVMMetadataRef line = LLVMInstructionGetDebugLoc(instruction);
  LLVMMetadataRef scope = LLVMGetSubprogram(ir_function_of(instruction));
  if (!line && scope) line = LLVMDIBuilderCreateDebugLocation(ir.context, 0, 0, scope, NULL);
  LLVMSetCurrentDebugLocation2(ir.builder, line);
}

void ir_before(value instruction) {
  LLVMPositionBuilderBefore(ir.builder, instruction);
  take_line_of(instruction);
}

void ir_after(value instruction) {
  LLVMPositionBuilderBefore(ir.builder, LLVMGetNextInstruction(instruction));
  take_line_of(instruction);
}

void ir_at_start(basic_block block) {
  value first = LLVMGetFirstInstruction(block);
  while (LLVMIsAPHINode(first) || LLVMIsALandingPadInst(first) || LLVMIsAAllocaInst(first))
    first = LLVMGetNextInstruction(first);
  ir_before(first);
}

value ir_i32(uint64_t number) {
  return LLVMConstInt(ir.i32, number & UINT32_MAX, false);
}

value ir_i64(uint64_t number) {
  return LLVMConstInt(ir.i64, number, false);
}

value ir_null(void) {
  return LLVMConstNull(ir.pointer);
}

// Named after its text, so that each is made once.
value ir_string(LLVMModuleRef module, const char *text) {
  if (!text) return ir_null();
  g_autofree char *name = g_strconcat("umsim.text.", text, NULL);
  value string = LLVMGetNamedGlobal(module, name);
  if (string) return string;
  string = ir_add_global(module, name,
                         LLVMConstStringInContext(ir.context, text, (unsigned)strlen(text), false),
                         true);
  LLVMSetLinkage(string, LLVMPrivateLinkage);
  LLVMSetAlignment(string, 1);
  return string;
}

value ir_offset(value pointer, value bytes) {
  return LLVMBuildGEP2(ir.builder, ir.i8, pointer, &bytes, 1, "");
}

value ir_local(value function, type of) {
  LLVMBuilderRef own = LLVMCreateBuilderInContext(ir.context);
  LLVMPositionBuilderBefore(own, ir_first_instruction(function));
  value local = LLVMBuildAlloca(own, of, "");
  LLVMDisposeBuilder(own);
  return local;
}

static type integer_as_wide_as(type other) {
  return LLVMIntTypeInContext(ir.context, (unsigned)LLVMSizeOfTypeInBits(ir.layout, other));
}

value ir_to_bits(value scalar) {
  if (ir_is_pointer(scalar)) return LLVMBuildPtrToInt(ir.builder, scalar, ir.i64, "");
  value whole = LLVMBuildBitCast(ir.builder, scalar, integer_as_wide_as(LLVMTypeOf(scalar)), "");
  return LLVMBuildIntCast2(ir.builder, whole, ir.i64, false, "");
}

value ir_from_bits(value bits, type wanted) {
  if (wanted == ir.pointer) return LLVMBuildIntToPtr(ir.builder, bits, wanted, "");
  value whole = LLVMBuildIntCast2(ir.builder, bits, integer_as_wide_as(wanted), false, "");
  return LLVMBuildBitCast(ir.builder, whole, wanted, "");
}

value ir_call(type result, const char *name, ...) {
  value arguments[MOST_ARGUMENTS];
  type types[MOST_ARGUMENTS];
  unsigned count = 0;
  va_list given;
  va_start(given, name);
  for (value next; (next = va_arg(given, value)); count++) {
    g_assert(count < MOST_ARGUMENTS);
    arguments[count] = next;
    types[count] = LLVMTypeOf(next);
  }
  va_end(given);
  LLVMModuleRef module =
      LLVMGetGlobalParent(LLVMGetBasicBlockParent(LLVMGetInsertBlock(ir.builder)));
  type signature = LLVMFunctionType(result, types, count, false);
  value function = LLVMGetNamedFunction(module, name);
  if (!function) function = LLVMAddFunction(module, name, signature);
  g_assert(LLVMGlobalGetValueType(function) == signature);
  return LLVMBuildCall2(ir.builder, signature, function, arguments, count, "");
}

value ir_add_function(LLVMModuleRef module, const char *name, type result, const type *parameters,
                      unsigned count) {
  value added =
      LLVMAddFunction(module, name, LLVMFunctionType(result, (type *)parameters, count, false));
  LLVMSetLinkage(added, LLVMInternalLinkage);
  LLVMPositionBuilderAtEnd(ir.builder, LLVMAppendBasicBlockInContext(ir.context, added, ""));
  LLVMSetCurrentDebugLocation2(ir.builder, NULL);
  return added;
}

value ir_add_global(LLVMModuleRef module, const char *name, value initial, bool is_constant) {
  value added = LLVMAddGlobal(module, LLVMTypeOf(initial), name);
  LLVMSetInitializer(added, initial);
  LLVMSetGlobalConstant(added, is_constant);
  LLVMSetLinkage(added, LLVMInternalLinkage);
  return added;
}

void ir_replace(value instruction, value with) {
  if (LLVMGetFirstUse(instruction)) LLVMReplaceAllUsesWith(instruction, with);
  LLVMInstructionEraseFromParent(instruction);
}

void ir_rename(value named, const char *name) {
  g_autofree char *copy = g_strdup(name);  // it may be a part of the old one
  LLVMSetValueName2(named, copy, strlen(copy));
}

void ir_make_local(value global) {
  LLVMSetVisibility(global, LLVMDefaultVisibility);
  LLVMSetLinkage(global, LLVMInternalLinkage);
}

void ir_add_attribute(value function_or_call, const char *name) {
  (LLVMIsAFunction(function_or_call) ? LLVMAddAttributeAtIndex : LLVMAddCallSiteAttribute)(
      function_or_call, IR_WHOLE, LLVMCreateEnumAttribute(ir.context, ir_attribute_kind(name), 0));
}

void ir_add_text_attribute(value function, unsigned index, const char *name, const char *text) {
  LLVMAddAttributeAtIndex(function, index,
                          LLVMCreateStringAttribute(ir.context, name, (unsigned)strlen(name), text,
                                                    (unsigned)strlen(text)));
}

void ir_keep_from_memory(value function) {
  enum { ONLY_ITS_OWN = 3 << 2 };  // as LLVM 16 and later spell it
  const bool has_memory = ir_attribute_kind("memory") != 0;
  LLVMAddAttributeAtIndex(
      function, IR_WHOLE,
      LLVMCreateEnumAttribute(ir.context,
                              ir_attribute_kind(has_memory ? "memory" : "inaccessiblememonly"),
                              has_memory ? ONLY_ITS_OWN : 0));
}

void ir_remove_attribute(value function_or_call, unsigned index, const char *name) {
  const bool is_function = LLVMIsAFunction(function_or_call);
  if (ir_attribute_kind(name))
    (is_function ? LLVMRemoveEnumAttributeAtIndex : LLVMRemoveCallSiteEnumAttribute)(
        function_or_call, index, ir_attribute_kind(name));
  else
    (is_function ? LLVMRemoveStringAttributeAtIndex : LLVMRemoveCallSiteStringAttribute)(
        function_or_call, index, name, (unsigned)strlen(name));
}

static unsigned note_kind(const char *kind) {
  return LLVMGetMDKindIDInContext(ir.context, kind, (unsigned)strlen(kind));
}

void ir_set_note(value instruction, const char *kind, const char *text) {
  LLVMMetadataRef string = LLVMMDStringInContext2(ir.context, text, strlen(text));
  LLVMSetMetadata(instruction, note_kind(kind),
                  LLVMMetadataAsValue(ir.context, LLVMMDNodeInContext2(ir.context, &string, 1)));
}

const char *ir_note(value instruction, const char *kind) {
  value node = LLVMGetMetadata(instruction, note_kind(kind)), string = NULL;
  if (!node) return NULL;
  unsigned length = 0;
  LLVMGetMDNodeOperands(node, &string);
  const char *text = LLVMGetMDString(string, &length);
  g_autofree char *ended = g_strndup(text, length);
  return g_intern_string(ended);
}

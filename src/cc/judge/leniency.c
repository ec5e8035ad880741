// The judge has let the program pass, so what clang still objects to is a matter of spelling. Each
// of its errors about sides is cured where it stands:
//
//   a __device__ function names a host one, unused or in a sizeof    it becomes __host__ too
//   a kernel does, in a sizeof or a discarded branch                 its body goes into a lambda
//   host code names a __device__ function in a decltype              that becomes __host__ too
//   a __host__ __device__ function calls a host function             on the GPU, that call stops
//   a __shared__ variable has a constructor                          it goes into a union
//
// clang would also take declarations of one function with different qualifiers for two functions,
// without a word. So each gets those that it lacks.
#include "cc/judge/leniency.h"

#include <stdlib.h>
#include <string.h>

#include "cc/judge/spaces.h"
#include "cli/common/pattern.h"

#define BOTH_SIDES " __attribute__((host, device)) "

typedef struct {
  const tree *program;
  GArray *functions, *shared;  // all the program's declarations of those
  GArray *calls, *names;  // its expressions that call, and those that name a __shared__ variable
  GHashTable *widened, *cured;  // functions that become __host__ too; whatever has been edited
} respelling;

// Of each error about sides, with its notes, this keeps the line that tells where to cure it.
void add_lenient_errors(GString *errors, const char *messages) {
  const GRegex *form = compiled("(?m)^.*:\\d+: error: .*\n(?:(?!.*:\\d+: error: ).*\n)*");
  g_autoptr(GMatchInfo) match = NULL;
  for (g_regex_match(form, messages, 0, &match); g_match_info_matches(match);
       g_match_info_next(match, NULL)) {
    g_autofree char *block = g_match_info_fetch(match, 0);
    if (!matches("(error|note): .*__(host|device|shared)__", block) ||
        strstr(block, "cannot overload"))
      continue;
    const char *note = strstr(block, "call to __device__ function from __host__ function");
    const char *start = note ? g_strrstr_len(block, note - block, "\n") + 1 : block;
    g_autofree char *line = g_strndup(start, strcspn(start, "\n") + 1);
    if (!strstr(errors->str, line)) g_string_append(errors, line);
  }
}

static enum CXChildVisitResult collect(CXCursor node, G_GNUC_UNUSED CXCursor parent, void *data) {
  respelling *all = data;
  if (!tree_token(all->program, node)) return CXChildVisit_Continue;
  const CXCursor named = node.kind == CXCursor_DeclRefExpr ? clang_getCursorReferenced(node) : node;
  if (node_is_function(node)) g_array_append_val(all->functions, node);
  if (node.kind == CXCursor_CallExpr) g_array_append_val(all->calls, node);
  if (named.kind == CXCursor_VarDecl && qualifiers_of(all->program, named) & SAYS_SHARED)
    g_array_append_val(node.kind == CXCursor_VarDecl ? all->shared : all->names, node);
  return CXChildVisit_Recurse;
}

static bool is_on(const token *at, const token *line) {
  return at && at->file == line->file && at->line == line->line;
}

// Functions ---------------------------------------------------------------------------------------

// Its opening brace, or NULL. A template that nothing uses has no body in the tree.
static token *body_of(const respelling *all, CXCursor function) {
  token *at = tree_token(all->program, function);
  while (at->kind != TOKEN_EDGE && !token_is(at, ";") &&
         (!token_is(at, "{") || token_is_any(token_skip(at), ", {")))
    at = token_skip(at);
  return token_is(at, "{") ? at : NULL;
}

static bool reaches(const respelling *all, CXCursor function, const token *line) {
  const token *name = tree_token(all->program, function);
  const token *body =
      name->file == line->file && name->line <= line->line ? body_of(all, function) : NULL;
  return body && line->line <= body->partner->line;
}

static void stop_in_body(const respelling *all, CXCursor function, const char *callee) {
  token *body = body_of(all, function);
  g_autofree char *stop =
      g_strdup_printf("{ ::umsim::host_only<void>(\"%s\"); __builtin_unreachable();", callee);
  token_erase(body + 1, body->partner - 1);
  token_replace(body, stop);
}

// A call that makes an object brings its destructor along, so then the whole function stops.
static void stop_at_host_call(respelling *all, CXCursor function, const token *line,
                              const char *callee) {
  bool is_cured = false;
  FOR_EACH_NODE(call, all->calls) {
    token *first = tree_first_token(all->program, *call),
          *last = tree_last_token(all->program, *call);
    if (!first || !last || first->file != line->file || first->line > line->line ||
        last->line < line->line || !g_str_has_prefix(callee, node_name(*call)) ||
        !token_is(last, ")") || node_type(*call).kind == CXType_Record)
      continue;
    is_cured = true;
    if (!node_set_add(all->cured, *call)) continue;
    g_autofree char *closing = g_strdup_printf(")>(\"%s\")", callee);
    token_wrap(first, last, "::umsim::host_only<decltype(", closing);
  }
  if (!is_cured) stop_in_body(all, function, callee);
}

// nvcc leaves out a constructor that does nothing.
static void widen_empty_constructors(respelling *all, const char *class) {
  FOR_EACH_NODE(function, all->functions) {
    if (g_str_equal(node_name(*function), class) && node_is_empty_constructor(*function))
      node_set_add(all->widened, clang_getCanonicalCursor(*function));
  }
}

static void cure_function(respelling *all, const token *line, const char *error, const char *name,
                          bool is_gpu_side) {
  if (matches("constructor", error)) widen_empty_constructors(all, name);
  if (matches("constructor", error) && g_hash_table_size(all->widened) > 0) return;
  CXCursor innermost = clang_getNullCursor();  // of those for both sides
  FOR_EACH_NODE(function, all->functions) {
    if (!reaches(all, *function, line)) continue;
    const execution_space space = space_of(all->program, *function);
    token *body = body_of(all, *function);
    if (space == ON_BOTH) innermost = *function;
    if (space == ON_DEVICE) node_set_add(all->widened, clang_getCanonicalCursor(*function));
    if (space == AS_KERNEL && node_set_add(all->cured, *function))
      token_wrap(body, body->partner, "{ [&]" BOTH_SIDES "()", "(); }");
  }
  if (is_gpu_side && !clang_Cursor_isNull(innermost) &&
      strstr(error, "in __host__ __device__ function"))
    stop_at_host_call(all, innermost, line, name);
}

static token *after_template_heads(token *at) {
  while (token_is(at, "template") && token_other_angle(at + 1)) at = token_other_angle(at + 1) + 1;
  if (token_is(at, "extern") && at[1].kind == TOKEN_LITERAL) at += 2;
  return token_is(at, "[") ? token_skip(at) : at;
}

// A declaration also shows the attributes of those before it.
static unsigned own_qualifiers(const respelling *all, CXCursor function) {
  const token *first = tree_first_token(all->program, function);
  while (!token_is_any(first - 1, "; } {") && first[-1].kind != TOKEN_EDGE) first--;
  unsigned own = 0;
  g_autoptr(GArray) attributes = node_attributes(function);
  FOR_EACH_NODE(attribute, attributes) {
    if (tree_token(all->program, *attribute) >= first) own |= qualifier_of(*attribute);
  }
  return own;
}

static void complete_qualifiers(const respelling *all, CXCursor function) {
  const CXCursor first = clang_getCanonicalCursor(function);
  if (!tree_token(all->program, first) || !tree_first_token(all->program, function)) return;
  unsigned wanted = qualifiers_of(all->program, function);
  if (g_hash_table_contains(all->widened, &first)) wanted |= SAYS_HOST | SAYS_DEVICE;
  const unsigned lacking = wanted & ~own_qualifiers(all, function);
  if (!lacking || wanted == SAYS_HOST) return;
  token *start = after_template_heads(tree_first_token(all->program, function));
  token_wrap(start, start,
             lacking & SAYS_GLOBAL ? " __attribute__((global)) "
             : wanted & SAYS_HOST  ? BOTH_SIDES
                                   : " __attribute__((device)) ",
             "");
}

// The host never calls it, and could not compile it. A body that gives the result's type has to
// stay.
static void empty_for_host(const respelling *all, CXCursor function) {
  const CXCursor first = clang_getCanonicalCursor(function);
  token *body = body_of(all, function);
  if (!body || !g_hash_table_contains(all->widened, &first) ||
      space_of(all->program, function) != ON_DEVICE)
    return;
  for (const token *at = tree_first_token(all->program, function);
       at < tree_token(all->program, function); at++)
    if (token_is_any(at, "auto constexpr")) return;
  token_erase(body + 1, body->partner - 1);
}

// Variables ---------------------------------------------------------------------------------------

// Takes `__attribute__((word))`, or the word alone, out of the declaration of `name`.
static void replace_specifier(token *name, const char *word, const char *with) {
  for (token *at = name; at->kind != TOKEN_EDGE && !token_is_any(at, "; { }"); at--) {
    if (!token_is(at, word)) continue;
    const bool is_attribute = token_is(at - 3, "__attribute__");
    token_erase(is_attribute ? at - 3 : at, is_attribute ? at + 2 : at);
    token_replace(at, with);
  }
}

// `__shared__ T a[4];` becomes `typedef T a_type[4]; __shared__ unconstructed<a_type> a;`.
static void leave_unconstructed(const respelling *all, CXCursor variable) {
  token *name = tree_token(all->program, variable), *end = name;
  while (!token_is(end, ";") && end->kind != TOKEN_EDGE) end = token_skip(end);
  g_autofree char *type = g_strdup_printf("umsim_%s_%d", node_name(variable), name->line);
  g_autofree char *again = g_strdup_printf(
      " __attribute__((shared)) ::umsim::unconstructed<%s> %s;", type, node_name(variable));
  replace_specifier(name, "__shared__", " typedef ");
  replace_specifier(name, "static", " ");
  token_replace(name, type);
  token_wrap(end, end, "", again);
  FOR_EACH_NODE(use, all->names) {
    token *at = tree_token(all->program, *use);
    if (tree_token(all->program, clang_getCursorReferenced(*use)) == name && !at->after)
      token_wrap(at, at, "", ".value");
  }
}

// `extern __shared__ int *p;` is a pointer that lies at the start of the dynamic memory.
static void make_array_of(const respelling *all, CXCursor variable) {
  token *name = tree_token(all->program, variable);
  token_wrap(name, name, "(", "[])");
  FOR_EACH_NODE(use, all->names) {
    token *at = tree_token(all->program, *use);
    if (tree_token(all->program, clang_getCursorReferenced(*use)) == name && !at->after)
      token_wrap(at, at, "", "[0]");
  }
}

// Returns whether the line declares any.
static bool cure_variables(respelling *all, const token *line, const char *error) {
  bool has_any = false;
  FOR_EACH_NODE(variable, all->shared) {
    token *name = tree_token(all->program, *variable);
    if (!is_on(name, line) || !matches("__shared__|__device__.* local variable|constructor", error))
      continue;
    has_any = true;
    replace_specifier(name, "__device__", " ");
    const bool is_extern = clang_Cursor_getStorageClass(*variable) == CX_SC_Extern;
    if (is_extern && matches("cannot be 'extern'", error) && node_set_add(all->cured, *variable))
      make_array_of(all, *variable);
    if (!is_extern && matches("initiali", error) && node_set_add(all->cured, *variable))
      leave_unconstructed(all, *variable);
  }
  return has_any;
}

void respell(const tree *program, bool is_gpu_side, const char *errors) {
  g_autoptr(GArray) functions = g_array_new(FALSE, FALSE, sizeof(CXCursor)),
                    shared = g_array_copy(functions);
  g_autoptr(GArray) calls = g_array_copy(functions), names = g_array_copy(functions);
  g_autoptr(GHashTable) widened = node_set_new(), cured = node_set_new();
  respelling all = {program, functions, shared, calls, names, widened, cured};
  clang_visitChildren(clang_getTranslationUnitCursor(program->unit), collect, &all);

  const GRegex *form = compiled(
      "(?m)^(.*):(\\d+):\\d+: (?:error|note): ([^'\\n]*(?:'(?:[^'\\n]*::)?([^'\\n]*))?.*)");
  g_autoptr(GMatchInfo) match = NULL;
  for (g_regex_match(form, errors, 0, &match); g_match_info_matches(match);
       g_match_info_next(match, NULL)) {
    g_auto(GStrv) parts = g_match_info_fetch_all(match);
    const token line = {.file = g_intern_string(parts[1]), .line = (int)strtol(parts[2], NULL, 10)};
    if (!cure_variables(&all, &line, parts[3]))
      cure_function(&all, &line, parts[3], parts[4] ? parts[4] : "", is_gpu_side);
  }
  FOR_EACH_NODE(function, functions) {
    complete_qualifiers(&all, *function);
    if (!is_gpu_side) empty_for_host(&all, *function);
  }
}

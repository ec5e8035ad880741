// A CUDA file goes through these steps. A C or C++ file has one side, and is not judged.
//
//   compile      each side to IR, with clang; those two run while umcc judges
//   judge        by nvcc's rules, on libclang's tree of the preprocessed text (judge/)
//   respell      and compile again, if nvcc takes what clang does not, or the advisor wants spots
//   pass         from the IR to an object (pass/)
#include "cc/compile.h"

#include <stdio.h>
#include <string.h>
#include <umlab/output.h>

#include "cc/defaults.h"
#include "cc/headers.h"
#include "cc/judge/leniency.h"
#include "cc/judge/walk.h"
#include "cc/library_errors.h"
#include "cc/messages.h"
#include "cc/recipe.h"
#include "cc/spots/spots.h"
#include "cc/syntax/launches.h"
#include "cc/unsupported.h"
#include "cli/common/pattern.h"
#include "cli/common/tool.h"

language language_of(const options *given, const char *file) {
  if (matches("(?i)\\.(o|obj|lo|a|so[.0-9]*)$", file)) return LANGUAGE_NONE;
  g_autofree char *name =
      given->language ? g_strconcat(".", given->language, NULL) : g_strdup(file);
  if (matches("(?i)\\.cu$", name)) return LANGUAGE_CUDA;
  if (g_str_has_suffix(name, ".c") && (given->language || given->posing != AS_GXX))
    return LANGUAGE_C;
  if (matches("(?i)\\.(c|cc|cpp|cxx|c\\+\\+)$", name)) return LANGUAGE_CXX;
  if (given->posing >= AS_GCC && !given->language) return LANGUAGE_NONE;
  if (given->language) tool_usage_error("-x is '%s'; it must be cu, c or c++", given->language);
  tool_usage_error("'%s' is no .cu, .c, .cpp, .o or .a file; -x cu reads any file as CUDA", file);
}

char *read_source(const char *file) {
  char *text = NULL;
  size_t length = 0;
  if (!g_file_test(file, G_FILE_TEST_EXISTS)) tool_usage_error("there is no file '%s'", file);
  if (!g_file_test(file, G_FILE_TEST_IS_REGULAR) ||
      !g_file_get_contents(file, &text, &length, NULL))
    tool_usage_error("cannot read '%s' as a file", file);
  if (strlen(text) < length) tool_usage_error("'%s' is not plain text; save it as UTF-8", file);
  return text;
}

static void write_text(const char *path, const char *text) {
  um_output output;
  const char *reason = um_output_open(&output, path);
  if (!reason) fputs(text, output.file);
  if (!reason) reason = um_output_commit(&output);
  if (reason) tool_usage_error("cannot write '%s': %s", path, reason);
}

// Prints why a step failed: `better` if there is one, which this frees. Returns false.
static bool fail(const char *messages, char *better) {
  g_autofree char *pasted = explain_pasted_text(messages), *shorter = move_library_errors(messages);
  g_autofree char *plain = without_our_headers(shorter);
  fputs(pasted ? pasted : better ? better : plain, stderr);
  g_free(better);
  return false;
}

// One side of the file.
typedef struct {
  char *text;  // preprocessed; NULL until that is needed
  source *code;
  tree *program;
  bool was_retyped;  // the text is no longer what clang has compiled
  char *ir;
  running_command compiling;
  command_result compiled;
} reading;

typedef struct {
  const job *work;
  side count;  // of its sides
  reading sides[SIDES];
  bool asks_architecture;
} unit;

static void finish_compiling(unit *file) {
  for (reading *each = file->sides; each < file->sides + file->count; each++) {
    if (!each->compiling.child) continue;
    command_result_clear(&each->compiled);
    each->compiled = command_finish(each->compiling);
    each->compiling.child = 0;
  }
}

static void unit_clear(unit *file) {
  finish_compiling(file);
  for (reading *each = file->sides; each < file->sides + file->count; each++) {
    g_clear_pointer(&each->program, tree_free);
    g_clear_pointer(&each->code, source_free);
    command_result_clear(&each->compiled);
    g_free(each->text), g_free(each->ir);
  }
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(unit, unit_clear)

// Reading -----------------------------------------------------------------------------------------

// Even a run that fails shows which headers it found, and a toolkit's is then the cause.
static bool preprocess(unit *file, side which) {
  reading *into = &file->sides[which];
  g_autoptr(command) line = job_to_preprocess(file->work, which);
  if (which == HOST_SIDE) job_add_dependency_flags(file->work, line);
  g_auto(command_result) result = command_finish(command_start(file->work->given, line));
  g_auto(GStrv) folders = take_search_folders(result.messages);
  into->text = g_steal_pointer(&result.output);
  into->code = source_read(into->text, file->work->file);
  char *refusal = refuse_found_headers(into->code, folders);
  if (refusal) return fail("", refusal);
  return result.passed || fail(result.messages, explain_missing_header(result.messages));
}

// In `extern "C"__global__`, clang takes the macro for a suffix of the string, and nvcc does not.
static bool expand_glued_qualifiers(source *code) {
  bool has_any = false;
  for (token *at = code->first; at < code->end; at++) {
    if (at[-1].kind != TOKEN_LITERAL || at[-1].text + at[-1].length != at->text ||
        !token_is(at - 2, "extern") || !token_is_any(at, "__global__ __device__ __host__"))
      continue;
    g_autofree char *expanded =
        g_strdup_printf(" __attribute__((%.*s))", (int)at->length, at->text);
    token_replace(at, expanded);
    has_any = true;
  }
  return has_any;
}

// Takes over the text.
static void read_again(reading *into, char *text, const char *name) {
  source_free(into->code);
  g_free(into->text);
  into->text = text;
  into->code = source_read(text, name);
}

static bool read_tree(unit *file, side which) {
  reading *into = &file->sides[which];
  if (into->program) return true;
  if (!into->text && !preprocess(file, which)) return false;
  into->was_retyped = expand_glued_qualifiers(into->code);
  if (into->was_retyped) read_again(into, source_render(into->code), file->work->file);
  if (join_launch_brackets(into->code)) {
    into->was_retyped = true;
    read_again(into, g_strdup(into->text), file->work->file);
  }
  g_autoptr(command) flags = job_flags_for_libclang(file->work);
  into->program = tree_parse(into->code, flags);
  if (!into->program)
    fprintf(stderr, "%s: error: libclang cannot read this file\n", file->work->file);
  return into->program;
}

static gboolean mentions_architecture(void *path, G_GNUC_UNUSED void *value,
                                      G_GNUC_UNUSED void *data) {
  g_autofree char *text = NULL;
  return g_file_get_contents(path, &text, NULL, NULL) &&
         (strstr(text, "__CUDA_ARCH") || strstr(text, "NV_IS_"));
}

// Unless the program asks which side it is on, one tree serves for both.
static bool judge(unit *file, verdict *found, bool *has_other_errors) {
  file->asks_architecture =
      g_hash_table_find(file->sides[HOST_SIDE].code->files, mentions_architecture, NULL);
  for (side which = HOST_SIDE; which <= (file->asks_architecture ? GPU_SIDE : HOST_SIDE); which++) {
    if (!read_tree(file, which)) return false;
    check_program(found, file->sides[which].program,
                  !file->asks_architecture ? ON_BOTH
                  : which == HOST_SIDE     ? ON_HOST
                                           : ON_DEVICE);
    *has_other_errors |= reword_errors(found);
  }
  return true;
}

// Compiling ---------------------------------------------------------------------------------------

static void start_compiling(unit *file, side which, const char *preprocessed) {
  reading *each = &file->sides[which];
  if (!each->ir) each->ir = g_strdup_printf("%s/side-%d.bc", tool_scratch_folder(), which);
  g_autoptr(command) line = job_to_compile(file->work, which, preprocessed, each->ir);
  each->compiling = command_start(file->work->given, line);
}

// The first side that did not compile, or NULL.
static const reading *failed_side(const unit *file) {
  for (const reading *each = file->sides; each < file->sides + file->count; each++)
    if (!each->compiled.passed) return each;
  return NULL;
}

static void compile_respelt(unit *file, side which, const char *errors, bool marks_spots) {
  reading *each = &file->sides[which];
  if (file->work->kind == LANGUAGE_CUDA) respell(each->program, which == GPU_SIDE, errors);
  if (marks_spots) mark_spots(each->program, file->work->file);
  g_autofree char *text = source_render(each->code);
  g_autofree char *path = g_strdup_printf("%s/side-%d.cui", tool_scratch_folder(), which);
  if (!source_undo(each->code) && !each->was_retyped) return;
  write_text(path, text);
  start_compiling(file, which, path);
}

// clang shows some errors only once others are gone, so this goes on while it has new ones.
static bool compile_leniently(unit *file, GString *errors) {
  enum { MOST_ROUNDS = 8 };
  const reading *host = &file->sides[HOST_SIDE];
  respell(host->program, false, "");
  const bool differs = source_undo(host->code) || host->was_retyped;
  for (int round = 0; round < MOST_ROUNDS && (failed_side(file) || (round == 0 && differs));
       round++) {
    const size_t known = errors->len;
    for (side which = HOST_SIDE; which < SIDES; which++)
      add_lenient_errors(errors, file->sides[which].compiled.messages);
    if (errors->len == known && (round > 0 || !differs)) break;
    if (!read_tree(file, GPU_SIDE)) return false;
    for (side which = HOST_SIDE; which < SIDES; which++)
      compile_respelt(file, which, errors->str, false);
    finish_compiling(file);
  }
  return true;
}

// If the reports do not compile, as where a type is missing for one use of a template, the file
// keeps its first IR and gets no hints. The others still may.
static void compile_with_spots(unit *file, const char *errors) {
  reading *host = &file->sides[HOST_SIDE];
  if (!strstr(host->text, "cudaMallocManaged") || !read_tree(file, HOST_SIDE)) return;
  g_autofree char *plain = g_steal_pointer(&host->ir);
  host->ir = g_strconcat(plain, ".spots.bc", NULL);
  compile_respelt(file, HOST_SIDE, errors, true);
  const bool has_spots = host->compiling.child;
  finish_compiling(file);
  if (has_spots && host->compiled.passed) return;
  if (has_spots)
    fprintf(stderr, "%s: note: no hints can be tried in this file, since marking it gave:\n%.*s\n",
            file->work->file, (int)strcspn(host->compiled.messages, "\n"), host->compiled.messages);
  g_free(host->ir);
  host->ir = g_steal_pointer(&plain);
}

static bool explain_failure(const unit *file, const reading *failed) {
  const source *code = failed->code ? failed->code : file->sides[HOST_SIDE].code;
  char *better = file->count == 1 ? explain_cuda_in_host_file(code) : NULL;
  return fail(failed->compiled.messages,
              better ? better : explain_unknown_names(failed->compiled.messages, code));
}

// A mistake in the C++ comes before the verdicts, since it may be their cause.
static bool compile_sides(unit *file) {
  g_autoptr(verdict) found = verdict_new(file->work->given);
  bool has_other_errors = false;
  for (side which = HOST_SIDE; which < file->count; which++) start_compiling(file, which, NULL);
  if (!preprocess(file, HOST_SIDE) || (file->count > 1 && !judge(file, found, &has_other_errors)))
    return false;
  finish_compiling(file);
  const command_result *first = &file->sides[HOST_SIDE].compiled;
  g_autofree char *warnings = without_our_headers(first->passed ? first->messages : "");
  if (has_other_errors || !verdict_rejects(found)) {
    g_autoptr(GString) errors = g_string_new(NULL);
    if (file->count > 1 && !compile_leniently(file, errors)) return false;
    if (failed_side(file)) return explain_failure(file, failed_side(file));
    fputs(warnings, stderr);
    if (file->work->given->spots) compile_with_spots(file, errors->str);
  }
  verdict_print(found);
  return !verdict_rejects(found);
}

// Thrust 3 has dropped the standards that older programs ask for.
static bool needs_cxx17(const job *work) {
  const char *standard = work->given->standard;
  if (work->kind == LANGUAGE_C || !standard || !matches("\\+\\+(98|03|0x|11|14)", standard))
    return false;
  g_autoptr(command) line = job_to_preprocess(work, HOST_SIDE);
  g_auto(command_result) result = command_finish(command_start(work->given, line));
  return strstr(result.output, "/__cccl/");
}

bool compile(const options *given, const char *name, const char *output) {
  g_autofree char *text = read_source(name);
  g_autoptr(GHashTable) defaults = defaults_read(text, name);
  if (given->no_checks) g_hash_table_insert(defaults, g_strdup("--checks"), g_strdup("0"));
  job work = {given, name, output, language_of(given, name), .defaults = defaults};
  work.needs_cxx17 = needs_cxx17(&work);
  g_auto(unit) file = {&work, .count = work.kind == LANGUAGE_CUDA ? SIDES : 1};
  if (given->wanted == GOAL_PREPROCESSED) {
    if (!preprocess(&file, HOST_SIDE)) return false;
    write_text(output, file.sides[HOST_SIDE].text);
    return true;
  }
  if (!compile_sides(&file)) return false;
  pass_settings settings = job_pass_settings(&work);
  settings.asks_architecture = file.asks_architecture;
  g_autofree char *assembly = recipe_assembly(name, given->cuda, given->recipe);
  settings.assembly = given->no_recipe ? "" : assembly;
  return pass_run(&settings, file.sides[HOST_SIDE].ir, file.sides[GPU_SIDE].ir, output);
}

// The C API of hlspv. cbindgen makes this file from the sources in src/capi.

#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// Compiles shaders one after another, and keeps what speeds up the next. Use one on each thread.
typedef struct HlspvCompiler HlspvCompiler;

// Where an include callback puts the contents of a file, and learns what asks for it.
typedef struct HlspvFile HlspvFile;

// What a compile made and said. Every pointer that it hands out lives as long as it does.
typedef struct HlspvResult HlspvResult;

// Supplies the file at `path` by calling `hlspv_file_append`, or returns false if there is none.
//
// The compiler does the searching, and asks for each candidate path once in a compile. The call must not throw. It
// comes on the caller's thread and stack, except on Windows for ARM, where it comes from another while that one waits.
typedef bool (*HlspvInclude)(void *user, const char *path, struct HlspvFile *file);

// Text in a file. Lines and columns count from 1, columns are bytes of UTF-8, and the end is exclusive.
typedef struct HlspvRange {
  // Null if there is no such place.
  const char *file;
  uint32_t line;
  uint32_t column;
  uint32_t end_line;
  uint32_t end_column;
} HlspvRange;

// A range, and either what is said of it or what should replace it.
typedef struct HlspvMark {
  struct HlspvRange range;
  const char *text;
} HlspvMark;

// An error or a warning. Later releases may add members at the end.
typedef struct HlspvDiagnostic {
  bool is_error;
  // A stable name for its kind, such as "E0301".
  const char *code;
  const char *message;
  // Where it is, unless it concerns the compile as a whole.
  struct HlspvRange range;
  // What might repair it, or null.
  const char *help;
  // Its own place, and then others that matter.
  const struct HlspvMark *labels;
  size_t label_count;
  // Further facts, such as the includes that lead to the place.
  const char *const *notes;
  size_t note_count;
  // Replacements that repair it, to be applied together.
  const struct HlspvMark *fixes;
  size_t fix_count;
} HlspvDiagnostic;

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// The version of the library, such as "0.1.0".
const char *hlspv_version(void);

// A new compiler, which `hlspv_compiler_free` frees.
struct HlspvCompiler *hlspv_compiler_new(void);

// A new compiler for another thread. Each of the two gains from all that the other compiles. Either may be freed first.
//
// # Safety
// `compiler` is not compiling on another thread.
struct HlspvCompiler *hlspv_compiler_share(const struct HlspvCompiler *compiler);

// Frees a compiler. Its results stay valid.
//
// # Safety
// `compiler` is null, or from `hlspv_compiler_new` or `hlspv_compiler_share` and not used again.
void hlspv_compiler_free(struct HlspvCompiler *compiler);

// Compiles the `size` bytes at `source`, the file called `name`, with DXC's arguments. Returns a result, never null,
// which `hlspv_result_free` frees. `include` may be null. Nothing that is passed is kept.
//
// # Safety
// `compiler` is in use on no other thread. `name` and the `arg_count` strings at `args` end in a zero byte.
struct HlspvResult *hlspv_compile(struct HlspvCompiler *compiler,
                                  const char *name,
                                  const void *source,
                                  size_t size,
                                  const char *const *args,
                                  size_t arg_count,
                                  HlspvInclude include,
                                  void *user);

// Only preprocesses, as `-P` does, and so needs no `-T`. `hlspv_result_text` gives the text.
//
// # Safety
// As for `hlspv_compile`.
struct HlspvResult *hlspv_preprocess(struct HlspvCompiler *compiler,
                                     const char *name,
                                     const void *source,
                                     size_t size,
                                     const char *const *args,
                                     size_t arg_count,
                                     HlspvInclude include,
                                     void *user);

// Compiles for Intel Gen12LP. `hlspv_result_text` gives the costs, as the JSON of `hlspv gen report`, which lists a
// shader that the backend cannot compile under `refused`. It fails in a library built without the `gen12` feature.
//
// # Safety
// As for `hlspv_compile`.
struct HlspvResult *hlspv_gen_report(struct HlspvCompiler *compiler,
                                     const char *name,
                                     const void *source,
                                     size_t size,
                                     const char *const *args,
                                     size_t arg_count,
                                     HlspvInclude include,
                                     void *user);

// Copies `size` bytes to the end of the file that an include callback was given.
//
// # Safety
// `file` is the callback's argument, and `bytes` points to `size` bytes.
void hlspv_file_append(struct HlspvFile *file, const void *bytes, size_t size);

// What the `#include` has between its quotes or angle brackets. It lives until the callback returns.
const char *hlspv_file_name(const struct HlspvFile *file);

// The path of the file that holds the `#include`. It lives until the callback returns.
const char *hlspv_file_includer(const struct HlspvFile *file);

// Whether the `#include` has angle brackets.
bool hlspv_file_is_angled(const struct HlspvFile *file);

// The words of the module and, in `count`, their number. Null and 0 unless `hlspv_compile` succeeded.
const uint32_t *hlspv_result_words(const struct HlspvResult *result, size_t *count);

// The module's interface as the JSON of `--reflect`. Null unless `hlspv_compile` succeeded.
const char *hlspv_result_reflection(const struct HlspvResult *result);

// What `hlspv_preprocess` or `hlspv_gen_report` made. Null if the source or the arguments had an error.
const char *hlspv_result_text(const struct HlspvResult *result);

// The errors and warnings, one a line; empty if there are none.
const char *hlspv_result_messages(const struct HlspvResult *result);

// One of the errors and warnings, counted from 0 in the order they were found. Null past the last.
const struct HlspvDiagnostic *hlspv_result_diagnostic(const struct HlspvResult *result, size_t index);

// The name of a file that the compile read, the main one being number 0. If it failed for want of a header, each path
// at which that was sought follows. Null past the last.
const char *hlspv_result_file(const struct HlspvResult *result, size_t index);

// A path at which a file was sought in vain. One that appears there may change the result. Null past the last.
const char *hlspv_result_absent_file(const struct HlspvResult *result, size_t index);

// Frees a result.
//
// # Safety
// `result` is null, or from this library and not used again.
void hlspv_result_free(struct HlspvResult *result);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

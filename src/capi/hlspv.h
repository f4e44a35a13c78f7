// The C API of hlspv. cbindgen makes this file from src/capi/mod.rs.

#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// Compiles shaders one after another, and keeps what speeds up the next. Use one on each thread.
typedef struct HlspvCompiler HlspvCompiler;

// Where an include callback puts the contents of a file.
typedef struct HlspvFile HlspvFile;

// What a compile made and said. Every pointer that it hands out lives as long as it does.
typedef struct HlspvResult HlspvResult;

// Supplies the file at `path` by calling `hlspv_file_append`, or returns false if there is none.
//
// The compiler does the searching, and asks for each candidate path. The call comes from another thread while the
// caller of `hlspv_compile` waits, and must not throw.
typedef bool (*HlspvInclude)(void *user, const char *path, struct HlspvFile *file);

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// The version of the library, such as "0.1.0".
const char *hlspv_version(void);

// A new compiler, which `hlspv_compiler_free` frees.
struct HlspvCompiler *hlspv_compiler_new(void);

// Frees a compiler. Its results stay valid.
//
// # Safety
// `compiler` is null, or from `hlspv_compiler_new` and not used again.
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

// Copies `size` bytes to the end of the file that an include callback was given.
//
// # Safety
// `file` is the callback's argument, and `bytes` points to `size` bytes.
void hlspv_file_append(struct HlspvFile *file, const void *bytes, size_t size);

// The words of the module and, in `count`, their number. Null and 0 if the compile failed.
const uint32_t *hlspv_result_words(const struct HlspvResult *result, size_t *count);

// The errors and warnings, one a line; empty if there are none.
const char *hlspv_result_messages(const struct HlspvResult *result);

// The module's interface as the JSON of `--reflect`. Null if the compile failed.
const char *hlspv_result_reflection(const struct HlspvResult *result);

// The name of a file that the compile read, the main one being number 0. Null past the last.
const char *hlspv_result_file(const struct HlspvResult *result, size_t index);

// Frees a result.
//
// # Safety
// `result` is null, or from `hlspv_compile` and not used again.
void hlspv_result_free(struct HlspvResult *result);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

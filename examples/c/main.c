// Compiles a shader whose header comes from memory: well, with a mistake, and with the header missing.
#include <hlspv.h>
#include <stdio.h>
#include <string.h>

static const char NAME[] = "shaders/tinted.hlsl";
static const char SHADER[] = "#include \"../common/tint.hlsli\"\n"
                             "float4 main(float4 color : COLOR) : SV_Target { return color * TINT; }\n";
static const char *const ARGS[] = {"-T", "ps_6_0", "-E", "main"};
enum { ARG_COUNT = sizeof ARGS / sizeof *ARGS };

static bool include(void *user, const char *path, HlspvFile *file) {
    const char *header = user;
    if (header == NULL || strcmp(path, "common/tint.hlsli") != 0) {
        return false;
    }
    printf("%s includes %s in %s\n", hlspv_file_includer(file), hlspv_file_name(file),
           hlspv_file_is_angled(file) ? "brackets" : "quotes");
    hlspv_file_append(file, header, strlen(header));
    return true;
}

static void print_diagnostics(const HlspvResult *result) {
    const HlspvDiagnostic *found;
    for (size_t index = 0; (found = hlspv_result_diagnostic(result, index)) != NULL; index++) {
        printf("%s %s on line %u\n", found->is_error ? "Error" : "Warning", found->code, found->range.line);
        for (size_t fix = 0; fix < found->fix_count; fix++) {
            const HlspvRange *range = &found->fixes[fix].range;
            printf("Write %s in columns %u to %u of %s\n", found->fixes[fix].text, range->column, range->end_column,
                   range->file);
        }
    }
}

// Prints what the compile gives, and returns whether it succeeded.
static bool compile(HlspvCompiler *compiler, char *header) {
    HlspvResult *result = hlspv_compile(compiler, NAME, SHADER, strlen(SHADER), ARGS, ARG_COUNT, include, header);
    size_t count = 0;
    const uint32_t *words = hlspv_result_words(result, &count);
    bool succeeded = words != NULL && words[0] == 0x07230203;
    printf("%s", hlspv_result_messages(result));
    print_diagnostics(result);
    // These are the files to watch, also after a failure.
    printf("%zu words from", count);
    for (size_t index = 0; hlspv_result_file(result, index) != NULL; index++) {
        printf(" %s", hlspv_result_file(result, index));
    }
    printf("\n%s\n", succeeded ? hlspv_result_reflection(result) : "");
    hlspv_result_free(result);
    return succeeded;
}

// Prints a result's text, and returns whether it has one.
static bool print_text(HlspvResult *result) {
    const char *text = hlspv_result_text(result);
    bool has_text = text != NULL;
    printf("%s\n", has_text ? text : hlspv_result_messages(result));
    hlspv_result_free(result);
    return has_text;
}

int main(void) {
    printf("hlspv %s\n", hlspv_version());
    char tint[] = "static const float4 TINT = float4(1, 0.5, 0.5, 1);";
    HlspvCompiler *first = hlspv_compiler_new();
    bool good = compile(first, tint);

    // This one could go to another thread, and gains from what the first has compiled.
    HlspvCompiler *compiler = hlspv_compiler_share(first);
    hlspv_compiler_free(first);
    bool bad = compile(compiler, "static const float4 TINT = saturat(2.0);") || compile(compiler, NULL);

    good &= print_text(hlspv_preprocess(compiler, NAME, SHADER, strlen(SHADER), NULL, 0, include, tint));
    good &= print_text(hlspv_gen_report(compiler, NAME, SHADER, strlen(SHADER), ARGS, ARG_COUNT, include, tint));
    hlspv_compiler_free(compiler);
    return good && !bad ? 0 : 1;
}

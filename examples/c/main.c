// Compiles a shader whose header comes from memory, once well and once with a mistake.
#include <hlspv.h>
#include <stdio.h>
#include <string.h>

static const char SHADER[] = "#include \"tint.hlsli\"\n"
                             "float4 main(float4 color : COLOR) : SV_Target { return color * TINT; }\n";

static bool include(void *user, const char *path, HlspvFile *file) {
    const char *header = user;
    if (strcmp(path, "shaders/tint.hlsli") != 0) {
        return false;
    }
    hlspv_file_append(file, header, strlen(header));
    return true;
}

// Prints what the compile gives, and returns whether it succeeded.
static bool compile(HlspvCompiler *compiler, char *header) {
    const char *args[] = {"-T", "ps_6_0", "-E", "main"};
    HlspvResult *result = hlspv_compile(compiler, "shaders/tinted.hlsl", SHADER, strlen(SHADER), args,
                                        sizeof args / sizeof *args, include, header);
    size_t count = 0;
    const uint32_t *words = hlspv_result_words(result, &count);
    bool succeeded = words != NULL && words[0] == 0x07230203;
    printf("%s", hlspv_result_messages(result));
    if (succeeded) {
        printf("%zu words from", count);
        for (size_t index = 0; hlspv_result_file(result, index) != NULL; index++) {
            printf(" %s", hlspv_result_file(result, index));
        }
        printf("\n%s\n", hlspv_result_reflection(result));
    }
    hlspv_result_free(result);
    return succeeded;
}

int main(void) {
    printf("hlspv %s\n", hlspv_version());
    HlspvCompiler *compiler = hlspv_compiler_new();
    bool good = compile(compiler, "static const float4 TINT = float4(1, 0.5, 0.5, 1);");
    bool bad = compile(compiler, "static const float4 TINT = undeclared;");
    hlspv_compiler_free(compiler);
    return good && !bad ? 0 : 1;
}

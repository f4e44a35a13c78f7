// Stands in for the real DXC. Each method answers with a status that shows which it is and what it was given.
#include "interfaces.h"
#include <cwchar>

namespace {

struct : Uncounted<Compiler3> {
    Status compile(const Buffer *source, const Text *words, uint32_t count, Handler *, const Id &, void *) override {
        return 0xA1000000 + (static_cast<Status>(source->size) << 8) + static_cast<Status>(words[count - 1][1]);
    }
    Status disassemble(const Buffer *module, const Id &, void *) override {
        return 0xA2000000 + static_cast<Status>(module->size);
    }
} compiler3;

struct : Uncounted<Compiler2> {
    Status compile(Blob *, Text, Text, Text, const Text *, uint32_t, const Define *, uint32_t, Handler *,
                   Result **) override {
        return 0xA3000000;
    }
    Status preprocess(Blob *, Text name, const Text *, uint32_t, const Define *, uint32_t, Handler *,
                      Result **) override {
        return 0xA4000000 + static_cast<Status>(std::wcslen(name));
    }
    Status disassemble(Blob *module, Encoded **) override { return 0xA5000000 + static_cast<Status>(module->size()); }
    Status compile_with_debug(Blob *source, Text, Text, Text, const Text *, uint32_t, const Define *, uint32_t count,
                              Handler *, Result **, wchar_t **, Blob **pdb) override {
        *pdb = source;
        return 0xA6000000 + count;
    }
} compiler2;

Uncounted<Unknown> validator;

} // namespace

extern "C" Status DxcCreateInstance(const Id &kind, const Id &wanted, Unknown **out) {
    *out = nullptr;
    if (kind == COMPILER_CLASS) {
        *out = wanted == Compiler3::ID ? static_cast<Unknown *>(&compiler3) : &compiler2;
    } else if (kind == VALIDATOR_CLASS) {
        *out = &validator;
    }
    return *out != nullptr ? OK : NO_INTERFACE;
}

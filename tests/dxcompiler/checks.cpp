// checks LIBRARY STAND_IN holds the library to what docs/dxcompiler.md says. It writes to the current folder.
#include "client.h"
#include <algorithm>
#include <cfenv>
#include <filesystem>
#include <fstream>
#include <map>
#include <thread>

using namespace std::string_literals;

#ifdef _WIN32
extern "C" void CoTaskMemFree(void *);
static void name_real_dxc(const char *path) { _putenv_s("HLSPV_DXC_LIBRARY", path); }
#else
#define CoTaskMemFree std::free
static void name_real_dxc(const char *path) { setenv("HLSPV_DXC_LIBRARY", path, 1); }
#endif

static const std::string SHADER = "float main() : SV_Target { return 0.5; }", MAGIC = "\x03\x02\x23\x07";
static const std::vector<Text> PIXEL = {L"-spirv", L"-T", L"ps_6_0"};

static bool holds(const std::string &text, const std::string &part) { return text.find(part) != std::string::npos; }

static std::vector<Text> with(std::vector<Text> words, std::initializer_list<Text> more) {
    words.insert(words.end(), more);
    return words;
}

struct Memory : Uncounted<Handler> {
    std::map<std::wstring, std::string> files;
    std::vector<std::wstring> asked;
    std::thread::id thread = std::this_thread::get_id();

    Status load(Text spelled, Blob **out) override {
        std::wstring path = spelled;
        CHECK(std::this_thread::get_id() == thread);
        CHECK(path.find(sizeof(wchar_t) == 2 ? L'/' : L'\\') == std::wstring::npos);
        std::replace(path.begin(), path.end(), L'\\', L'/');
        asked.push_back(path);
        auto found = files.find(path);
        // Handlers say in both of these ways that there is no such file.
        if (found == files.end()) {
            return asked.size() % 2 == 0 ? OK : NOT_FOUND;
        }
        auto size = static_cast<uint32_t>(found->second.size());
        return create<Utils>(UTILS_CLASS)->copy(found->second.data(), size, UTF8, out);
    }
};

static void objects() {
    Held<Compiler3> compiler;
    Held<Version2> version;
    Held<Unknown> first, second;
    CHECK(create_instance2(nullptr, COMPILER_CLASS, Compiler3::ID, compiler.out()) == OK);
    CHECK(compiler->query(Version2::ID, version.out()) == OK);
    CHECK(compiler->query(Unknown::ID, first.out()) == OK && version->query(Unknown::ID, second.out()) == OK);
    CHECK(first.pointer == second.pointer && version->add_reference() == 5 && compiler->release() == 4);

    uint32_t major = 0, minor = 0, commits = 1;
    char *hash = nullptr;
    CHECK(version->version(&major, &minor) == OK && version->commit(&commits, &hash) == OK && holds(hash, "hlspv-"));
    CoTaskMemFree(hash);
    auto macros = compile("__DXC_VERSION_MAJOR __DXC_VERSION_MINOR __DXC_VERSION_COMMITS", {L"-spirv", L"-P"}).product;
    CHECK(holds(macros, std::to_string(major) + " " + std::to_string(minor) + " " + std::to_string(commits)));

    void *out = &out;
    CHECK(compiler->query(Utils::ID, &out) == NO_INTERFACE && out == nullptr);
    CHECK(create_instance(VALIDATOR_CLASS, Unknown::ID, &(out = &out)) == NO_INTERFACE && out == nullptr);
    CHECK(create<Utils>(UTILS_CLASS)->reflect(nullptr, Unknown::ID, &(out = &out)) == NOT_IMPLEMENTED && out == nullptr);
}

static void blobs() {
    auto utils = create<Utils>(UTILS_CLASS);
    Held<Encoded> copied, pinned, binary, marked;
    Held<Utf8> string, converted, unmarked;
    Held<Wide> wide;
    Held<Blob> part;
    CHECK(utils->copy("\xEF\xBB\xBF\xC3\xA9\xF0\x9F\x98\x80", 9, UTF8, copied.out()) == OK);
    CHECK(copied->query(Utf8::ID, string.out()) == OK && string->size() == 7 && string->length() == 6);
    CHECK(utils->as_wide(string.pointer, wide.out()) == OK && wide->string() == L"\u00E9\U0001F600"s);
    CHECK(wide->length() == (sizeof(wchar_t) == 2 ? 3 : 2));
    CHECK(utils->as_utf8(wide.pointer, converted.out()) == OK && bytes(converted.pointer) == bytes(string.pointer));

    const char *text = "abcd";
    void *none = nullptr;
    CHECK(utils->pin(text, 4, UTF8, pinned.out()) == OK && pinned->start() == text);
    CHECK(pinned->query(Utf8::ID, &none) == NO_INTERFACE);
    CHECK(utils->part_of(pinned.pointer, 1, 2, part.out()) == OK && bytes(part.pointer) == "bc");
    CHECK(utils->part_of(pinned.pointer, 3, 0xFFFFFFFF, reinterpret_cast<Blob **>(&none)) == INVALID);

    Bool is_known[2] = {false, false};
    uint32_t page = 1;
    CHECK(utils->copy("\xFF\xFEh\0i\0", 6, 0, binary.out()) == OK && binary->size() == 6);
    CHECK(wide->encoding(is_known, &page) == OK && is_known[0] && !is_known[1] && page == WIDE);
    CHECK(utils->as_utf8(binary.pointer, unmarked.out()) == OK && unmarked->string() == "hi"s);

    struct : Uncounted<Allocator> {
        void *freed = nullptr;
        void free(void *start) override { freed = start; }
    } allocator;
    char moved[] = "\xEF\xBB\xBFz";
    CHECK(utils->move(moved, &allocator, 4, UTF8, marked.out()) == OK && bytes(marked.pointer) == "z");
    CHECK(allocator.freed == nullptr && std::exchange(marked.pointer, nullptr)->release() == 0);
    CHECK(allocator.freed == moved);
}

static void sources() {
    auto plain = compile(SHADER, PIXEL);
    CHECK(plain.status == OK && plain.product.substr(0, 4) == MAGIC && plain.messages.empty());
    std::string utf16;
    for (char character : SHADER) {
        utf16 += {character, '\0'};
    }
    std::wstring wide(SHADER.begin(), SHADER.end());
    std::string wide_bytes(reinterpret_cast<const char *>(wide.c_str()), (wide.size() + 1) * sizeof(wchar_t));
    for (auto [source, page] : {std::pair{SHADER + '\0', 0U}, {"//\n\0\0\0\0"s + SHADER, 0U},
                                {"\xEF\xBB\xBF" + SHADER, UTF8}, {utf16, UTF16},
                                {"\xFF\xFE" + utf16, 0U}, {"\xFF\xFE" + utf16, UTF8}, {wide_bytes, WIDE}}) {
        CHECK(compile(source, PIXEL, nullptr, page).product == plain.product);
    }
#ifdef _WIN32
    // In Shift JIS, this character ends in the byte of a backslash.
    CHECK(compile("// \x95\x5C\n" + SHADER, PIXEL, nullptr, 932).product == plain.product);
#endif
}

static void outputs() {
    auto done = compile(SHADER, with(PIXEL, {L"-Fo", L"a.spv"}));
    auto &result = done.result;
    Held<Blob> module, pdb;
    Held<Wide> name, wide;
    Held<Encoded> errors;
    CHECK(result->primary() == Kind::Object && result->count() == 3 && result->kind(1) == Kind::Errors);
    CHECK(result->has(Kind::Errors) && !result->has(Kind::Pdb) && result->kind(3) == Kind::None);
    CHECK(result->errors(errors.out()) == OK && errors->size() == 0);
    CHECK(result->output(Kind::Pdb, Blob::ID, pdb.out(), nullptr) == INVALID);
    CHECK(result->output(Kind::Object, Blob::ID, module.out(), name.out()) == OK && name->string() == L"a.spv"s);
    CHECK(!std::filesystem::exists("a.spv"));

    Buffer whole{module->start(), module->size(), 0}, cut{module->start(), 24, 0};
    Held<Result> listed, refused;
    Held<Utf8> listing;
    Status status = OK;
    auto compiler = create<Compiler3>(COMPILER_CLASS);
    CHECK(compiler->disassemble(&whole, Result::ID, listed.out()) == OK);
    CHECK(listed->output(Kind::Disassembly, Utf8::ID, listing.out(), nullptr) == OK);
    CHECK(holds(listing->string(), "OpEntryPoint Fragment"));
    CHECK(compiler->disassemble(&cut, Result::ID, refused.out()) == OK && refused->status(&status) == OK);
    CHECK(status == INVALID);

    auto text = compile("A", {L"-spirv", L"-P", L"-DA=\u00E9", L"-encoding", L"wide"});
    CHECK(text.result->output(Kind::Hlsl, Wide::ID, wide.out(), nullptr) == OK);
    CHECK(std::wstring(wide->string()).find(L'\u00E9') != std::wstring::npos);
}

static void messages() {
    Memory memory;
    memory.files[L"./a.h"] = "static float wrong =\tunknown;";
    auto done = compile("\n#include \"a.h\"\n" + SHADER, PIXEL, &memory);
    CHECK(done.status == FAILURE && done.product.empty() && done.result->has(Kind::Object));
    CHECK(done.messages.find("In file included from hlsl.hlsl:2:\n"
                             "./a.h:1:22: error: unknown name `unknown` [E0301]\n"
                             "static float wrong =\tunknown;\n"
                             "                    \t^~~~~~~\n") == 0);
    auto warned = compile("#warning soon\n" + SHADER, with(PIXEL, {L"-fno-caret-diagnostics", L"w.hlsl", L"w.hlsl"}));
    CHECK(warned.status == OK && warned.messages.find("w.hlsl:1:2: warning: ") == 0 && !holds(warned.messages, "^"));
    auto lax = compile("?", {L"a.hlsl", L"-spirv", L"-foo", L"-E", L"", L"-I", L"", L"-Tps_6_0", L"", L"dir/a.hlsl",
                             L"-Qunused-arguments", L"-fdiagnostics-format=msvc"});
    CHECK(lax.messages.find("warning: the argument `-foo` is ignored\ndir/a.hlsl(1,1): error: ") == 0);
    CHECK(compile(SHADER, with(PIXEL, {L"-E", L""})).status == OK);
    auto refused = compile(SHADER, with(PIXEL, {L"-no-such-flag"}));
    CHECK(refused.status == INVALID && refused.messages == "error: unknown flag `-no-such-flag`\n");
    CHECK(holds(compile("#include \"a.h\"", PIXEL).messages, "hlsl.hlsl:1:10: error: `a.h` was not found"));
}

static void include_paths() {
    Memory memory;
    memory.files = {
        {L"./src/sub/a.h", "#include \"..\\b.h\"\n#include \"outer.h\"\n#include <lib//c.h>"},
        {L"./src/sub/../b.h", "#pragma once\nstruct B {};"},
        {L"./src/outer.h", ""},
        {L"./../two/lib/c.h", "#include <type_traits>"},
        {L"./src/./b.h", "#pragma once\nstruct B {};"},
    };
    auto words = with(PIXEL, {L"-I", L"one", L"-I../two/", L"src/main.hlsl"});
    auto source = "#include \"sub/a.h\"\n#include \"./b.h\"\n#include \"./b.h\"\n" + SHADER;
    std::vector<std::wstring> expected = {
        L"./src/sub/a.h",   L"./src/sub/../b.h", L"./src/sub/outer.h", L"./src/outer.h",
        L"./one/outer.h",   L"./../two/outer.h", L"./one/lib/c.h",     L"./../two/lib/c.h",
        L"./one/type_traits", L"./../two/type_traits", L"./src/./b.h",
    };
    // What the session has cached spares no request, and hides no change.
    for (int round = 0; round < 2; round++) {
        CHECK(compile(source, words, &memory).status == OK && std::exchange(memory.asked, {}) == expected);
    }
    auto listed = compile(source, with(words, {L"-M", L"-Fo", L"a.spv"}), &memory);
    CHECK(listed.result->primary() == Kind::Text && listed.product.find("a.spv: src/main.hlsl \\\n src/sub/a.h") == 0);
    memory.files[L"./src/outer.h"] = "#error changed";
    CHECK(holds(compile(source, words, &memory).messages, "changed"));
}

static void default_handler() {
    std::filesystem::path folder = u"d\u00E9j\u00E0 \u6F22";
    std::filesystem::create_directories(folder);
    std::ofstream(folder / "Half.h") << "#define HALF 0.5";
    Held<Handler> handler;
    Held<Blob> blob;
    CHECK(create<Utils>(UTILS_CLASS)->default_handler(handler.out()) == OK);
    CHECK(handler->load(L"absent.h", blob.out()) == NOT_FOUND && handler->load(L".", blob.out()) != OK);
    auto name = sizeof(wchar_t) == 2 ? "hALF.H"s : "Half.h"s;
    auto source = "#include <" + name + ">\nfloat main() : SV_Target { return HALF; }";
    std::wstring relative = L"d\u00E9j\u00E0 \u6F22", here = std::filesystem::current_path().wstring();
    for (const auto &path : {relative, here + L"\\" + relative}) {
        CHECK(compile(source, with(PIXEL, {L"-I", path.c_str()}), handler.pointer).product == compile(SHADER, PIXEL).product);
    }
}

static void arguments() {
    Held<Arguments> built;
    Text words[] = {L"-E", L"other", L"/Tvs_6_0", L"-I", L"/Engine"};
    Define defines[] = {{L"A", nullptr}, {L"B", L"2"}};
    const char *narrow[] = {"\xC3\xA9", "\xC3"};
    CHECK(create<Utils>(UTILS_CLASS)->build(L"a.hlsl", L"main", L"ps_6_0", words, 5, defines, 2, built.out()) == OK);
    CHECK(built->add_utf8(narrow, 2) == INVALID && built->add_utf8(narrow, 1) == OK && built->add(words, 1) == OK);
    std::wstring line;
    std::for_each_n(built->words(), built->count(), [&](Text word) { line += word + L" "s; });
    CHECK(line == L"a.hlsl -E main -T ps_6_0 -I /Engine -D A -D B=2 \u00E9 -E ");
    auto empty = create<Arguments>(ARGUMENTS_CLASS);
    CHECK(empty->add_defines(defines, 1) == OK && empty->count() == 2);
}

static void bad_parameters() {
    auto compiler = create<Compiler3>(COMPILER_CLASS);
    auto utils = create<Utils>(UTILS_CLASS);
    Buffer source{"x", 1, 0}, null_source{nullptr, 1, 0};
    const wchar_t lone_surrogate[] = {0xD800, 0};
    Text words[] = {nullptr, lone_surrogate};
    void *out = nullptr;
    CHECK(compiler->compile(nullptr, nullptr, 0, nullptr, Result::ID, &out) == INVALID);
    CHECK(compiler->compile(&null_source, nullptr, 0, nullptr, Result::ID, &out) == INVALID);
    CHECK(compiler->compile(&source, nullptr, 1, nullptr, Result::ID, &out) == INVALID);
    CHECK(compiler->compile(&source, words, 1, nullptr, Result::ID, &out) == INVALID);
    CHECK(compiler->compile(&source, words + 1, 1, nullptr, Result::ID, &out) == INVALID);
    CHECK(compiler->compile(&source, nullptr, 0, nullptr, Blob::ID, &out) == INVALID);
    CHECK(compiler->compile(&source, nullptr, 0, nullptr, Result::ID, nullptr) == INVALID);
    CHECK(compiler->disassemble(nullptr, Result::ID, &out) == INVALID && compiler->query(Blob::ID, nullptr) == POINTER);
    CHECK(utils->copy(nullptr, 1, 0, &out) == INVALID && utils->copy("x", 1, 0, nullptr) == POINTER);
    CHECK(utils->load(nullptr, nullptr, reinterpret_cast<Encoded **>(&out)) == POINTER);
    CHECK(utils->as_utf8(nullptr, reinterpret_cast<Utf8 **>(&out)) == POINTER && out == nullptr);
    CHECK(create_instance(COMPILER_CLASS, Compiler3::ID, nullptr) == POINTER);
    CHECK(compile(SHADER, PIXEL).result->status(nullptr) == INVALID);
}

static void threads() {
    auto source = "float main() : SV_Target { return 1.0 / (3 + N); }"s;
    std::string products[4];
    std::vector<std::thread> all;
    for (auto &product : products) {
        all.emplace_back([&] {
            // The caller's way of rounding neither reaches the constants nor is lost.
            int mode = (&product - products) % 2 == 0 ? FE_TONEAREST : FE_UPWARD;
            std::fesetround(mode);
            for (Text define : {L"-DN=0", L"-DN=4", L"-DN=8"}) {
                auto own = "\nstatic int unused" + std::to_string(&product - products) + ";";
                product += compile(source + own, with(PIXEL, {define, L"-fspv-max-id", mode == FE_UPWARD ? L"FFF" : L"FFE"})).product;
            }
            CHECK(std::fegetround() == mode);
        });
    }
    std::for_each(all.begin(), all.end(), [](std::thread &thread) { thread.join(); });
    CHECK(!products[0].empty() && std::count(products, products + 4, products[0]) == 4);
}

static void dxil(const char *library, const char *stand_in) {
    std::vector<Text> words = {L"-T", L"ps_6_0", L"-Fre", L"a.json", L"-Zs"};
    auto refusal = [&](const char *real) {
        name_real_dxc(real);
        auto done = compile(SHADER, words);
        CHECK(done.status == FAILURE && done.product.empty());
        return done.messages;
    };
    CHECK(holds(refusal("absent.so"), "HLSPV_DXC_LIBRARY names `absent.so`, which cannot be used"));
    CHECK(holds(refusal(library), "is hlspv's library"));
    CHECK(holds(refusal(""), "pass `-spirv`, or set HLSPV_DXC_LIBRARY"));
    CHECK(holds(compile("#ifndef __spirv__\nfor dxil\n#endif", {L"-P"}).product, "for dxil"));

    name_real_dxc(stand_in);
    auto compiler = create<Compiler3>(COMPILER_CLASS);
    auto older = create<Compiler2>(COMPILER_CLASS);
    Buffer buffer{"DXBC", 4, 0};
    Define define{L"A", nullptr};
    Held<Encoded> blob, text;
    Held<Result> result;
    Blob *pdb = nullptr;
    CHECK(create<Utils>(UTILS_CLASS)->pin("DXBC", 4, 0, blob.out()) == OK);
    CHECK(compiler->compile(&buffer, words.data(), 5, nullptr, Result::ID, result.out()) == 0xA1000400 + 'Z');
    CHECK(compiler->disassemble(&buffer, Result::ID, result.out()) == 0xA2000004);
    CHECK(older->preprocess(blob.pointer, L"a.h", nullptr, 0, nullptr, 0, nullptr, result.out()) == 0xA4000003);
    CHECK(older->disassemble(blob.pointer, text.out()) == 0xA5000004);
    CHECK(older->compile(blob.pointer, L"", L"", L"ps_6_0", nullptr, 0, nullptr, 0, nullptr, result.out()) == 0xA3000000);
    CHECK(older->compile_with_debug(blob.pointer, L"", L"", L"ps_6_0", nullptr, 0, &define, 1, nullptr, result.out(),
                                    nullptr, &pdb) == 0xA6000001);
    CHECK(pdb == blob.pointer && create<Unknown>(VALIDATOR_CLASS).pointer != nullptr);
    CHECK(compile(SHADER, PIXEL).product.substr(0, 4) == MAGIC);
}

int main(int count, char **paths) {
    CHECK(count == 3);
    name_real_dxc("");
    load_library(paths[1]);
    for (auto *check : {objects, blobs, sources, outputs, messages, include_paths, default_handler, arguments,
                        bad_parameters, threads}) {
        check();
    }
    dxil(paths[1], paths[2]);
    std::puts("All checks hold.");
}

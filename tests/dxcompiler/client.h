// What the programs that load the library share.
#pragma once

#include "interfaces.h"
#include <cstdio>
#include <cstdlib>
#include <string>
#include <utility>
#include <vector>

#ifdef _WIN32
extern "C" {
void *LoadLibraryA(const char *);
void *GetProcAddress(void *, const char *);
}
#else
#include <dlfcn.h>
#endif

#define CHECK(...) ((__VA_ARGS__) ? void() : fail(__FILE__, __LINE__, #__VA_ARGS__))

[[noreturn]] inline void fail(const char *file, int line, const char *condition) {
    std::fprintf(stderr, "%s:%d: %s does not hold\n", file, line, condition);
    std::exit(1);
}

inline Status (*create_instance)(const Id &, const Id &, void *out);
inline Status (*create_instance2)(Allocator *, const Id &, const Id &, void *out);

inline void load_library(const char *path) {
#ifdef _WIN32
    void *library = LoadLibraryA(path);
    auto *find = GetProcAddress;
#else
    void *library = dlopen(path, RTLD_NOW);
    auto *find = dlsym;
#endif
    CHECK(library != nullptr);
    create_instance = reinterpret_cast<decltype(create_instance)>(find(library, "DxcCreateInstance"));
    create_instance2 = reinterpret_cast<decltype(create_instance2)>(find(library, "DxcCreateInstance2"));
}

template <class Interface> struct Held {
    Interface *pointer = nullptr;
    Held() = default;
    Held(Held &&other) noexcept : pointer(std::exchange(other.pointer, nullptr)) {}
    ~Held() { pointer != nullptr ? void(pointer->release()) : void(); }
    Interface *operator->() const { return pointer; }
    Interface **out() { return &pointer; }
};

template <class Interface> Held<Interface> create(const Id &kind) {
    Held<Interface> made;
    CHECK(create_instance(kind, Interface::ID, made.out()) == OK);
    return made;
}

inline std::string bytes(Blob *blob) { return {blob->start(), blob->size()}; }

struct Compiled {
    Held<Result> result;
    Status status = INVALID;
    std::string product, messages;
};

// As engines do, this makes a compiler for each shader.
inline Compiled compile(const std::string &source, const std::vector<Text> &words, Handler *handler = nullptr,
                        uint32_t page = 0) {
    Compiled done;
    Buffer buffer{source.data(), source.size(), page};
    auto count = static_cast<uint32_t>(words.size());
    auto compiler = create<Compiler3>(COMPILER_CLASS);
    CHECK(compiler->compile(&buffer, words.data(), count, handler, Result::ID, done.result.out()) == OK);
    Held<Blob> product;
    Held<Utf8> messages;
    CHECK(done.result->status(&done.status) == OK && done.result->product(product.out()) == OK);
    done.product = product.pointer != nullptr ? bytes(product.pointer) : "";
    if (done.result->output(Kind::Errors, Utf8::ID, messages.out(), nullptr) == OK) {
        done.messages.assign(messages->string(), messages->length());
    }
    return done;
}

// The layout of DXC's interfaces, as a C++ compiler sees it. Methods that no test calls only hold their places.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>

using Status = uint32_t;
using Text = const wchar_t *;
#ifdef _WIN32
using Bool = int;
#else
using Bool = bool;
#endif

constexpr Status OK = 0, NOT_IMPLEMENTED = 0x80004001, NO_INTERFACE = 0x80004002, POINTER = 0x80004003,
                 FAILURE = 0x80004005, NOT_FOUND = 0x80070002, INVALID = 0x80070057;
constexpr uint32_t UTF8 = 65001, UTF16 = 1200, WIDE = sizeof(wchar_t) == 2 ? UTF16 : 12000;
enum class Kind : uint32_t { None, Object, Errors, Pdb, Disassembly = 5, Hlsl, Text, Remarks = 11 };

struct Id {
    uint32_t first;
    uint16_t second, third;
    uint8_t rest[8];
    bool operator==(const Id &other) const { return std::memcmp(this, &other, sizeof other) == 0; }
};

constexpr Id id(uint32_t first, uint16_t second, uint16_t third, uint64_t rest) {
    Id made{first, second, third, {}};
    for (int index = 0; index < 8; index++) {
        made.rest[index] = static_cast<uint8_t>(rest >> (56 - 8 * index));
    }
    return made;
}

constexpr Id COMPILER_CLASS = id(0x73e22d93, 0xe6ce, 0x47f3, 0xb5bff0664f39c1b0);
constexpr Id UTILS_CLASS = id(0x6245d6af, 0x66e0, 0x48fd, 0x80b44d271796748c);
constexpr Id ARGUMENTS_CLASS = id(0x3e56ae82, 0x224d, 0x470f, 0xa1a1fe3016ee9f9d);
constexpr Id VALIDATOR_CLASS = id(0x8ca3e215, 0xf728, 0x4cf3, 0x8cdd88af917587a1);

struct Buffer {
    const void *start;
    size_t size;
    uint32_t page;
};

struct Define {
    Text name, value;
};

struct Unknown {
    static constexpr Id ID = id(0, 0, 0, 0xc000000000000046);
    virtual Status query(const Id &, void *out) = 0;
    virtual unsigned long add_reference() = 0;
    virtual unsigned long release() = 0;
};

struct Allocator : Unknown {
    virtual void allocate() {}
    virtual void reallocate() {}
    virtual void free(void *) = 0;
};

struct Blob : Unknown {
    static constexpr Id ID = id(0x8ba5fb08, 0x5195, 0x40e2, 0xac580d989c3a0102);
    virtual const char *start() = 0;
    virtual size_t size() = 0;
};

struct Encoded : Blob {
    static constexpr Id ID = id(0x7241d424, 0x2646, 0x4191, 0x97c098e96e42fc68);
    virtual Status encoding(Bool *is_known, uint32_t *page) = 0;
};

struct Utf8 : Encoded {
    static constexpr Id ID = id(0x3da636c9, 0xba71, 0x4024, 0xa30130cbf125305b);
    virtual const char *string() = 0;
    virtual size_t length() = 0;
};

struct Wide : Encoded {
    static constexpr Id ID = id(0xa3f84eab, 0x0faa, 0x497e, 0xa39cee6ed60b2d84);
    virtual Text string() = 0;
    virtual size_t length() = 0;
};

struct Handler : Unknown {
    virtual Status load(Text path, Blob **) = 0;
};

struct Arguments : Unknown {
    static constexpr Id ID = id(0x73effe2a, 0x70dc, 0x45f8, 0x9690eff64c02429d);
    virtual const Text *words() = 0;
    virtual uint32_t count() = 0;
    virtual Status add(const Text *, uint32_t) = 0;
    virtual Status add_utf8(const char *const *, uint32_t) = 0;
    virtual Status add_defines(const Define *, uint32_t) = 0;
};

struct Utils : Unknown {
    static constexpr Id ID = id(0x4605c4cb, 0x2019, 0x492a, 0xada465f20bb7d67f);
    virtual Status part_of(Blob *, uint32_t offset, uint32_t size, Blob **) = 0;
    virtual Status pin(const void *, uint32_t size, uint32_t page, Encoded **) = 0;
    virtual Status move(const void *, Allocator *, uint32_t size, uint32_t page, Encoded **) = 0;
    virtual Status copy(const void *, uint32_t size, uint32_t page, void *out) = 0;
    virtual Status load(Text path, const uint32_t *page, Encoded **) = 0;
    virtual void stream() = 0;
    virtual Status default_handler(Handler **) = 0;
    virtual Status as_utf8(Blob *, Utf8 **) = 0;
    virtual Status as_wide(Blob *, Wide **) = 0;
    virtual void container_part() = 0;
    virtual Status reflect(const Buffer *, const Id &, void *out) = 0;
    virtual Status build(Text name, Text entry, Text profile, const Text *, uint32_t, const Define *, uint32_t,
                         Arguments **) = 0;
};

struct Result : Unknown {
    static constexpr Id ID = id(0x58346cda, 0xdde7, 0x4497, 0x94616f87af5e0659);
    virtual Status status(Status *) = 0;
    virtual Status product(Blob **) = 0;
    virtual Status errors(Encoded **) = 0;
    virtual Bool has(Kind) = 0;
    virtual Status output(Kind, const Id &, void *out, Wide **name) = 0;
    virtual uint32_t count() = 0;
    virtual Kind kind(uint32_t index) = 0;
    virtual Kind primary() = 0;
};

struct Compiler3 : Unknown {
    static constexpr Id ID = id(0x228b4687, 0x5a6a, 0x4730, 0x900c9702b2203f54);
    virtual Status compile(const Buffer *, const Text *, uint32_t, Handler *, const Id &, void *out) = 0;
    virtual Status disassemble(const Buffer *, const Id &, void *out) = 0;
};

struct Compiler2 : Unknown {
    static constexpr Id ID = id(0xa005a9d9, 0xb8bb, 0x4594, 0xb5c90e633bec4d37);
    virtual Status compile(Blob *, Text name, Text entry, Text profile, const Text *, uint32_t, const Define *, uint32_t,
                           Handler *, Result **) = 0;
    virtual Status preprocess(Blob *, Text name, const Text *, uint32_t, const Define *, uint32_t, Handler *,
                              Result **) = 0;
    virtual Status disassemble(Blob *, Encoded **) = 0;
    virtual Status compile_with_debug(Blob *, Text name, Text entry, Text profile, const Text *, uint32_t,
                                      const Define *, uint32_t, Handler *, Result **, wchar_t **, Blob **) = 0;
};

struct Version2 : Unknown {
    static constexpr Id ID = id(0xfb6904c4, 0x42f0, 0x4b62, 0x9c46983af7da7c83);
    virtual Status version(uint32_t *major, uint32_t *minor) = 0;
    virtual Status flags(uint32_t *) = 0;
    virtual Status commit(uint32_t *count, char **hash) = 0;
};

// An object that lives on the stack or for ever.
template <class Interface> struct Uncounted : Interface {
    Status query(const Id &, void *) override { return NO_INTERFACE; }
    unsigned long add_reference() override { return 1; }
    unsigned long release() override { return 1; }
};

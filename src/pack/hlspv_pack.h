/* Looks modules up in the pack file of `hlspv build`. For C99 and C++; it needs no library and allocates nothing.
 *
 *     HlspvPack pack;
 *     HlspvPackEntry found;
 *     HlspvPackMacro macros[] = {{"FOG", "1"}, {"LIGHTS", "4"}};
 *     if (hlspv_pack_open(&pack, file, file_size) && hlspv_pack_find(&pack, "lit", macros, 2, &found))
 *         use(hlspv_pack_bytes(&pack, found.spirv), found.spirv.size);
 *
 * A search needs only the directory at the start of the file, and never reads outside the bytes that it was given. */
#ifndef HLSPV_PACK_H
#define HLSPV_PACK_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#define HLSPV_PACK_VERSION 1
#define HLSPV_PACK_HEADER_BYTES 32

/* The bytes of a pack, or at least of its directory. They must outlive it. */
typedef struct HlspvPack {
    const uint8_t *bytes;
    size_t size;
} HlspvPack;

/* A macro that a permutation defines. The value is text, as the manifest spells it. */
typedef struct HlspvPackMacro {
    const char *name;
    const char *value;
} HlspvPackMacro;

/* A run of bytes in the file, at a multiple of 8. Permutations with equal bytes share one. */
typedef struct HlspvPackBlob {
    uint64_t offset;
    uint64_t size;
    /* XXH3-128 of the bytes, low half first. It tells whether a module has changed. */
    uint64_t digest[2];
} HlspvPackBlob;

typedef struct HlspvPackEntry {
    HlspvPackBlob spirv;
    /* JSON without a final zero. Its size is 0 unless the manifest asks for reflection. */
    HlspvPackBlob reflection;
    /* The name to give to Vulkan. */
    const char *entry_point;
    /* Whether the last compile failed, so that this comes from an earlier build. */
    bool is_stale;
} HlspvPackEntry;

/* Names that end with an underscore are private. */

static inline uint32_t hlspv_pack_word_(const uint8_t *entry, size_t number) {
    const uint8_t *at = entry + 4 * number;
    return at[0] | (uint32_t)at[1] << 8 | (uint32_t)at[2] << 16 | (uint32_t)at[3] << 24;
}

static inline uint64_t hlspv_pack_long_(const uint8_t *entry, size_t number) {
    return hlspv_pack_word_(entry, 2 * number) | (uint64_t)hlspv_pack_word_(entry, 2 * number + 1) << 32;
}

/* The table whose count is a word of `entry`, and whose offset is the next. NULL if it does not lie in the pack. */
static inline const uint8_t *hlspv_pack_table_(const HlspvPack *pack, const uint8_t *entry, size_t number,
                                               uint64_t entry_bytes, size_t *count) {
    size_t offset = hlspv_pack_word_(entry, number + 1);
    *count = hlspv_pack_word_(entry, number);
    if (offset > pack->size || (entry_bytes != 0 && *count > (pack->size - offset) / entry_bytes)) return NULL;
    return pack->bytes + offset;
}

/* A string that does not lie in the pack reads as empty. */
static inline const char *hlspv_pack_text_(const HlspvPack *pack, const uint8_t *entry, size_t number) {
    size_t offset = hlspv_pack_word_(entry, number);
    if (offset >= pack->size || !memchr(pack->bytes + offset, 0, pack->size - offset)) return "";
    return (const char *)pack->bytes + offset;
}

/* The first entry whose name is not less than `name`. */
static inline size_t hlspv_pack_search_(const HlspvPack *pack, const uint8_t *table, size_t count, size_t entry_bytes,
                                        const char *name) {
    size_t start = 0;
    while (start < count) {
        size_t middle = start + (count - start) / 2;
        if (strcmp(hlspv_pack_text_(pack, table + middle * entry_bytes, 0), name) < 0) start = middle + 1;
        else count = middle;
    }
    return start;
}

/* The first row from `start` to `end` whose digit in a column is at least `digit`. */
static inline size_t hlspv_pack_row_(const uint8_t *rows, size_t width, size_t column, size_t start, size_t end,
                                     uint64_t digit) {
    while (start < end) {
        size_t middle = start + (end - start) / 2;
        if (hlspv_pack_word_(rows, middle * width + column) < digit) start = middle + 1;
        else end = middle;
    }
    return start;
}

static inline bool hlspv_pack_digit_(const HlspvPack *pack, const uint8_t *macro, const char *value, uint64_t *digit) {
    size_t count, at;
    const uint8_t *values = hlspv_pack_table_(pack, macro, 3, 8, &count);
    if (!value) {
        *digit = hlspv_pack_word_(macro, 2) - 1;
        return hlspv_pack_word_(macro, 2) != 0;
    }
    if (!values) return false;
    at = hlspv_pack_search_(pack, values, count, 8, value);
    if (at == count || strcmp(hlspv_pack_text_(pack, values + 8 * at, 0), value) != 0) return false;
    *digit = hlspv_pack_word_(values + 8 * at, 1);
    return true;
}

/* What one shader has for a permutation, or 0. */
static inline uint32_t hlspv_pack_slot_(const HlspvPack *pack, const uint8_t *shader, const HlspvPackMacro *given,
                                        size_t given_count) {
    size_t macro_count, row_count, slot_count, width = hlspv_pack_word_(shader, 5);
    const uint8_t *macros = hlspv_pack_table_(pack, shader, 3, 20, &macro_count);
    const uint8_t *rows = hlspv_pack_table_(pack, shader, 6, 4 * (uint64_t)width, &row_count);
    const uint8_t *slots = hlspv_pack_table_(pack, shader, 8, 4, &slot_count);
    size_t start = 0, end = row_count, column = 0, defined = 0;
    uint64_t index = 0, digit;
    if (!macros || !rows || !slots) return 0;
    for (const uint8_t *macro = macros; macro < macros + 20 * macro_count; macro += 20) {
        const char *name = hlspv_pack_text_(pack, macro, 0), *value = NULL;
        uint32_t stride = hlspv_pack_word_(macro, 1);
        for (size_t at = 0; at < given_count && !value; at++)
            if (strcmp(given[at].name, name) == 0) value = given[at].value;
        defined += value != NULL;
        if (!hlspv_pack_digit_(pack, macro, value, &digit) || (stride == 0 && column == width)) return 0;
        index += digit * stride;
        if (stride == 0) {
            start = hlspv_pack_row_(rows, width, column, start, end, digit);
            end = hlspv_pack_row_(rows, width, column++, start, end, digit + 1);
        }
    }
    if (start == end || defined != given_count) return 0;
    index += start * (slot_count / row_count);
    return index < slot_count ? hlspv_pack_word_(slots, (size_t)index) : 0;
}

static inline HlspvPackBlob hlspv_pack_blob_(const uint8_t *entry) {
    HlspvPackBlob blob = {hlspv_pack_long_(entry, 0),
                          hlspv_pack_long_(entry, 1),
                          {hlspv_pack_long_(entry, 2), hlspv_pack_long_(entry, 3)}};
    return blob;
}

/* The size of the directory of a pack that starts with `header`, or 0 if that is not a pack of this version. */
static inline size_t hlspv_pack_directory_size(const void *header, size_t size) {
    const uint8_t *bytes = (const uint8_t *)header;
    if (size < HLSPV_PACK_HEADER_BYTES || memcmp(bytes, "HLSPVPAK", 8) != 0) return 0;
    return hlspv_pack_word_(bytes, 2) == HLSPV_PACK_VERSION ? hlspv_pack_word_(bytes, 3) : 0;
}

/* Returns whether `bytes` start with the whole directory of a pack of this version. */
static inline bool hlspv_pack_open(HlspvPack *pack, const void *bytes, size_t size) {
    size_t directory = hlspv_pack_directory_size(bytes, size);
    pack->bytes = (const uint8_t *)bytes;
    pack->size = size;
    return directory != 0 && directory <= size;
}

/* Finds the module of a shader for the macros that a permutation defines, in any order. The shader's name is the one
 * that its outputs would start with. A switch that is off is left out. The pack must have been opened with success. */
static inline bool hlspv_pack_find(const HlspvPack *pack, const char *name, const HlspvPackMacro *macros,
                                   size_t macro_count, HlspvPackEntry *found) {
    size_t shader_count, module_count;
    const uint8_t *shaders = hlspv_pack_table_(pack, pack->bytes, 4, 40, &shader_count);
    const uint8_t *modules = hlspv_pack_table_(pack, pack->bytes, 6, 64, &module_count);
    if (!shaders || !modules) return false;
    for (size_t at = hlspv_pack_search_(pack, shaders, shader_count, 40, name); at < shader_count; at++) {
        const uint8_t *shader = shaders + 40 * at;
        if (strcmp(hlspv_pack_text_(pack, shader, 0), name) != 0) break;
        size_t slot = hlspv_pack_slot_(pack, shader, macros, macro_count);
        if (slot / 2 == 0 || slot / 2 > module_count) continue;
        found->spirv = hlspv_pack_blob_(modules + 64 * (slot / 2 - 1));
        found->reflection = hlspv_pack_blob_(modules + 64 * (slot / 2 - 1) + 32);
        found->entry_point = hlspv_pack_text_(pack, shader, 1);
        found->is_stale = slot % 2 == 1;
        return true;
    }
    return false;
}

/* The contents of a blob, or NULL if the pack was opened with too little of the file. */
static inline const void *hlspv_pack_bytes(const HlspvPack *pack, HlspvPackBlob blob) {
    return blob.offset <= pack->size && blob.size <= pack->size - blob.offset ? pack->bytes + blob.offset : NULL;
}

#endif

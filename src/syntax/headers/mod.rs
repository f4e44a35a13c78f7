//! The standard and the `<vk/...>` headers, which are part of the library.

const HEADERS: [(&str, &str); 7] = [
    ("enable_if", include_str!("enable_if")),
    ("type_traits", include_str!("type_traits")),
    ("vector_utils", include_str!("vector_utils")),
    ("vk/spirv.h", include_str!("vk/spirv.h")),
    ("vk/spv.h", include_str!("vk/spv.h")),
    ("vk/opcode_selector.h", include_str!("vk/opcode_selector.h")),
    ("vk/khr/cooperative_matrix.h", include_str!("vk/khr/cooperative_matrix.h")),
];

/// The text of the header that `#include` names this way.
pub(crate) fn find(name: &str) -> Option<&'static str> {
    HEADERS.iter().find(|header| header.0 == name).map(|header| header.1)
}

#[cfg(feature = "ide")]
pub(crate) fn names() -> impl Iterator<Item = &'static str> {
    HEADERS.iter().map(|header| header.0)
}

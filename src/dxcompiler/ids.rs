//! The GUIDs of classes and interfaces.

/// It has no alignment, since callers in C often keep one as an array of bytes.
#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(C)]
pub struct Id([u8; 16]);

/// From its digits as they are written. The first three groups are little-endian in memory.
const fn id(digits: u128) -> Id {
    let [a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p] = digits.to_be_bytes();
    Id([d, c, b, a, f, e, h, g, i, j, k, l, m, n, o, p])
}

pub const ARGUMENTS_CLASS: Id = id(0x3e56ae82_224d_470f_a1a1_fe3016ee9f9d);
pub const COMPILER_CLASS: Id = id(0x73e22d93_e6ce_47f3_b5bf_f0664f39c1b0);
pub const UTILS_CLASS: Id = id(0x6245d6af_66e0_48fd_80b4_4d271796748c);

pub const UNKNOWN: Id = id(0x00000000_0000_0000_c000_000000000046);
pub const ARGUMENTS: Id = id(0x73effe2a_70dc_45f8_9690_eff64c02429d);
pub const BLOB: Id = id(0x8ba5fb08_5195_40e2_ac58_0d989c3a0102);
pub const BLOB_ENCODING: Id = id(0x7241d424_2646_4191_97c0_98e96e42fc68);
pub const BLOB_UTF8: Id = id(0x3da636c9_ba71_4024_a301_30cbf125305b);
pub const BLOB_WIDE: Id = id(0xa3f84eab_0faa_497e_a39c_ee6ed60b2d84);
pub const COMPILER: Id = id(0x8c210bf3_011f_4422_8d70_6f9acb8db617);
pub const COMPILER2: Id = id(0xa005a9d9_b8bb_4594_b5c9_0e633bec4d37);
pub const COMPILER3: Id = id(0x228b4687_5a6a_4730_900c_9702b2203f54);
pub const INCLUDE_HANDLER: Id = id(0x7f61fc7d_950d_467f_b3e3_3c02fb49187c);
pub const LIBRARY: Id = id(0xe5204dc7_d18c_4c3c_bdfb_851673980fe7);
pub const OPERATION_RESULT: Id = id(0xcedb484a_d4e9_445a_b991_ca21ca157dc2);
pub const RESULT: Id = id(0x58346cda_dde7_4497_9461_6f87af5e0659);
pub const UTILS: Id = id(0x4605c4cb_2019_492a_ada4_65f20bb7d67f);
pub const VERSION_INFO: Id = id(0xb04f5b50_2059_4f12_a8ff_a1e0cde1cc7e);
pub const VERSION_INFO2: Id = id(0xfb6904c4_42f0_4b62_9c46_983af7da7c83);
pub const VERSION_INFO3: Id = id(0x5e13e843_9d25_473c_9ad2_03b2d0b44b1e);

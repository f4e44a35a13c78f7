//! Lists of typed values, such as `u32 1 2 0*6 f32 0.5 _`.

use super::Failure;
use half::f16;

/// How far a float may be from its expected value, relative to that value or to 1, whichever is larger.
const TOLERANCES: [(usize, f64); 3] = [(2, 2e-3), (4, 1e-4), (8, 1e-12)];

/// The same between two devices, for 16 and for 32 bits. Each has its own errors in filtering and in `exp` and the like.
const AGREEMENT: [f32; 2] = [4e-3, 1e-3];

#[derive(Clone, Default)]
pub struct Values(Vec<Value>);

#[derive(Clone, Copy)]
struct Value {
    size: usize,
    number: Number,
}

#[derive(Clone, Copy)]
enum Number {
    Integer(i128),
    Float(f64),
    /// `_`: zero as an input, and anything as an expectation.
    Any,
    /// `&N`: the device address of the buffer at binding N of set 0.
    Address(u32),
}

impl Values {
    pub fn parse(text: &str) -> Result<Self, Failure> {
        let (mut values, mut is_float, mut size) = (Vec::new(), false, 4);
        for word in text.split_whitespace() {
            if let Some(bits @ ("8" | "16" | "32" | "64")) = word.strip_prefix(['u', 'i', 'f']) {
                (is_float, size) = (word.starts_with('f'), bits.parse::<usize>()? / 8);
                continue;
            }
            if let Some((count, bound)) = word.strip_prefix('~').map(|rest| rest.split_once('<').unwrap_or((rest, "0")))
            {
                let (count, bound): (u64, u64) = (count.parse()?, bound.parse()?);
                let number = |bits: u64| match is_float {
                    true if bound == 0 => Number::Float((bits >> 48) as f64 / 16384.0 - 2.0),
                    true => Number::Float((bits >> 48) as f64 / 65536.0 * bound as f64),
                    false => Number::Integer(bits.checked_rem(bound).unwrap_or(bits).into()),
                };
                let first = values.len() as u64 + (count << 32);
                values.extend((first..first + count).map(|seed| Value { size, number: number(scrambled(seed)) }));
                continue;
            }
            let (word, count) = word.split_once('*').unwrap_or((word, "1"));
            let number = match (word, word.strip_prefix('&'), word.strip_prefix("0x")) {
                ("_", ..) => Some(Number::Any),
                (_, Some(binding), _) => binding.parse().ok().map(Number::Address),
                (_, _, Some(digits)) => i128::from_str_radix(digits, 16).ok().map(Number::Integer),
                _ if is_float => word.parse().ok().map(Number::Float),
                _ => word.parse().ok().map(Number::Integer),
            };
            let number = number.ok_or_else(|| format!("`{word}` is not a value of its type"))?;
            let size = if matches!(number, Number::Address(_)) { 8 } else { size };
            values.extend(std::iter::repeat_n(Value { size, number }, count.parse()?));
        }
        Ok(Values(values))
    }

    pub fn extend(&mut self, more: Values) {
        self.0.extend(more.0);
    }

    /// The values one after another, without padding.
    pub fn bytes(&self, address_of: impl Fn(u32) -> u64) -> Vec<u8> {
        let bits = |value: &Value| match (value.number, value.size) {
            (Number::Integer(integer), _) => integer as u64,
            (Number::Float(float), 2) => f16::from_f64(float).to_bits().into(),
            (Number::Float(float), 4) => (float as f32).to_bits().into(),
            (Number::Float(float), _) => float.to_bits(),
            (Number::Any, _) => 0,
            (Number::Address(binding), _) => address_of(binding),
        };
        self.0.iter().flat_map(|value| bits(value).to_le_bytes().into_iter().take(value.size)).collect()
    }

    /// Compares two runs as values of the type of the first here. Integers, and floats too small to be normal, must be
    /// equal, since a buffer of floats may hold counts too. Bytes may differ by one, as rounded colors do.
    pub fn agree(&self, found: &[u8], wanted: &[u8]) -> Result<(), Failure> {
        let Value { size, number } = self.0[0];
        let bits = |bytes: &[u8]| bytes.iter().rev().fold(0, |bits, &byte| bits << 8 | u64::from(byte));
        let float =
            |bits: u64| if size == 2 { f16::from_bits(bits as u16).to_f32() } else { f32::from_bits(bits as u32) };
        let agrees = |&(_, (found, wanted)): &(usize, (u64, u64))| match (number, float(found), float(wanted)) {
            (Number::Float(_), a, b) if !a.is_subnormal() && !b.is_subnormal() => {
                a == b
                    || a.is_nan() && b.is_nan()
                    || (a - b).abs() <= AGREEMENT[size / 4] * a.abs().min(b.abs()).max(1.0)
            }
            _ => found.abs_diff(wanted) <= u64::from(size == 1),
        };
        let pairs = found.chunks(size).map(bits).zip(wanted.chunks(size).map(bits)).enumerate();
        let show = |bits: u64| {
            if matches!(number, Number::Float(_)) { format!("{:?}", float(bits)) } else { format!("{bits:#x}") }
        };
        let wrong: Vec<_> = pairs
            .filter(|pair| !agrees(pair))
            .map(|(index, (a, b))| format!("[{index}] {} for {}", show(a), show(b)))
            .collect();
        match wrong.len() {
            0 => Ok(()),
            count => {
                Err(format!("{count} values differ from lavapipe's: {}", wrong[..count.min(12)].join(", ")).into())
            }
        }
    }

    /// Checks that `bytes` starts with these values.
    pub fn compare(&self, mut bytes: &[u8]) -> Result<(), Failure> {
        let (mut found, mut wrong) = (Vec::new(), Vec::new());
        for (index, &Value { size, number }) in self.0.iter().enumerate() {
            let mut bits = [0; 8];
            bits[..size].copy_from_slice(bytes.split_off(..size).ok_or("more values are expected than it holds")?);
            let (bits, unused) = (u64::from_le_bytes(bits), 64 - 8 * size as u32);
            let (text, right) = match number {
                Number::Integer(wanted) if wanted < 0 => {
                    let signed = ((bits << unused) as i64) >> unused;
                    (signed.to_string(), wanted == signed.into())
                }
                Number::Integer(wanted) => (bits.to_string(), wanted == bits.into()),
                Number::Float(wanted) => {
                    let float = match size {
                        2 => f16::from_bits(bits as u16).to_f64(),
                        4 => f32::from_bits(bits as u32).into(),
                        _ => f64::from_bits(bits),
                    };
                    (float.to_string(), is_close(float, wanted, size))
                }
                Number::Any | Number::Address(_) => ("_".into(), true),
            };
            found.push(text);
            wrong.extend((!right).then_some(index));
        }
        if wrong.is_empty() {
            Ok(())
        } else {
            Err(format!("values {wrong:?} are wrong in: {}", found.join(" ")).into())
        }
    }
}

/// SplitMix64.
fn scrambled(seed: u64) -> u64 {
    let mix = |bits: u64, (shift, factor): (u32, u64)| (bits ^ bits >> shift).wrapping_mul(factor);
    [(30, 0xBF58_476D_1CE4_E5B9), (27, 0x94D0_49BB_1331_11EB), (31, 1)]
        .into_iter()
        .fold(seed.wrapping_mul(0x9E37_79B9_7F4A_7C15), mix)
}

fn is_close(found: f64, wanted: f64, size: usize) -> bool {
    let tolerance = TOLERANCES.iter().find(|row| row.0 == size).map_or(0.0, |row| row.1);
    match wanted.is_finite() {
        true => (found - wanted).abs() <= tolerance * wanted.abs().max(1.0),
        false => found == wanted || found.is_nan() && wanted.is_nan(),
    }
}

#[test]
fn a_wrong_value_is_noticed() {
    let compare =
        |wanted, found| Values::parse(wanted).unwrap().compare(&Values::parse(found).unwrap().bytes(u64::from));
    assert!(compare("1 i16 -2 _ f32 0.5 inf", "1 i16 -2 9 f32 0.50001 inf 7").is_ok());
    for (wanted, found) in [("1", "2"), ("-1", "1"), ("f32 1", "f32 1.01"), ("f32 inf", "f32 1"), ("1 2", "1")] {
        assert!(compare(wanted, found).is_err(), "{wanted} matched {found}");
    }
    let bytes = |text| Values::parse(text).unwrap().bytes(u64::from);
    let agree = |found, wanted| Values::parse("f32 0").unwrap().agree(&bytes(found), &bytes(wanted)).is_ok();
    assert!(agree("f32 5.001 u32 7", "f32 5 u32 7") && !agree("f32 5.1", "f32 5") && !agree("7", "8"));
}

//! Arguments as callers pass them, and `IDxcCompilerArgs`.

use crate::com::{Class, Interface, This, interface, items};
use crate::encoding::{WideString, to_wide};
use crate::status::{Fallible, Status};
use crate::system::Wide;
use std::ffi::{CStr, c_char};
use std::sync::{Mutex, MutexGuard, PoisonError};

/// `DxcDefine`.
#[repr(C)]
pub struct Define {
    name: WideString,
    value: WideString,
}

/// A caller's array.
pub struct List<T>(pub *const T, pub u32);

impl<T> List<T> {
    fn items(&self) -> Fallible<&[T]> {
        // SAFETY: it is made of two parameters of the current call.
        unsafe { items(self.0, self.1 as usize) }
    }
}

impl List<WideString> {
    pub fn words(&self) -> Fallible<Vec<String>> {
        self.items()?.iter().map(|word| word.required()).collect()
    }
}

impl List<Define> {
    fn words(&self) -> Fallible<Vec<String>> {
        let mut words = Vec::new();
        for Define { name, value } in self.items()? {
            let value = value.optional()?.map(|value| format!("={value}")).unwrap_or_default();
            words.extend(["-D".into(), name.required()? + &value]);
        }
        Ok(words)
    }
}

/// The parameters of `BuildArguments`, which the older compilers take too.
pub struct Parts {
    pub name: WideString,
    pub entry: WideString,
    pub profile: WideString,
    pub arguments: List<WideString>,
    pub defines: List<Define>,
}

impl Parts {
    /// An entry point or a profile that is given apart displaces any among the arguments.
    pub fn words(&self) -> Fallible<Vec<String>> {
        let (mut words, mut displaced) = (Vec::from_iter(self.name.optional()?), Vec::new());
        for (letter, value) in [('E', self.entry), ('T', self.profile)] {
            if let Some(value) = value.optional()?.filter(|value| !value.is_empty()) {
                words.extend([format!("-{letter}"), value]);
                displaced.push(letter);
            }
        }
        let (mut arguments, mut follows_include_flag) = (self.arguments.words()?.into_iter(), false);
        while let Some(word) = arguments.next() {
            let flag = word.strip_prefix(['-', '/']).filter(|_| !follows_include_flag);
            follows_include_flag = flag == Some("I");
            match flag.and_then(|flag| flag.strip_prefix(&displaced[..])) {
                Some("") => drop(arguments.next()),
                Some(_) => {}
                None => words.push(word),
            }
        }
        words.extend(self.defines.words()?);
        Ok(words)
    }
}

#[derive(Default)]
pub struct Arguments(Mutex<Strings>);

#[derive(Default)]
struct Strings {
    strings: Vec<Vec<Wide>>,
    /// The start of each.
    pointers: Vec<*const Wide>,
}

impl Class for Arguments {
    const INTERFACES: &[Interface] =
        &[interface!(ARGUMENTS: get_arguments, get_count, add_arguments, add_arguments_utf8, add_defines)];
}

impl Arguments {
    pub fn add(&self, words: Vec<String>) {
        let Strings { strings, pointers } = &mut *self.strings();
        pointers.extend(words.iter().map(|word| strings.push_mut(to_wide(word)).as_ptr()));
    }

    fn strings(&self) -> MutexGuard<'_, Strings> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

extern "system" fn get_arguments(this: This<Arguments>) -> *const *const Wide {
    this.strings().pointers.as_ptr()
}

extern "system" fn get_count(this: This<Arguments>) -> u32 {
    this.strings().pointers.len() as u32
}

extern "system" fn add_arguments(this: This<Arguments>, start: *const WideString, count: u32) -> Status {
    Status::of(|| List(start, count).words().map(|words| this.add(words)))
}

extern "system" fn add_arguments_utf8(this: This<Arguments>, start: *const *const c_char, count: u32) -> Status {
    let word = |&word: &*const c_char| {
        // SAFETY: it is a string that ends in a zero.
        let text = (!word.is_null()).then(|| unsafe { CStr::from_ptr(word) }.to_str().ok()).flatten();
        text.map(String::from).ok_or(Status::INVALID_ARGUMENT)
    };
    Status::of(|| List(start, count).items()?.iter().map(word).collect::<Fallible<_>>().map(|words| this.add(words)))
}

extern "system" fn add_defines(this: This<Arguments>, start: *const Define, count: u32) -> Status {
    Status::of(|| List(start, count).words().map(|words| this.add(words)))
}

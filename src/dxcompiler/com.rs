//! As much of COM as DXC uses: objects with tables of methods and a count of references.
//!
//! An interface is a pointer to a pointer to its table, which starts with `QueryInterface`, `AddRef` and `Release`.

use crate::ids::{self, Id};
use crate::status::{Fallible, Status};
use std::ffi::c_ulong;
use std::mem::MaybeUninit;
use std::ops::Deref;
use std::ptr::{self, NonNull};
use std::sync::atomic::{AtomicU32, Ordering};

pub type Method = *const ();

/// Where a method is to put an interface, or some other value.
pub type Out<'a, T = Option<Owned>> = Option<&'a mut MaybeUninit<T>>;

/// An interface of any object, the caller's included, that is valid for the current call.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Lent(NonNull<*const Method>);

/// A reference to an interface, which is released when this is dropped.
#[repr(transparent)]
pub struct Owned(Lent);

/// Calls a method by its place in the table: `call!(blob[4]() -> usize)`. Unsafe, as nothing checks the signature.
macro_rules! call {
    ($object:ident[$place:expr]($($argument:expr),*) -> $result:ty) => {{
        type Lent = $crate::com::Lent;
        let object: &Lent = &$object;
        let method = object.method::<unsafe extern "system" fn(Lent $(, call!(@type $argument))*) -> $result>($place);
        method(*object $(, $argument)*)
    }};
    (@type $argument:expr) => { _ };
}

/// The [`Interface`] of `Self` with these ids, and these methods after the three that all have.
macro_rules! interface {
    ($($id:ident),+: $($method:path),+ $(,)?) => {
        $crate::com::Interface {
            ids: &[$($crate::ids::$id),+],
            table: &[
                $crate::com::query_interface::<Self> as _,
                $crate::com::add_reference::<Self> as _,
                $crate::com::release::<Self> as _,
                $($method as _),+
            ],
        }
    };
}

pub(crate) use {call, interface};

impl Lent {
    /// # Safety
    /// `F` is the type of the method at `place`.
    pub unsafe fn method<F>(self, place: usize) -> F {
        unsafe { self.0.read().add(place).cast::<F>().read() }
    }

    pub fn query(self, id: &Id) -> Fallible<Owned> {
        let (object, mut found) = (self, None::<Owned>);
        // SAFETY: every table starts with this method.
        unsafe { call!(object[0](ptr::from_ref(id), &raw mut found) -> Status) }.check()?;
        found.ok_or(Status::NO_INTERFACE)
    }

    pub fn keep(self) -> Owned {
        let object = self;
        // SAFETY: every table has this method.
        unsafe { call!(object[1]() -> c_ulong) };
        Owned(self)
    }
}

impl Deref for Owned {
    type Target = Lent;

    fn deref(&self) -> &Lent {
        &self.0
    }
}

impl Drop for Owned {
    fn drop(&mut self) {
        let object = self.0;
        // SAFETY: every table has this method.
        unsafe { call!(object[2]() -> c_ulong) };
    }
}

/// The body of a method that hands out what `make` makes, or null. `if_null` is its answer if there is nowhere to put that.
pub fn give<T: Into<Option<Owned>>>(out: Out, if_null: Status, make: impl FnOnce() -> Fallible<T>) -> Status {
    Status::of(|| {
        let out = out.ok_or(if_null)?.write(None);
        *out = make()?.into();
        Ok(())
    })
}

/// The body of a method that hands out plain values.
pub fn put<T>(out: Out<T>, value: T) -> Fallible {
    out.ok_or(Status::INVALID_ARGUMENT)?.write(value);
    Ok(())
}

/// `count` values at `start`, which may be null only if there are none.
///
/// # Safety
/// They stay as they are for `'a`.
pub unsafe fn items<'a, T>(start: *const T, count: usize) -> Fallible<&'a [T]> {
    match count {
        0 => Ok(&[]),
        _ if start.is_null() || !start.is_aligned() || count > isize::MAX as usize / size_of::<T>() => {
            Err(Status::INVALID_ARGUMENT)
        }
        _ => Ok(unsafe { std::slice::from_raw_parts(start, count) }),
    }
}

/// A table, and the ids of the interfaces that it serves, each of which extends the one before.
pub struct Interface {
    pub ids: &'static [Id],
    pub table: &'static [Method],
}

/// What an object holds. Its methods may be called on several threads at once.
pub trait Class: Sized {
    const INTERFACES: &[Interface];

    /// Whether this one object has an interface that its class lists.
    fn has(&self, _: &Id) -> bool {
        true
    }
}

const MOST_TABLES: usize = 4;

struct Object<T> {
    faces: [Face<T>; MOST_TABLES],
    references: AtomicU32,
    value: T,
}

/// What the pointer to one of an object's interfaces points at.
#[repr(C)]
struct Face<T> {
    table: *const Method,
    object: *mut Object<T>,
}

/// The first parameter of a method.
#[repr(transparent)]
pub struct This<T>(NonNull<Face<T>>);

impl<T> This<T> {
    fn object(&self) -> &Object<T> {
        // SAFETY: the caller of a method holds a reference to the object.
        unsafe { &*self.0.as_ref().object }
    }
}

impl<T> Deref for This<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.object().value
    }
}

/// The first interface of a new object.
pub fn new<T: Class>(value: T) -> Owned {
    const { assert!(T::INTERFACES.len() <= MOST_TABLES) };
    let object = Box::into_raw(Box::<Object<T>>::new_uninit()).cast::<Object<T>>();
    let table = |index| T::INTERFACES.get(index).map_or(ptr::null(), |interface: &Interface| interface.table.as_ptr());
    let faces = std::array::from_fn(|index| Face { table: table(index), object });
    // SAFETY: the box has room for it, and so is not null.
    unsafe {
        object.write(Object { faces, references: AtomicU32::new(1), value });
        Owned(Lent(NonNull::new_unchecked(&raw mut (*object).faces).cast()))
    }
}

pub extern "system" fn query_interface<T: Class>(this: This<T>, id: Option<&Id>, out: Out) -> Status {
    give(out, Status::POINTER, || {
        let id = id.ok_or(Status::INVALID_ARGUMENT)?;
        let serves = |interface: &Interface| *id == ids::UNKNOWN || interface.ids.contains(id) && this.has(id);
        let index = T::INTERFACES.iter().position(serves).ok_or(Status::NO_INTERFACE)?;
        Ok(Lent(NonNull::from(&this.object().faces[index]).cast()).keep())
    })
}

pub extern "system" fn add_reference<T>(this: This<T>) -> c_ulong {
    c_ulong::from(this.object().references.fetch_add(1, Ordering::Relaxed)) + 1
}

pub extern "system" fn release<T>(this: This<T>) -> c_ulong {
    let left = this.object().references.fetch_sub(1, Ordering::AcqRel).wrapping_sub(1);
    if left == 0 {
        // SAFETY: that was the last reference to the box that `new` made.
        drop(unsafe { Box::from_raw(this.0.as_ref().object) });
    }
    left.into()
}

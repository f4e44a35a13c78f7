// flags: -T cs_6_0
// fails
template <class... T, class U> struct NotLast {};
template <class T, class... Rest> struct AtLeastOne { void take(Rest... rest) {} };
template <int... N> struct Numbers {
    template <class... T> static int zip(T... values) { return ((values * N) + ...); }
};
template <class... T> int bare(T... values) { return values; }
template <class... T> int sum(T... values) { return (values + ...); }
template <class... T> int twice(T... values) { return (values + ... + values); }
template <class... T> int stray(T... values) { return 1 + ...; }
template <class T> int single(T value) { return sum(value...) + sizeof...(value); }
template <class... T> int loose(T... values) { return (1 + values + ...); }
template <class T, class... Rest> void needs_one(T first, Rest... rest) {}

[numthreads(1, 1, 1)]
void main() {
    AtLeastOne<> none;
    Numbers<1, float> mixed;
    AtLeastOne<int, int> one;
    one.take(1, 2);
    needs_one();
    Numbers<1, 2>::zip(1, 2, 3) + bare(1) + sum() + twice(1) + stray() + single(1);
}

//! errors.hlsl:13:56: error[E0201]: this operand of a fold needs parentheses
//!     ,-[errors.hlsl:13:56]
//!  13 | template <class... T> int loose(T... values) { return (1 + values + ...); }
//!     :                                                        ^^^^^^^^^^
//!     `----
//! errors.hlsl:3:20: error[E0314]: a parameter pack must be the last parameter of this template
//!    ,-[errors.hlsl:3:20]
//!  3 | template <class... T, class U> struct NotLast {};
//!    :                    ^
//!    `----
//! errors.hlsl:18:5: error[E0314]: `AtLeastOne` takes at least 1 template argument, not 0
//!     ,-[errors.hlsl:18:5]
//!  18 |     AtLeastOne<> none;
//!     :     ^^^^^^^^^^^^
//!     `----
//! errors.hlsl:19:16: error[E0314]: this template argument must be a constant
//!     ,-[errors.hlsl:19:16]
//!  19 |     Numbers<1, float> mixed;
//!     :                ^^^^^
//!     `----
//! errors.hlsl:21:5: error[E0304]: no `take` takes `(literal int, literal int)`
//!     ,-[errors.hlsl:21:5]
//!  21 |     one.take(1, 2);
//!     :     ^^^^^^^^^^^^^^
//!     `----
//!    ,-[errors.hlsl:4:60]
//!  4 | template <class T, class... Rest> struct AtLeastOne { void take(Rest... rest) {} };
//!    :                                                            ^^|^
//!    :                                                              `-- this takes 1 argument
//!    `----
//! errors.hlsl:22:5: error[E0304]: no `needs_one` takes `()`
//!     ,-[errors.hlsl:22:5]
//!  22 |     needs_one();
//!     :     ^^^^^^^^^^^
//!     `----
//!     ,-[errors.hlsl:14:40]
//!  14 | template <class T, class... Rest> void needs_one(T first, Rest... rest) {}
//!     :                                        ^^^^|^^^^
//!     :                                            `-- this takes at least 1 argument
//!     `----
//! errors.hlsl:23:5: warning[W0320]: the value of this expression is not used
//!     ,-[errors.hlsl:23:5]
//!  23 |     Numbers<1, 2>::zip(1, 2, 3) + bare(1) + sum() + twice(1) + stray() + single(1);
//!     :     ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^
//!     `----
//! errors.hlsl:12:53: error[E0314]: there is no parameter pack here for `...` to expand
//!     ,-[errors.hlsl:12:53]
//!  12 | template <class T> int single(T value) { return sum(value...) + sizeof...(value); }
//!     :                                                     ^^^^^^^^
//!     `----
//!     ,-[errors.hlsl:23:74]
//!  23 |     Numbers<1, 2>::zip(1, 2, 3) + bare(1) + sum() + twice(1) + stray() + single(1);
//!     :                                                                          ^^^^|^^^^
//!     :                                                                              `-- in `single<int>`, instantiated here
//!     `----
//! errors.hlsl:12:75: error[E0314]: `value` is not a parameter pack
//!     ,-[errors.hlsl:12:75]
//!  12 | template <class T> int single(T value) { return sum(value...) + sizeof...(value); }
//!     :                                                                           ^^^^^
//!     `----
//!     ,-[errors.hlsl:23:74]
//!  23 |     Numbers<1, 2>::zip(1, 2, 3) + bare(1) + sum() + twice(1) + stray() + single(1);
//!     :                                                                          ^^^^|^^^^
//!     :                                                                              `-- in `single<int>`, instantiated here
//!     `----
//! errors.hlsl:11:59: error[E0311]: `...` cannot stand here
//!     ,-[errors.hlsl:11:59]
//!  11 | template <class... T> int stray(T... values) { return 1 + ...; }
//!     :                                                           ^^^
//!     `----
//!     ,-[errors.hlsl:23:64]
//!  23 |     Numbers<1, 2>::zip(1, 2, 3) + bare(1) + sum() + twice(1) + stray() + single(1);
//!     :                                                                ^^^|^^^
//!     :                                                                   `-- in `stray`, instantiated here
//!     `----
//! errors.hlsl:10:55: error[E0314]: a fold needs a parameter pack on one side of its `...`
//!     ,-[errors.hlsl:10:55]
//!  10 | template <class... T> int twice(T... values) { return (values + ... + values); }
//!     :                                                       ^^^^^^^^^^^^^^^^^^^^^^^
//!     `----
//!     ,-[errors.hlsl:23:53]
//!  23 |     Numbers<1, 2>::zip(1, 2, 3) + bare(1) + sum() + twice(1) + stray() + single(1);
//!     :                                                     ^^^^|^^^
//!     :                                                         `-- in `twice<int>`, instantiated here
//!     `----
//! errors.hlsl:9:53: error[E0314]: this fold has no value for an empty pack
//!    ,-[errors.hlsl:9:53]
//!  9 | template <class... T> int sum(T... values) { return (values + ...); }
//!    :                                                     ^^^^^^^^^^^^^^
//!    `----
//!     ,-[errors.hlsl:23:45]
//!  23 |     Numbers<1, 2>::zip(1, 2, 3) + bare(1) + sum() + twice(1) + stray() + single(1);
//!     :                                             ^^|^^
//!     :                                               `-- in `sum`, instantiated here
//!     `----
//!   help: give it one to start from, as in `(0 + ... + values)`
//! errors.hlsl:8:54: error[E0314]: this is a parameter pack, and must be expanded with `...`
//!    ,-[errors.hlsl:8:54]
//!  8 | template <class... T> int bare(T... values) { return values; }
//!    :                                                      ^^^^^^
//!    `----
//!     ,-[errors.hlsl:23:35]
//!  23 |     Numbers<1, 2>::zip(1, 2, 3) + bare(1) + sum() + twice(1) + stray() + single(1);
//!     :                                   ^^^|^^^
//!     :                                      `-- in `bare<int>`, instantiated here
//!     `----
//! errors.hlsl:6:75: error[E0314]: `N` has 2 elements, but `values` has 3
//!    ,-[errors.hlsl:6:75]
//!  6 |     template <class... T> static int zip(T... values) { return ((values * N) + ...); }
//!    :                                                                  ^^^|^^   ^
//!    :                                                                     `-- expanded together with this
//!    `----
//!     ,-[errors.hlsl:23:5]
//!  23 |     Numbers<1, 2>::zip(1, 2, 3) + bare(1) + sum() + twice(1) + stray() + single(1);
//!     :     ^^^^^^^^^^^^^|^^^^^^^^^^^^^
//!     :                  `-- in `Numbers<1, 2>::zip<int, int, int>`, instantiated here
//!     `----

// flags: -T cs_6_0
// fails
uint plain(uint n) { return n; }
static uint counter;
constexpr uint later(uint n);
constexpr uint calls(uint n) { return plain(n); }
constexpr uint reads() { return counter; }
constexpr uint writes() { return counter = 1; }
constexpr uint divides(uint n) { return 1 / n; }
constexpr uint indexes(int n) { uint a[2] = { 1, 2 }; return a[n]; }
constexpr uint forgets(bool set) { uint n; if (set) n = 1; return n; }
constexpr uint falls_off(bool returns) { if (returns) return 1; }
constexpr uint waves() { return WaveGetLaneCount(); }
constexpr uint remembers() { static uint n; return ++n; }
constexpr uint sinks(uint n) { return sinks(n + 1); }
constexpr uint hoards() { uint many[1 << 21]; return 1; }
struct Early { static constexpr uint size() { return 2; } uint values[size()]; };

constexpr uint a = later(1), b = calls(1), c = reads(), d = writes(), e = divides(0), f = indexes(-1);
constexpr uint g = forgets(false), h = falls_off(false), i = waves(), j = remembers(), k = sinks(0), l = hoards();
constexpr uint m, n = counter + 1;
uint follows_an_error[a];

template <uint N> constexpr uint pick() { return N; }
static_assert(pick<1>() == 1);
template <> constexpr uint pick<1>() { return 2; }

static const uint hidden = 7;
template <class T> struct Ordered { static constexpr uint size() { return hidden; } T values[size()]; enum { hidden = 2 }; };
static Ordered<int> ordered;

[numthreads(1, 1, 1)] void main(uint index : SV_GroupIndex) { if constexpr (index) {} }

//! errors.hlsl:17:71: error[E0307]: this must be a constant, known when compiling
//!     ,-[errors.hlsl:17:71]
//!  17 | struct Early { static constexpr uint size() { return 2; } uint values[size()]; };
//!     :                                                                       ^^^|^^
//!     :                                                                          `-- `Early::size` is not defined yet
//!     `----
//! errors.hlsl:19:20: error[E0307]: this must be a constant, known when compiling
//!     ,-[errors.hlsl:19:20]
//!  19 | constexpr uint a = later(1), b = calls(1), c = reads(), d = writes(), e = divides(0), f = indexes(-1);
//!     :                    ^^^^|^^^
//!     :                        `-- `later` is not defined yet
//!     `----
//! errors.hlsl:19:34: error[E0307]: this must be a constant, known when compiling
//!     ,-[errors.hlsl:19:34]
//!  19 | constexpr uint a = later(1), b = calls(1), c = reads(), d = writes(), e = divides(0), f = indexes(-1);
//!     :                                  ^^^^^^^^
//!     `----
//!    ,-[errors.hlsl:6:39]
//!  6 | constexpr uint calls(uint n) { return plain(n); }
//!    :                                       ^^^^|^^^
//!    :                                           `-- `plain` is not `constexpr`
//!    `----
//! errors.hlsl:19:48: error[E0307]: this must be a constant, known when compiling
//!     ,-[errors.hlsl:19:48]
//!  19 | constexpr uint a = later(1), b = calls(1), c = reads(), d = writes(), e = divides(0), f = indexes(-1);
//!     :                                                ^^^^^^^
//!     `----
//!    ,-[errors.hlsl:7:33]
//!  7 | constexpr uint reads() { return counter; }
//!    :                                 ^^^|^^^
//!    :                                    `-- `counter` is not a constant
//!    `----
//! errors.hlsl:19:61: error[E0307]: this must be a constant, known when compiling
//!     ,-[errors.hlsl:19:61]
//!  19 | constexpr uint a = later(1), b = calls(1), c = reads(), d = writes(), e = divides(0), f = indexes(-1);
//!     :                                                             ^^^^^^^^
//!     `----
//!    ,-[errors.hlsl:8:34]
//!  8 | constexpr uint writes() { return counter = 1; }
//!    :                                  ^^^|^^^
//!    :                                     `-- `counter` is not a constant
//!    `----
//! errors.hlsl:19:75: error[E0307]: this must be a constant, known when compiling
//!     ,-[errors.hlsl:19:75]
//!  19 | constexpr uint a = later(1), b = calls(1), c = reads(), d = writes(), e = divides(0), f = indexes(-1);
//!     :                                                                           ^^^^^^^^^^
//!     `----
//!    ,-[errors.hlsl:9:41]
//!  9 | constexpr uint divides(uint n) { return 1 / n; }
//!    :                                         ^^|^^
//!    :                                           `-- this divides by zero
//!    `----
//! errors.hlsl:19:91: error[E0307]: this must be a constant, known when compiling
//!     ,-[errors.hlsl:19:91]
//!  19 | constexpr uint a = later(1), b = calls(1), c = reads(), d = writes(), e = divides(0), f = indexes(-1);
//!     :                                                                                           ^^^^^^^^^^^
//!     `----
//!     ,-[errors.hlsl:10:62]
//!  10 | constexpr uint indexes(int n) { uint a[2] = { 1, 2 }; return a[n]; }
//!     :                                                              ^^|^
//!     :                                                                `-- this index is out of bounds
//!     `----
//! errors.hlsl:20:20: error[E0307]: this must be a constant, known when compiling
//!     ,-[errors.hlsl:20:20]
//!  20 | constexpr uint g = forgets(false), h = falls_off(false), i = waves(), j = remembers(), k = sinks(0), l = hoards();
//!     :                    ^^^^^^^^^^^^^^
//!     `----
//!     ,-[errors.hlsl:11:67]
//!  11 | constexpr uint forgets(bool set) { uint n; if (set) n = 1; return n; }
//!     :                                                                   |
//!     :                                                                   `-- this is read before it is written
//!     `----
//! errors.hlsl:20:40: error[E0307]: this must be a constant, known when compiling
//!     ,-[errors.hlsl:20:40]
//!  20 | constexpr uint g = forgets(false), h = falls_off(false), i = waves(), j = remembers(), k = sinks(0), l = hoards();
//!     :                                        ^^^^^^^^|^^^^^^^
//!     :                                                `-- this call ends without a `return`
//!     `----
//! errors.hlsl:20:62: error[E0307]: this must be a constant, known when compiling
//!     ,-[errors.hlsl:20:62]
//!  20 | constexpr uint g = forgets(false), h = falls_off(false), i = waves(), j = remembers(), k = sinks(0), l = hoards();
//!     :                                                              ^^^^^^^
//!     `----
//!     ,-[errors.hlsl:13:33]
//!  13 | constexpr uint waves() { return WaveGetLaneCount(); }
//!     :                                 ^^^^^^^^^|^^^^^^^^
//!     :                                          `-- this `WaveGetLaneCount` has no value until the shader runs
//!     `----
//! errors.hlsl:20:75: error[E0307]: this must be a constant, known when compiling
//!     ,-[errors.hlsl:20:75]
//!  20 | constexpr uint g = forgets(false), h = falls_off(false), i = waves(), j = remembers(), k = sinks(0), l = hoards();
//!     :                                                                           ^^^^^^^^^^^
//!     `----
//!     ,-[errors.hlsl:14:42]
//!  14 | constexpr uint remembers() { static uint n; return ++n; }
//!     :                                          |
//!     :                                          `-- `n` is not a constant
//!     `----
//! errors.hlsl:20:92: error[E0002]: evaluating this takes more than the limit of 512 nested calls
//!     ,-[errors.hlsl:20:92]
//!  20 | constexpr uint g = forgets(false), h = falls_off(false), i = waves(), j = remembers(), k = sinks(0), l = hoards();
//!     :                                                                                            ^^^^^^^^
//!     `----
//!     ,-[errors.hlsl:15:39]
//!  15 | constexpr uint sinks(uint n) { return sinks(n + 1); }
//!     :                                       ^^^^^^|^^^^^
//!     :                                             `-- it had come this far
//!     `----
//! errors.hlsl:20:106: error[E0002]: evaluating this takes more than the limit of 1048576 scalars
//!     ,-[errors.hlsl:20:106]
//!  20 | constexpr uint g = forgets(false), h = falls_off(false), i = waves(), j = remembers(), k = sinks(0), l = hoards();
//!     :                                                                                                          ^^^^^^^^
//!     `----
//!     ,-[errors.hlsl:16:32]
//!  16 | constexpr uint hoards() { uint many[1 << 21]; return 1; }
//!     :                                ^^|^
//!     :                                  `-- it had come this far
//!     `----
//! errors.hlsl:21:16: error[E0310]: a `constexpr` variable needs an initializer
//!     ,-[errors.hlsl:21:16]
//!  21 | constexpr uint m, n = counter + 1;
//!     :                ^
//!     `----
//! errors.hlsl:21:23: error[E0307]: this must be a constant, known when compiling
//!     ,-[errors.hlsl:21:23]
//!  21 | constexpr uint m, n = counter + 1;
//!     :                       ^^^^^^^^^^^|
//!     :                            |     `-- `counter` is not a constant
//!     `----
//! errors.hlsl:26:28: error[E0314]: `pick<1>` is specialized after its first use
//!     ,-[errors.hlsl:26:28]
//!  26 | template <> constexpr uint pick<1>() { return 2; }
//!     :                            ^^^^
//!     `----
//! errors.hlsl:29:75: error[E0301]: this member is not declared yet where the struct first needs this function
//!     ,-[errors.hlsl:29:75]
//!  29 | template <class T> struct Ordered { static constexpr uint size() { return hidden; } T values[size()]; enum { hidden = 2 }; };
//!     :                                                                           ^^^^^^             ^^^|^^          ^^^|^^
//!     :                                                                              |                  |               `-- move it before that use
//!     :                                                                              |                  `-- in `Ordered<int>::size`, instantiated here
//!     `----
//!     ,-[errors.hlsl:30:21]
//!  30 | static Ordered<int> ordered;
//!     :                     ^^^|^^^
//!     :                        `-- in `Ordered<int>`, instantiated here
//!     `----
//! errors.hlsl:32:77: error[E0307]: this must be a constant, known when compiling
//!     ,-[errors.hlsl:32:77]
//!  32 | [numthreads(1, 1, 1)] void main(uint index : SV_GroupIndex) { if constexpr (index) {} }
//!     :                                                                             ^^^^^
//!     `----

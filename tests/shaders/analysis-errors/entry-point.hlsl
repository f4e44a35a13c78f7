// A missing entry point gets a suggestion.
// flags: -T cs_6_0 -E mian
// fails


[numthreads(1, 1, 1)] void main() {}

//! error[E0501]: the entry point `mian` is not defined
//!   help: did you mean `-E main`?

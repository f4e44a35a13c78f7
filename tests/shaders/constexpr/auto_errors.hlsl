// flags: -T cs_6_0 --diagnostics-format short
// fails
auto mixed(bool b) { if (b) return 1; return 2.5; }
auto only_declared();
auto itself(uint n) { return itself(n); }
int declared_with_int();
auto declared_with_int() { return 1; }
float starts_wrong() -> float { return 1; }

[numthreads(1, 1, 1)]
void main() {
    only_declared();
    if constexpr (false) misspelt();
}

//! auto_errors.hlsl:8:1: error: a function with `->` must start with `auto` [E0201]
//! auto_errors.hlsl:3:39: error: this returns `float`, but an earlier `return` has made the result `int` [E0303]
//! auto_errors.hlsl:5:30: error: `itself` is called before its result type is known [E0309]
//! auto_errors.hlsl:7:6: error: `declared_with_int` is declared again with another result type [E0302]
//! auto_errors.hlsl:12:5: error: `only_declared` is called before its result type is known [E0309]
//! auto_errors.hlsl:13:26: error: unknown name `misspelt` [E0301]

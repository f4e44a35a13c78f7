// flags: -P -T cs_6_5 -D GIVEN=7 -D TWICE(x)=x+x
#define STRING(...) #__VA_ARGS__
#define EXPANDED(...) STRING(__VA_ARGS__)
#define JOIN(a, b) a##b
#define SELF SELF + 1
#define CALL(f, ...) f(0 __VA_OPT__(,) __VA_ARGS__)
#define GNU(f, ...) f(0, ##__VA_ARGS__)
#define LATE(x) x LATER
#define LATER(x) x LATE
#define SPLIT 1 + \
    2

a1 STRING( a  +  "b\n" ) // check: a1 "a + \"b\\n\""$
a2 EXPANDED(GIVEN, TWICE(2)) // check: a2 "7, 2+2"$
a3 JOIN(GIV, EN) JOIN(, x) JOIN(1, 0) JOIN(<, <) // check: a3 7 x 10 <<$
a4 SELF // check: a4 SELF + 1$
a5 CALL(f) CALL(g, 1, 2) // check: a5 f(0) g(0, 1, 2)$
a6 GNU(f) GNU(g, 1) // check: a6 f(0) g(0,1)$
a7 LATE(1)(2)(3) // check: a7 1 2 3 LATER$
a8 SPLIT JOIN // check: a8 1 + 2 JOIN$
a9 __LINE__ __COUNTER__ __COUNTER__ __FILE__ // check: a9 21 0 1 "macros.hlsl"$
b1 __SHADER_TARGET_MINOR __HLSL_VERSION __spirv__ // check: b1 5 2021 1$
#pragma push_macro("GIVEN")
#undef GIVEN
b2 GIVEN // check: b2 GIVEN$
_Pragma("pop_macro(\"GIVEN\")")
b3 GIVEN // check: b3 7$
#line 100 "other.hlsl"
b4 __LINE__ __FILE__ // check: b4 100 "other.hlsl"$

//! Templates, their specializations and their users in random orders. What an instance is depends on where it is made.

use super::compare;
use crate::harness::seeds::Seeds;
use hlspv::{Compiler, Options, Source};

const DECLARATIONS: [&str; 44] = [
    "template <class T> struct A { static const int v = 1; };",
    "template <class T> struct B;",
    "template <class T> struct B { static const int v = A<T>::v + 10; };",
    "template <class T> struct C { static const int v = B<T>::v + 100; };",
    "template <class T, int N = A<T>::v> struct D { static const int v = N; };",
    "template <> struct A<int> { static const int v = 2; };",
    "template <> struct A<uint> : A<int2> {};",
    "template <> struct A<float>;",
    "template <> struct A<float> { static const int v = 3; static int m() { return 4; } };",
    "template <class T> struct A<vector<T, 2> > { static const int v = 5; };",
    "template <class T> struct B<vector<T, 2> > { static const int v = sizeof(pick((T)0)); };",
    "template <> struct B<bool> { static const int v = C<int2>::v; };",
    "template <> struct D<float2> { static const int v = 6; };",
    "template <> struct C<uint> : D<int2> {};",
    "typedef C<int2> Named;",
    "template <class T> using Alias = B<T>;",
    "static const int early = C<int2>::v;",
    "static const int by_alias = Alias<float2>::v;",
    "struct Holder { Named held; int get() { return Named::v; } };",
    "int reads_a() { return A<int>::v + A<float2>::v; }",
    "int reads_d() { return D<int2>::v; }",
    "int reads_c() { return C<float2>::v; }",
    "float pick(float x) { return 7; }",
    "int2 pick(int x) { return 8; }",
    "template <class T> int f(T x) { return A<T>::v; }",
    "template <class T> int g(T x) { return pick(x).x + f(x); }",
    "template <class T> int h(T x) { return h(x, x); }",
    "int h(int a, int b) { return 9; }",
    "int h(float a, float b) { return 10; }",
    "int f(int a, int b) { return f(a) + f(1.5f); }",
    "int f(uint x) { return 11; }",
    "template <> int f<int>(int x) { return 12; }",
    "template <> int f(float x) { return 13; }",
    "int calls() { return g(1) + h(1); }",
    "static int counted = calls();",
    "int with_default(int x = B<int2>::v);",
    "int with_default(int x) { return x; }",
    "constexpr int folded() { return C<float2>::v; }",
    "static_assert(folded() > 0, \"\");",
    "enum E { X = 1, Y = 2, Z = 4, W };",
    "int choose(E e) { switch (e) { case X: return 1; case W: return 2; } return 0; }",
    "namespace n { template <class T> struct A { static const int v = 14; }; }",
    "namespace n { template <> struct A<int2> { static const int v = ::A<int2>::v; }; }",
    "namespace n { int inner() { return A<int2>::v; } }",
];

const USES: [&str; 20] = [
    "0",
    "A<int>::v",
    "A<int2>::v",
    "A<float2>::v",
    "A<uint>::v",
    "A<float>::m()",
    "B<int2>::v",
    "B<float2>::v",
    "C<int2>::v",
    "D<int2>::v",
    "f(1)",
    "f(1.5f)",
    "g(1)",
    "g(1u)",
    "h(1)",
    "with_default()",
    "folded()",
    "W + X",
    "choose(Z)",
    "n::inner()",
];

const JOBS: usize = 60;

fn program(declarations: &[&str], used: &str) -> String {
    let main = format!("RWBuffer<int> o; [numthreads(1, 1, 1)] void main() {{ o[0] = {used}; }}");
    declarations.join("\n") + "\n" + &main
}

#[test]
fn instances_are_made_where_a_single_compile_makes_them() {
    let options = Options::from_args(["-Tcs_6_0"]).unwrap();
    Seeds::from_environment(0..12).check_each(|seed, _| {
        let (mut random, mut compiler) = (fastrand::Rng::with_seed(seed), Compiler::new());
        let (mut valid, mut modules) = (Vec::new(), 0);
        for _ in 0..4 * DECLARATIONS.len() {
            let new = random.choice(DECLARATIONS).unwrap();
            if !valid.contains(&new) {
                valid.push(new);
                let alone = hlspv::compile(&Source::new("a.hlsl", &program(&valid, "0")), &options);
                valid.pop_if(|_| alone.value.is_none());
            }
        }
        for _ in 0..JOBS {
            let mut edited = valid.clone();
            match random.u32(..4) {
                0 => _ = edited.remove(random.usize(..valid.len())),
                1 => edited.insert(random.usize(..=valid.len()), random.choice(DECLARATIONS).unwrap()),
                _ => {}
            }
            let text = program(&edited, random.choice(USES).unwrap());
            let source = Source::new("a.hlsl", &text);
            let alone = hlspv::compile(&source, &options);
            compare(&compiler.compile(&source, &options), &alone).map_err(|why| format!("{text}\n{why}"))?;
            if alone.value.is_some() {
                (valid, modules) = (edited, modules + 1);
            }
        }
        if modules < JOBS / 10 { Err(format!("only {modules} jobs compile").into()) } else { Ok(()) }
    });
}

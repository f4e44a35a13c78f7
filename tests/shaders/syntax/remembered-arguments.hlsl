// A costly argument is expanded once, but only for as long as its answer holds.
// flags: -P -T ps_6_0
#define SAME(x) x
#define TEN(x) SAME(SAME(SAME(SAME(SAME(SAME(SAME(SAME(SAME(SAME(x))))))))))
#define SLOW(x) TEN(TEN(TEN(TEN(TEN(TEN(TEN(TEN(TEN(TEN(x))))))))))
#define ASK SAME(SLOW(VALUE))
#define VALUE 1
a ASK ASK // check: a 1 1$
#undef VALUE
#define VALUE __COUNTER__
b ASK ASK // check: b 0 1$
#undef VALUE
#define VALUE INNER
#define INNER SAME(SLOW(VALUE)) x
c SAME(SLOW(VALUE)) // check: c VALUE x$
d INNER // check: d INNER x$

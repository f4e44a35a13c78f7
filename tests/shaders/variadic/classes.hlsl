// flags: -T cs_6_0
// buffer 0: f32 0*9
// expect 0: f32 2.5 7 10.5 3 30 6 14 3 5
#include <type_traits>
RWStructuredBuffer<float> data;

template <uint... I> struct Indices {};
template <uint N, uint... I> struct Count { using type = typename Count<N - 1, N - 1, I...>::type; };
template <uint... I> struct Count<0, I...> { using type = Indices<I...>; };

template <uint I, class T> struct Leaf { T value; };
template <class Sequence, class... T> struct Leaves;
template <uint... I, class... T> struct Leaves<Indices<I...>, T...> : Leaf<I, T>... {
    float sum() { return (0 + ... + ((Leaf<I, T>)this).value); }
};
template <class... T> struct Tuple : Leaves<typename Count<sizeof...(T)>::type, T...> {
    float weigh(T... weights);
    template <class U> static U after(T... ignored, U last) { return last; }
};
template <class... T> float Tuple<T...>::weigh(T... factors) { return (factors * ...); }
template <uint I, class T> T get(Leaf<I, T> leaf) { return leaf.value; }
template <class... T> Tuple<T...> tuple(T... values) { Tuple<T...> made = { values... }; return made; }
template <class... A, class... B> uint both(Tuple<A...> a, Tuple<B...> b) { return sizeof...(A) * 10 + sizeof...(B); }
template <class... T> float again(Tuple<T...> shape, T... values) { return (values + ...); }

template <class... T> struct List {};
template <class... T> struct Kind { static const uint value = 0; };
template <class T, class... Rest> struct Kind<T, Rest...> { static const uint value = 1; };
template <class T> struct Kind<T, T> { static const uint value = 2; };
template <class... T> struct Kind<List<T...>, List<T...> > { static const uint value = 3; };
template <class T> struct Kind<List<T>, List<T> > { static const uint value = 4; };
static_assert(Kind<>::value == 0 && Kind<int>::value == 1 && Kind<int, float>::value == 1 && Kind<int, int>::value == 2);
static_assert(Kind<List<>, List<> >::value == 3 && Kind<List<int>, List<int> >::value == 4);
static_assert(Kind<List<int>, List<int, int> >::value == 1);

template <class L, template <class...> class To> struct Rename;
template <class... T, template <class...> class To> struct Rename<List<T...>, To> { using type = To<T...>; };
static_assert(hlsl::is_same<Rename<List<int, float>, Tuple>::type, Tuple<int, float> >::value);
template <class... T> using Prefixed = List<bool, T...>;
template <class... T> uint behind(Prefixed<T...> list) { return sizeof...(T); }
template <template <class...> class... C> struct Each { using type = List<C<int>...>; };
static_assert(hlsl::is_same<Each<List, Tuple>::type, List<List<int>, Tuple<int> > >::value);

[numthreads(1, 1, 1)]
void main() {
    Tuple<int, float, uint> values = tuple(1, 2.5, 7u);
    data[0] = get<1>(values);
    data[1] = get<2>(values);
    data[2] = values.sum();
    data[3] = values.weigh(2, 0.5, 3);
    Tuple<> nothing;
    data[4] = both(values, nothing);
    data[5] = again(values, 1, 2, 3);
    data[6] = Tuple<int, int>::after(1, 2, 14.0);
    List<bool, int, int, int> list;
    data[7] = behind(list);
    data[8] = nothing.sum() + 5;
}

// A call that does not depend on a template's parameters is settled where it stands. 1 is the earlier overload.
// flags: -T cs_6_0 -w
// buffer 0: 0*26
// expect 0: i32 1*13 2*13
RWStructuredBuffer<int> results;

int which(float) { return 1; }
template <class T> struct Box { T value; };
template <class T> T same(T value) { return value; }
static float2 global;

template <class T, int N> void ask(T open, float2 fixed) {
    results[0] = which(fixed);
    results[1] = which(-global * N + sizeof(T));
    results[2] = which(N > 1 ? fixed : global);
    results[3] = which((float2)open);
    results[4] = which(float2(open));
    results[5] = which(same(fixed));
    const int two = 2;
    Box<float2> boxes[two] = {open, open};
    results[6] = which(boxes[N - 1].value);
    typedef float2 Pair;
    for (Pair pair = open; results[7] == 0;) results[7] = which(pair);
    decltype(fixed) copy = open;
    results[8] = which(copy);
    {
        T fixed = open;
        results[9] = which(copy);
        results[13] = which(fixed);
    }

    results[14] = which(open);
    results[15] = which(fixed + open);
    results[16] = which((T)fixed);
    results[17] = which(vector<float, N>(fixed));
    results[18] = which(same<T>(fixed));
    const int length = N;
    float2 pairs[length] = {fixed, fixed};
    results[19] = which(pairs[0]);
    typedef Box<T> Own;
    Own box = {open};
    results[20] = which(box.value);
    struct Local { float2 value; } local = {fixed};
    results[21] = which(local.value);
    decltype(open) other = fixed;
    results[22] = which(other);
}

// The object of a class template is dependent, and so are all its fields.
template <class T> struct Holder {
    using Fixed = float2;
    using Open = T;
    float2 field;
    float2 method() { return field; }
    void ask(Fixed fixed, Open open) {
        results[10] = which(fixed);
        results[23] = which(open);
        results[24] = which(field);
        results[25] = which(method());
    }
};

struct Plain {
    float2 field;
    template <class T> void ask(T) {
        results[11] = which(field);
        results[12] = which(this.field);
    }
};

int which(float2) { return 2; }

[numthreads(1, 1, 1)]
void main() {
    float2 pair = 0;
    ask<float2, 2>(pair, pair);
    Holder<float2> holder = {pair};
    holder.ask(pair, pair);
    Plain plain = {pair};
    plain.ask(pair);
}

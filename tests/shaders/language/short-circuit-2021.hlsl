// Since HLSL 2021, `&&`, `||` and `?:` evaluate only what they need.
// flags: -T cs_6_2
// buffer 0: 0*4
// buffer 1: i32 0 1 2 3 4 5 6 7 8 9
// expect 0: i32 0 1 2 1
RWStructuredBuffer<int> results : register(u0);
RWStructuredBuffer<int> n : register(u1);

static int calls;
bool touch() { calls++; return true; }

[numthreads(1, 1, 1)]
void main() {
    results[0] = n[0] && touch();
    results[1] = n[1] || touch();
    results[2] = n[1] ? 2 : touch();
    results[3] = touch() ? calls : -1;
}

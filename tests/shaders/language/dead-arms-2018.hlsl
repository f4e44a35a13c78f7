// Before HLSL 2021 both sides of `&&` and `||` run, but a constant one may still decide an `if`.
// unfit-rewrite: conditions through memory
// flags: -T cs_6_0 -HV 2018
// buffer 0: 0*4
// expect 0: i32 3 1 2 0
RWStructuredBuffer<int> results;
static const bool OFF = false;
void absent();
bool count() { return ++results[0] > 0; }

[numthreads(1, 1, 1)]
void main() {
    if (OFF && count()) absent();
    if (count() || !OFF) results[1] = 1;
    else absent();
    if ((count() && OFF) || OFF) absent();
    if (!OFF && results[1] == 1) results[2] = 2;
    if (OFF || results[1] == 0) results[3] = 9;
}

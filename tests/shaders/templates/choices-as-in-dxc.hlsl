// A specialization serves its type however that is packed, a literal's type counts against a template, and a template
// with defaults needs no brackets.
// flags: -T cs_6_2 -w
// buffer 0: 0*7
// expect 0: i32 1 1 0 1 2 1 8
RWStructuredBuffer<int> results;

template <typename T> struct IsKnown { static const int value = 0; };
template <> struct IsKnown<float4x4> { static const int value = 1; };
template <> struct IsKnown<float> { static const int value = 1; };
template <typename T> int isKnown() { return 0; }
template <> int isKnown<float4x4>() { return 1; }

template <typename T> int which(T, T) { return 1; }
int which(double, double) { return 2; }

template <typename T = float, int N = 2> struct Point { vector<T, N> at; };

[numthreads(1, 1, 1)]
void main() {
    float x = results[0];
    results[0] = IsKnown<row_major float4x4>::value;
    results[1] = IsKnown<unorm float>::value;
    results[2] = IsKnown<row_major float3x3>::value;
    results[3] = isKnown<row_major float4x4>();
    results[4] = which(x, 1.0);
    results[5] = which(x, x);
    Point origin = (Point)0;
    results[6] = sizeof(origin);
}

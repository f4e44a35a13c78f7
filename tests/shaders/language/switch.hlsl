// Cases fall through, and a condition may declare a variable.
// flags: -T cs_6_2
// buffer 0: 0*5
// buffer 1: i32 0 1 2 3 4 5 6 7 8 9
// expect 0: i32 11 10 100 7 3
RWStructuredBuffer<int> results : register(u0);
RWStructuredBuffer<int> n : register(u1);

int classify(int x) {
    int sum = 0;
    switch (x) {
    case 1: sum += 1;
    case 2: { sum += 10; break; }
    default: sum += 93;
    case 3: sum += 7;
    }
    return sum;
}

[numthreads(1, 1, 1)]
void main() {
    results[0] = classify(n[1]);
    results[1] = classify(n[2]);
    results[2] = classify(n[9]);
    results[3] = classify(n[3]);
    int left = n[3], turns = 0;
    while (int more = left--) turns++;
    results[4] = turns;
}

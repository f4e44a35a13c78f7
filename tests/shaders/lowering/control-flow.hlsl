// flags: -T cs_6_0
// buffer 0: 0 1 2 3
// expect 0: 1122 1120 1400 5
RWStructuredBuffer<int> data;

int walk(int start) {
    int sum = 0, turns = 0;
    do {
        switch (start) {
        case 0: sum += 1;
        case 1: int step; step = 10; sum += step; break;
        case 2: step = 200; sum += step; continue;
        default: return 5;
        }
        sum += 50;
    } while (++turns < 2);
    return sum + 1000;
}

[numthreads(4, 1, 1)]
void main(uint i : SV_GroupIndex) { data[i] = walk(data[i]); }

// `put` appends the components of a value to the buffer at binding 0, as numbers of type `RESULT`.
// Tests that define `ONE` in two ways run once on the device and once through constant folding.
[[vk::binding(0)]] RWStructuredBuffer<RESULT> results;
static uint cursor;

template <typename T> void put(T value) { results[cursor++] = (RESULT)value; }

template <typename T, int size> void put(vector<T, size> value) {
    for (int i = 0; i < size; i++) put(value[i]);
}

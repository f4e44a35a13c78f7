// The optimizer does not take apart an array of this length.
// flags: -T cs_6_9
// buffer 0: f32 1*259 5  0
// expect 0: f32 3*259 11  788
struct Layer {
    vector<float, 260> values;
    float sum;
};
RWStructuredBuffer<Layer> layers;

[numthreads(1, 1, 1)]
void main() {
    vector<float, 260> values = mad(layers[0].values, 2, 1);
    layers[0].values = values;
    layers[0].sum = dot(values, 1);
}

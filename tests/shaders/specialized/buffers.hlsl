// Such an array may end a block, which can still be copied as a whole.
// flags: -T cs_6_0
// flags: -T cs_6_0 -fspv-target-env=vulkan1.3
// spec 3: 3
// uniform 0: f32 10 0 0 0  1 0 0 0  2 0 0 0  4 0 0 0
// push: 1 0 1 1
// buffer 1: f32 0*3
// expect 1: f32 4 70 2
[[vk::constant_id(3)]] const uint lights = 1;

struct Scene {
    float scale;
    float4 colors[lights];
};

struct Switches {
    bool master;
    bool each[lights];
};

ConstantBuffer<Scene> scene;
RWStructuredBuffer<float> results;
[[vk::push_constant]] Switches switches;

float total(Scene given) {
    float sum = 0;
    for (uint i = 0; i < lights; i++) sum += given.colors[i].x;
    return sum * given.scale;
}

[numthreads(1, 1, 1)]
void main() {
    results[0] = scene.colors[lights - 1].x;
    results[1] = total(scene);
    Switches own = switches;
    for (uint i = 0; i < lights; i++) results[2] += own.master && own.each[i];
}

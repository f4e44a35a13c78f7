struct Particle {
    float3 position;
    float3 velocity;
};

RWStructuredBuffer<Particle> particles;

[numthreads(64, 1, 1)]
void main(uint index : SV_DispatchThreadID) {
    particles[index].position += particles[index].velocity / 60;
}

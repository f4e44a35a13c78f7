// Each mistake gets one message.
// flags: -T ps_6_0
// fails
struct Light {
    float3 color
    float range;
};

float first(float x) {
    float y = (x + 1;
    return y * ;
}

float second(float x, 3) { return x; }

float third(float x) {
    if (x >) return 1;
    return x @ 2;
}

Texture2D image : register(t99999999999);
static const int big = 123456789012345678901234567890;
static const float odd = 1.0q;

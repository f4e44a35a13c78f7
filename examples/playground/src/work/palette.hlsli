#pragma once

static const float TURN = 6.2831853;

// A smooth cycle of colors. `phase` shifts red, green and blue apart.
float3 palette(float t, float3 phase) {
    return 0.5 + 0.5 * cos(TURN * (t + phase));
}

#include "half.h"

struct Point {
    float4 place : PLACE;
    float weight : WEIGHT;
};

Point vs_points(uint id : SV_VertexID) {
    Point result = { corner(id), 10 + id };
    return result;
}

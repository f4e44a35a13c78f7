#define LENGTH(v) sqrt(dot(v, v)]
float size(float3 v) { return LENGTH(v); }

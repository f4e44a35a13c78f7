// flags: -T ps_6_0
// fails
void main([[vk::location(0)]] float2x2 wide : A, [[vk::location(1)]] float inside : B, float automatic : C) {}

// flags: -T ps_6_0
// check: OpMemberDecorate %type_Placed 0 Offset 36
// check: OpMemberDecorate %type_Placed 1 Offset 4
// check: OpMemberDecorate %type__Globals 0 Offset 36
// check: OpMemberDecorate %type__Globals 1 Offset 32
// check: OpMemberDecorate %*Push 0 Offset 64
// check: OpMemberDecorate %*Push 1 Offset 68
cbuffer Placed { float late : packoffset(c2.y); float early : packoffset(c0.y); };
float loose;
float pinned : register(c2);
struct Push { [[vk::offset(64)]] float first; float second; };
[[vk::push_constant]] Push push;

float main() : SV_Target { return late + loose + push.second; }

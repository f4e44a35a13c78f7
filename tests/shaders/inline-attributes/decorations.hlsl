// flags: -T ps_6_0 -fspv-target-env=vulkan1.2
// check: OpCapability Int8
// check: OpExecutionMode %main EarlyFragmentTests
// check: OpExecutionMode %main DenormPreserve 32
// check: OpDecorate %in_var_A Location 7
// check: OpDecorateString %slots UserSemantic "queue"
// check: OpMemberDecorate %Slot* 1 Coherent
// check: OpMemberDecorate %Slot* 1 Offset 32
// check: %shared_value = OpVariable * Input
// check: OpDecorate %shared_value Location 3
struct Slot { float value; [[vk::ext_decorate(/* Coherent */ 23), vk::ext_decorate(/* Offset */ 35, 32)]] float ready; };
[[vk::ext_decorate_string(/* UserSemantic */ 5635, "queue")]] RWStructuredBuffer<Slot> slots;
[[vk::ext_storage_class(/* Input */ 1), vk::ext_decorate(/* Location */ 30, 3)]] float shared_value;

[[vk::ext_capability(/* Int8 */ 39)]] void configure() { vk::ext_execution_mode(/* DenormPreserve */ 4459, 32); }

[[vk::spvexecutionmode(/* EarlyFragmentTests */ 9)]]
void main([[vk::ext_decorate(/* Location */ 30, 7)]] float a : A) {
    configure();
    slots[0].ready = a + shared_value;
}

// flags: -T cs_6_0
// check: OpExtension "SPV_KHR_non_semantic_info"
// check: OpExtInstImport "NonSemantic.DebugPrintf"
// check: OpString "thread %u of %f"
// check: OpExtInst %void * %float_1_5
[numthreads(1, 1, 1)]
void main(uint i : SV_GroupIndex) { printf("thread %u of %f", i, 1.5); }

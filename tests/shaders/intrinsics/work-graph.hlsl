// Each output has a type of its own, which says where its records go.
// flags: -T lib_6_8 -fspv-target-env=vulkan1.3
// check: OpExecutionModeId %split MaxNumWorkgroupsAMDX %uint_8 %uint_1 %uint_1
// check: OpMemberDecorate %Job 0 PayloadDispatchIndirectAMDX
// check: OpConstantStringAMDX "worker"
// check: OpConstantStringAMDX "done"
// check: NodeMaxPayloadsAMDX %uint_4
// check: NodeSharesPayloadLimitsWithAMDX
// count 2: OpAllocateNodePayloadsAMDX
// count 2: OpEnqueueNodePayloadsAMDX
// check: OpIsNodePayloadValidAMDX
struct Job { uint3 grid : SV_DispatchGrid; uint kind; };

void send(NodeOutput<Job> output, Job job) {
    ThreadNodeOutputRecords<Job> records = output.GetThreadNodeOutputRecords(1);
    records.Get() = job;
    records.OutputComplete();
}

[Shader("node")] [NodeLaunch("broadcasting")] [NodeMaxDispatchGrid(8, 1, 1)] [NumThreads(4, 1, 1)]
void split(
    DispatchNodeInputRecord<Job> input,
    [MaxRecords(4)] [NodeID("worker")] [NodeArraySize(2)] [AllowSparseNodes] NodeOutputArray<Job> workers,
    [MaxRecordsSharedWith(workers)] EmptyNodeOutput done) {
    if (workers[input.Get().kind].IsValid()) send(workers[input.Get().kind], input.Get());
    else done.GroupIncrementOutputCount(1);
}

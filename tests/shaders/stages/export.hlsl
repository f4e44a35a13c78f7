// flags: -T lib_6_3 -fspv-target-env=universal1.5
// check: OpCapability Linkage
// check: LinkageAttributes "twice" Export
export float twice(float x) { return 2 * x; }

//! The container of Intel's compute runtime: an ELF file with the code and a description in YAML.

use super::isa::REG;
use super::{Kernel, Pushed, PushedRange, ResourceKind, Slot};

const MACHINE_INTEL_GT: u16 = 205;
const ALDER_LAKE_P: u32 = 32;
const HEADER_BYTES: u16 = 64;

const PROGRAM_BITS: u32 = 1;
const STRING_TABLE: u32 = 3;
const NOTE: u32 = 7;
const ZE_INFO: u32 = 0xFF00_0011;
const ALLOCATED: u64 = 2;
const EXECUTABLE: u64 = 4;

pub(super) fn write(kernel: &Kernel) -> Vec<u8> {
    // The name goes into a section's name and into YAML.
    let name: String =
        kernel.name.chars().map(|letter| if letter.is_ascii_alphanumeric() { letter } else { '_' }).collect();
    let name = if name.is_empty() { "main".into() } else { name };
    let note =
        [&8u32.to_le_bytes()[..], &4u32.to_le_bytes(), &1u32.to_le_bytes(), b"IntelGT\0", &ALDER_LAKE_P.to_le_bytes()]
            .concat();
    let (text, description) = (format!(".text.{name}"), describe(kernel, &name));
    let mut sections = vec![
        (text.as_str(), PROGRAM_BITS, ALLOCATED | EXECUTABLE, &kernel.code[..]),
        (".ze_info", ZE_INFO, 0, description.as_bytes()),
        (".note.intelgt.compat", NOTE, 0, &note),
    ];
    sections.extend(kernel.constants().map(|(_, bytes)| (".data.const", PROGRAM_BITS, ALLOCATED, bytes)));
    let names: String =
        sections.iter().map(|section| format!("\0{}", section.0)).chain(["\0.strtab\0".into()]).collect();
    sections.push((".strtab", STRING_TABLE, 0, names.as_bytes()));

    let (mut body, mut table, mut name_offset) = (Vec::new(), vec![0; HEADER_BYTES.into()], 1);
    for &(name, kind, flags, bytes) in &sections {
        table.extend([name_offset, kind].map(u32::to_le_bytes).as_flattened());
        let offset = u64::from(HEADER_BYTES) + body.len() as u64;
        table.extend([flags, 0, offset, bytes.len() as u64, 0, 0, 0].map(u64::to_le_bytes).as_flattened());
        name_offset += name.len() as u32 + 1;
        body.extend(bytes);
        body.resize(body.len().next_multiple_of(8), 0);
    }
    let count = sections.len() as u16;
    let mut file = b"\x7FELF\x02\x01\x01\0\0\0\0\0\0\0\0\0".to_vec();
    file.extend([1, MACHINE_INTEL_GT, 1, 0].map(u16::to_le_bytes).as_flattened());
    file.extend([0, 0, u64::from(HEADER_BYTES) + body.len() as u64].map(u64::to_le_bytes).as_flattened());
    file.extend([0, 0, HEADER_BYTES, 0, 0, HEADER_BYTES, count + 1, count].map(u16::to_le_bytes).as_flattened());
    [file, body, table].concat()
}

/// The arguments are the table's surfaces, then its samplers, and then what is pushed.
fn describe(kernel: &Kernel, name: &str) -> String {
    let (needs, [x, y, z]) = (&kernel.needs, kernel.needs.workgroup_size);
    let mut text = format!(
        "---\nversion: '1.15'\nkernels:\n  - name: {name}\n    execution_env:\n      grf_count: 128\n      simd_size: {}\n",
        kernel.width
    );
    text += &format!(
        "      required_work_group_size: [ {x}, {y}, {z} ]\n      slm_size: {}\n      barrier_count: {}\n",
        needs.shared_bytes,
        u8::from(needs.has_barrier)
    );

    let (mut arguments, mut samplers) = (Vec::new(), Vec::new());
    let stateful = |space: &str| {
        format!(
            "arg_bypointer\n        offset: 0\n        size: 0\n        addrmode: stateful\n        addrspace: {space}\n        access_type: readwrite"
        )
    };
    for binding in kernel.bindings() {
        let is_buffer = matches!(binding.kind, ResourceKind::UniformBuffer | ResourceKind::StorageBuffer);
        if let (Some(Slot::Table(_)), Some(count)) = (binding.surface, binding.count) {
            arguments.extend((0..count).map(|_| stateful(if is_buffer { "global" } else { "image" })));
        }
        if let Some(Slot::Table(index)) = binding.sampler {
            samplers.push(format!("{}\n        sampler_index: {index}", stateful("sampler")));
        }
    }
    arguments.extend(kernel.constants().map(|_| stateful("constant")));
    let surfaces = arguments.len();
    arguments.extend(samplers);
    let (counts, values): (Vec<PushedRange>, Vec<_>) =
        kernel.pushed().iter().partition(|range| range.source == Pushed::GroupCount);
    arguments.extend(
        values
            .iter()
            .map(|range| format!("arg_byvalue\n        offset: {}\n        size: {}", range.offset, range.size)),
    );
    let numbered =
        arguments.iter().enumerate().map(|(index, argument)| format!("{argument}\n        arg_index: {index}"));
    let implicit = counts
        .iter()
        .map(|range| format!("group_count\n        offset: {}\n        size: {}", range.offset, range.size));
    let mut list = |title: &str, items: Vec<String>| {
        if !items.is_empty() {
            text += &format!("    {title}:\n");
            text.extend(items.iter().map(|item| format!("      - {item}\n")));
        }
    };
    list("payload_arguments", numbered.chain(implicit).map(|argument| format!("arg_type: {argument}")).collect());
    list(
        "per_thread_payload_arguments",
        vec![format!("arg_type: local_id\n        offset: 0\n        size: {}", 3 * REG)],
    );
    list(
        "binding_table_indices",
        (0..surfaces).map(|index| format!("bti_value: {index}\n        arg_index: {index}")).collect(),
    );
    let scratch = (kernel.scratch_bytes > 0).then(|| kernel.scratch_bytes.next_power_of_two().max(1024));
    list(
        "per_thread_memory_buffers",
        scratch
            .map(|size| format!("type: scratch\n        usage: single_space\n        size: {size}"))
            .into_iter()
            .collect(),
    );
    text + "...\n"
}

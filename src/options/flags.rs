//! The table of flags.

use super::{
    Binding, CommandLine, DebugInfo, Denormals, DiagnosticsFormat, Emit, LanguageVersion, LayoutRules, Optimization,
    Register, RegisterShift, TargetEnv,
};

type Outcome = Result<(), String>;

pub(super) struct Flag {
    /// Without the leading dash, unless two are customary. Help shows the first.
    pub names: &'static [&'static str],
    /// The [`mark`] of each name, so that a search passes most flags without reading theirs.
    pub marks: u64,
    /// How help and errors show the values.
    pub values: &'static str,
    /// Empty keeps the flag out of help.
    pub help: &'static str,
    pub action: Action,
}

#[derive(Clone, Copy)]
pub(super) enum Action {
    Switch(fn(&mut CommandLine)),
    /// Takes the rest of the same argument.
    Suffix(fn(&mut CommandLine, &str) -> Outcome),
    /// Takes one value, joined or separate.
    Value(fn(&mut CommandLine, &str) -> Outcome),
    Values(usize, fn(&mut CommandLine, &[&str]) -> Outcome),
    /// Takes this many values, and cannot change the module or any other file.
    Inert(usize),
    /// As [`Action::Inert`] with `-spirv`. Without that, it shows that the command wants DXIL.
    ForDxil(usize),
    /// An error, with what to do instead.
    Refused(&'static str),
}

/// A bit that stands for the word that `text` starts with. Words that start with `F` all have the same, since a value may
/// follow such a flag directly.
pub(super) const fn mark(mut text: &[u8]) -> u64 {
    while let [b'-', rest @ ..] = text {
        text = rest;
    }
    let mut hash = 0_u32;
    if !matches!(text, [b'F', ..]) {
        while let [byte @ (b'!'..=b'9' | b'A'..=b'~'), rest @ ..] = text {
            (hash, text) = ((hash ^ *byte as u32).wrapping_mul(0x9E37_79B9), rest);
        }
    }
    1 << (hash >> (u32::BITS - u64::BITS.ilog2()))
}

/// A row is `names, values => action, help;`. An action is `on PLACE`, `set PLACE = VALUE`, `text PLACE`,
/// `parse PLACE = FUNCTION`, `binding PLACE`, `shift CLASS`, `run ACTION`, or `inert`, `dxil` or `refuse` with what
/// their [`Action`]s hold. A test holds the table in `docs/command-line.md` to the rows without help.
macro_rules! flags {
    ($($($name:literal)|+, $values:literal => $kind:ident($($argument:tt)*), $help:literal;)*) => {
        &[$(Flag {
            names: &[$($name),+],
            marks: $(mark($name.as_bytes()))|+,
            values: $values,
            help: $help,
            action: flags!(@$kind $($argument)*),
        }),*]
    };
    (@on $($place:ident).+) => { Action::Switch(|line| line.$($place).+ = true) };
    (@set $($place:ident).+ = $value:expr) => { Action::Switch(|line| line.$($place).+ = $value) };
    (@text $($place:ident).+) => { flags!(@parse $($place).+ = |text: &str| Ok::<_, String>(Some(text.into()))) };
    (@parse $($place:ident).+ = $parse:expr) => {
        Action::Value(|line, text| $parse(text).map(|value| line.$($place).+ = value))
    };
    (@binding $place:ident) => {
        Action::Values(2, |line, values| binding(values).map(|at| line.options.bindings.$place = Some(at)))
    };
    (@shift $class:literal) => { Action::Values(2, |line, values| shift(line, $class, values)) };
    (@inert $count:literal) => { Action::Inert($count) };
    (@dxil $count:literal) => { Action::ForDxil($count) };
    (@refuse $advice:literal) => { Action::Refused($advice) };
    (@run $action:expr) => { $action };
}

#[rustfmt::skip]
pub(super) static FLAGS: &[Flag] = flags! {
    "T", " PROFILE" => parse(options.profile = |text: &str| text.parse().map(Some).map_err(|why| format!("{why}"))),
        "Stage and shader model: vs ps cs gs hs ds ms as or lib, then _6_0 to _6_10";
    "E", " NAME" => text(options.entry_point), "Entry function (default: main)";
    "D", " NAME[=VALUE]" => run(Action::Value(define)), "Define a macro";
    "I", " DIR" => run(Action::Value(include_path)), "Search a directory for includes";
    "HV", " YEAR" => parse(language = |text| choose(text, LANGUAGES).map(Some)),
        "Language version: 2016, 2017, 2018, 2021 (default) or 202x";
    "Gec", "" => on(backward_compatible), "Default to HLSL 2016";
    "enable-16bit-types", "" => on(options.enable_16bit_types), "Make half and the minimum-precision types 16 bits wide";
    "Zpr", "" => on(options.row_major), "Pack matrices by row";
    "Zpc", "" => set(options.row_major = false), "Pack matrices by column (default)";
    "ignore-line-directives", "" => on(options.ignore_line_directives), "Ignore #line";
    "flegacy-macro-expansion", "" => on(options.legacy_macro_expansion), "Expand the operands of ## first, as FXC did";

    "Fo" | "o", " FILE" => text(output), "Write the module";
    "Fc", " FILE" => text(listing), "Write the module as assembly";
    "Fh", " FILE" => text(header), "Write the module as a C header";
    "Vn", " NAME" => text(header_variable), "Name the variable in that header";
    "Fe", " FILE" => text(error_file), "Write errors and warnings to a file";
    "P" | "Po", "" => on(preprocess), "Only preprocess; the output's name may follow";
    "Fi", " FILE" => text(preprocess_file), "Where -P writes (default: the input, with the extension .i)";
    "M", "" => on(list_dependencies), "Only list the files that the source needs";
    "MD", "" => on(write_depfile), "Also write a depfile";
    "MF", " FILE" => run(Action::Value(depfile)), "Also write a depfile, with this name";
    "H" | "Vi", "" => on(show_includes), "Also print the tree of includes";
    "--reflect", " FILE" => text(reflect), "Describe the interface as JSON";
    "--host-structs", " FILE" => text(host_structs), "Declare the types in buffers, in Rust (.rs) or C";
    "--emit", " FORM" => parse(emit = |text| choose(text, FORMS).map(Some)), "Print includes, lowered-ir, ir or asm";
    "--diagnostics-format", " FORMAT" => parse(diagnostics_format = |text| choose(text, DIAGNOSTICS_FORMATS)),
        "Print diagnostics as human, short, dxc or json";
    "--time-passes" | "ftime-report", "" => on(time_passes), "Print the time of each stage";

    "O0" | "Od" | "fcgl", "" => set(options.optimization = Optimization::None), "Optimize only as far as legality needs";
    "O3" | "O2" | "O1", "" => set(options.optimization = Optimization::Full), "Optimize (default; so do -O1 and -O2)";
    "Gis", "" => on(options.ieee_strict), "Keep floating-point arithmetic as written";
    "fno-unsafe-math-optimizations" | "fno-associative-math" | "fno-reciprocal-math" | "fsigned-zeros" | "fhonor-nans"
        | "fhonor-infinities", "" => on(options.ieee_strict), "";
    "ffinite-math-only", "" => on(options.finite_math_only), "Assume that no float is NaN or infinite";
    "fno-finite-math-only", "" => set(options.finite_math_only = false), "";
    "denorm", " MODE" => parse(options.denormals = |text: &str| choose(&text.to_ascii_lowercase(), DENORMALS)),
        "Denormal floats: any (default), preserve or ftz";
    "res-may-alias" | "res_may_alias", "" => on(options.resources_may_alias), "Let buffers and storage images overlap in memory";
    "Vd", "" => on(options.skip_validation), "Do not validate the module";
    "Zi", "" => on(default_debug_info), "Write files, sources and lines";
    "fspv-debug", "=KIND" => run(Action::Value(debug)),
        "Write file, source, line, tool, rich, rich-with-source, vulkan or vulkan-with-source";
    "Qstrip_debug", "" => on(options.strip_names), "Write no debug information, and no names";
    "Qstrip_reflect", "" => on(strip_reflection), "";

    "WX" | "Werror", "" => on(options.warnings.as_errors), "Treat warnings as errors";
    "Wno-error", "" => set(options.warnings.as_errors = false), "";
    "no-warnings" | "w", "" => on(options.warnings.suppress), "Show no warnings";
    "W", "[no-][error=]NAME" => run(Action::Suffix(warning)), "Show, hide or promote one warning";

    "fspv-target-env", "=ENV" => parse(options.target_env = |text| choose(text, ENVIRONMENTS)),
        "vulkan1.0 (default), vulkan1.1, vulkan1.1spirv1.4, vulkan1.2, vulkan1.3 or universal1.5";
    "fspv-extension", "=NAME" => run(Action::Value(extension)), "Allow only the extensions so listed; KHR names all of Khronos's";
    "fspv-entrypoint-name", "=NAME" => text(options.entry_point_name), "Rename the entry point in the module";
    "fspv-max-id", " N" => parse(options.max_id = |text| hexadecimal(text).map(Some)), "Limit the module's id bound; N is hexadecimal";
    "fspv-reflect", "" => on(options.reflect_decorations), "Keep semantics and HLSL type names as decorations";
    "fspv-preserve-bindings", "" => on(options.preserve_bindings), "Keep unused resources";
    "fspv-preserve-interface", "" => on(options.preserve_interface), "Keep unused stage variables";
    "fspv-flatten-resource-arrays", "" => on(options.flatten_resource_arrays), "Give each element of a resource array a binding";
    "fspv-enable-maximal-reconvergence", "" => on(options.maximal_reconvergence), "Ask for maximal reconvergence";
    "fspv-use-vulkan-memory-model", "" => on(options.vulkan_memory_model), "Use Vulkan's memory model";
    "fspv-use-unknown-image-format", "" => on(options.unknown_image_format), "Do not infer the formats of storage images";
    "fspv-use-legacy-buffer-matrix-order", "" => on(options.legacy_buffer_matrix_order), "Matrices in raw buffers are row-major";
    "fspv-use-descriptor-heap", "" => on(options.descriptor_heap), "Use the heaps of SPV_EXT_descriptor_heap";
    "fspv-use-emulated-heap", "" => set(options.descriptor_heap = false), "";
    "fvk-use-dx-layout", "" => run(Action::Switch(|line| layout(line, LayoutRules::DirectX))), "Lay buffers out as Direct3D does";
    "fvk-use-gl-layout", "" => run(Action::Switch(|line| layout(line, LayoutRules::OpenGl))), "Lay buffers out by strict std140 and std430";
    "fvk-use-scalar-layout", "" => run(Action::Switch(|line| layout(line, LayoutRules::Scalar))), "Align members as their scalars";
    "fvk-b-shift", " N SPACE|all" => shift('b'), "Add N to the numbers of b registers";
    "fvk-s-shift", " N SPACE|all" => shift('s'), "Add N to the numbers of s registers";
    "fvk-t-shift", " N SPACE|all" => shift('t'), "Add N to the numbers of t registers";
    "fvk-u-shift", " N SPACE|all" => shift('u'), "Add N to the numbers of u registers";
    "fvk-auto-shift-bindings", "" => on(options.bindings.auto_shift), "Shift resources that have no register, too";
    "fvk-bind-register" | "vkbr", " xN SPACE BINDING SET" => run(Action::Values(4, bind_register)), "Bind one register";
    "fvk-bind-globals", " BINDING SET" => binding(globals), "Bind the $Globals buffer";
    "fvk-bind-resource-heap", " BINDING SET" => binding(resource_heap), "Bind ResourceDescriptorHeap";
    "fvk-bind-sampler-heap", " BINDING SET" => binding(sampler_heap), "Bind SamplerDescriptorHeap";
    "fvk-bind-counter-heap", " BINDING SET" => binding(counter_heap), "Bind the counters of heap buffers";
    "auto-binding-space", " SET" => parse(options.bindings.default_space = number), "The set of resources that name none";
    "fvk-stage-io-order", "=ORDER" => parse(options.alphabetical_stage_io = |text| choose(text, &[("decl", false), ("alpha", true)])),
        "Assign locations in decl (default) or alpha order";
    "pack-optimized" | "pack_optimized", "" => on(options.pack_signatures), "Let stage variables share locations";
    "pack-prefix-stable" | "pack_prefix_stable", "" => set(options.pack_signatures = false), "";
    "fvk-invert-y", "" => on(options.invert_y), "Negate the y of an output SV_Position";
    "fvk-use-dx-position-w", "" => on(options.dx_position_w), "Take the reciprocal of the w of an input SV_Position";
    "fvk-support-nonzero-base-instance", "" => on(options.nonzero_base_instance), "Count SV_InstanceID from zero";
    "fvk-support-nonzero-base-vertex", "" => on(options.nonzero_base_vertex), "Count SV_VertexID from zero";

    "--help" | "h" | "?" | "help-hidden", "" => on(help), "Show this text";
    "--version", "" => on(version), "Show the version";

    "spirv", "" => on(wants_spirv), "";
    // It is looked for before the others are read.
    "Qunused-arguments", "" => run(Action::Switch(|_| {})), "";
    "fno-caret-diagnostics", "" => set(diagnostics_format = DiagnosticsFormat::Short), "";
    "fdiagnostics-format", "=FORMAT" => parse(diagnostics_format = |text| choose(text, DXC_FORMATS)), "";
    "encoding", " NAME" => run(Action::Value(|_, name| only(name, "utf8", "text is written as UTF-8"))), "";
    "default-linkage", " KIND" => run(Action::Value(|_, kind| only(kind, "internal", "mark each function `export`"))), "";
    "Oconfig", "=PASSES" => run(Action::Value(|_, passes| check_passes(passes))), "";

    // They ask for what is so anyway.
    "nologo" | "Ges" | "enable_unbounded_descriptor_tables" | "flegacy-resource-reservation"
        | "fspv-fix-func-call-arguments" | "fspv-reduce-load-size", "" => inert(0), "";
    // They allow or steer optimizations.
    "Gfa" | "Gfp" | "all-resources-bound" | "all_resources_bound" | "funsafe-math-optimizations" | "fassociative-math"
        | "freciprocal-math" | "fno-signed-zeros" | "fno-honor-nans" | "fno-honor-infinities" | "fnew-inlining-behavior"
        | "enable-lifetime-markers" | "disable-lifetime-markers" | "force-zero-store-lifetimes" | "fdisable-loc-tracking"
        | "ignore-opt-semdefs", "" => inert(0), "";
    "opt-enable" | "opt-disable" | "memdep-block-scan-limit" | "flimited-precision", " VALUE" => inert(1), "";
    "opt-select", " NAME VALUE" => inert(2), "";
    // They are about DXIL's container, instructions and listing.
    "Zss" | "Zsb" | "Qembed_debug" | "Qsource_in_debug_module" | "Qstrip_priv" | "Qstrip_rootsignature"
        | "Qkeep_reflect_in_dxil" | "Qstrip_reflect_from_dxil" | "no-legacy-cbuf-layout" | "not_use_legacy_cbuf_load"
        | "enable-payload-qualifiers" | "disable-payload-qualifiers" | "preserve-intermediate-values"
        | "Cc" | "Ni" | "No" | "Lx", "" => inert(0), "";
    "validator-version" | "ignore-semdef" | "override-semdef", " VALUE" => inert(1), "";
    // They are about the look of messages, and about limits that are fixed here.
    "fdiagnostics-show-option" | "fno-diagnostics-show-option" | "fdiagnostics-color" | "fno-diagnostics-color"
        | "fno-color-diagnostics" | "disable-exception-handling", "" => inert(0), "";
    "fdiagnostics-color=" | "fdiagnostics-show-category" | "ferror-limit" | "fconstexpr-backtrace-limit" | "fconstexpr-depth"
        | "fconstexpr-steps" | "ftemplate-depth", " VALUE" => inert(1), "";

    "Zs" | "Qpdb_in_private", "" => dxil(0), "";
    "rootsig-define" | "force-rootsig-ver" | "force_rootsig_ver", " VALUE" => dxil(1), "";

    "Fd", " FILE" => refuse("SPIR-V has no PDB; `-Zi` or `-fspv-debug` puts debug information in the module"), "";
    "Fre", " FILE" => refuse("use `--reflect FILE`"), "";
    "Frs" | "setrootsignature" | "extractrootsignature" | "verifyrootsignature", " FILE"
        => refuse("Vulkan has no root signatures; `--reflect FILE` lists the bindings"), "";
    "Fsh", " FILE" => refuse("a module holds no hash; hash the file that `-Fo` writes"), "";
    "setprivate" | "getprivate", " FILE" => refuse("a module holds no private data; keep it in a file of its own"), "";
    "exports" | "export-shaders-only", "" => refuse("a library exports its entry points and what is marked `export`"), "";
    "import-binding-table" | "binding-table-define", "" => refuse("use `-fvk-bind-register`"), "";
    "precise-output", "" => refuse("mark the output `precise`, or use `-Gis`"), "";
    "link", "" => refuse("compile with `-fspv-target-env=universal1.5`, and use spirv-link"), "";
    "dumpbin" | "recompile", "" => refuse("the input must be HLSL; spirv-dis prints a module"), "";
    "metal", "" => refuse("the output is SPIR-V, which SPIRV-Cross turns into Metal"), "";
    "ftime-trace" | "ftime-trace-granularity" | "verbose" | "v", "" => refuse("use `--time-passes`"), "";
    "Odump" | "ast-dump" | "ast-dump-implicit" | "fspv-print-all" | "print-before" | "print-before-all" | "print-after"
        | "print-after-all", "" => refuse("use `--emit`"), "";
    "verify" | "skip-serialization" | "external" | "external-fn", "" => refuse("it tests DXC itself, so leave it out"), "";
    "unchanged" | "skip-fn-body" | "skip-static" | "global-extern-by-default" | "keep-user-macro" | "extract-entry-uniforms"
        | "remove-unused-globals" | "remove-unused-functions" | "line-directive" | "decl-global-cb", ""
        => refuse("hlspv does not rewrite HLSL; `-P` preprocesses it"), "";
};

pub(super) const LANGUAGES: &[(&str, LanguageVersion)] = &[
    ("2016", LanguageVersion::V2016),
    ("2017", LanguageVersion::V2017),
    ("2018", LanguageVersion::V2018),
    ("2021", LanguageVersion::V2021),
    ("202x", LanguageVersion::V202x),
];

pub(super) const ENVIRONMENTS: &[(&str, TargetEnv)] = &[
    ("vulkan1.0", TargetEnv::Vulkan1_0),
    ("vulkan1.1", TargetEnv::Vulkan1_1),
    ("vulkan1.1spirv1.4", TargetEnv::Vulkan1_1Spirv1_4),
    ("vulkan1.2", TargetEnv::Vulkan1_2),
    ("vulkan1.3", TargetEnv::Vulkan1_3),
    ("universal1.5", TargetEnv::Universal1_5),
];

pub(super) const DENORMALS: &[(&str, Denormals)] =
    &[("any", Denormals::Any), ("preserve", Denormals::Preserve), ("ftz", Denormals::FlushToZero)];

const DIAGNOSTICS_FORMATS: &[(&str, DiagnosticsFormat)] = &[
    ("human", DiagnosticsFormat::Human),
    ("short", DiagnosticsFormat::Short),
    ("dxc", DiagnosticsFormat::Dxc),
    ("json", DiagnosticsFormat::Json),
];
const DXC_FORMATS: &[(&str, DiagnosticsFormat)] = &[
    ("clang", DiagnosticsFormat::Short),
    ("msvc", DiagnosticsFormat::Msvc),
    ("msvc-fallback", DiagnosticsFormat::Msvc),
];
const FORMS: &[(&str, Emit)] =
    &[("lowered-ir", Emit::LoweredIr), ("ir", Emit::Ir), ("asm", Emit::Assembly), ("includes", Emit::Includes)];

fn choose<T: Copy>(text: &str, choices: &[(&str, T)]) -> Result<T, String> {
    choices.iter().find(|(name, _)| *name == text).map(|&(_, value)| value).ok_or_else(|| {
        let names: Vec<_> = choices.iter().map(|(name, _)| *name).collect();
        format!("`{text}` is not one of {}", names.join(", "))
    })
}

pub(super) fn spelling<T: PartialEq>(choices: &[(&'static str, T)], value: T) -> &'static str {
    choices.iter().find(|(_, choice)| *choice == value).map_or("", |(name, _)| name)
}

/// Accepts the one value that asks for what is done anyway.
fn only(text: &str, accepted: &str, advice: &str) -> Outcome {
    if text.eq_ignore_ascii_case(accepted) { Ok(()) } else { Err(format!("only `{accepted}` is supported; {advice}")) }
}

/// The optimizer stands in for the passes of spirv-opt that keep a module's meaning and interface, but not for others.
fn check_passes(passes: &str) -> Outcome {
    const MARKS: [&str; 10] = [
        "strip-",
        "freeze-",
        "set-",
        "switch-",
        "modify-",
        "upgrade-",
        "relax-float",
        "convert-to",
        "convert-relaxed",
        "graphics-robust",
    ];
    let changes = |pass: &&str| {
        MARKS.iter().any(|mark| pass.trim_start_matches('-').starts_with(mark)) || pass.contains("descriptor")
    };
    passes.split(',').find(changes).map_or(Ok(()), |pass| Err(format!("run `spirv-opt {pass}` on the module instead")))
}

fn hexadecimal(text: &str) -> Result<u32, String> {
    let digits = text.strip_prefix("0x").or(text.strip_prefix("0X")).unwrap_or(text);
    u32::from_str_radix(digits, 16).map_err(|_| format!("`{text}` is not a hexadecimal 32-bit number"))
}

fn number(text: &str) -> Result<u32, String> {
    let parsed = text.strip_prefix("0x").map_or_else(|| text.parse(), |digits| u32::from_str_radix(digits, 16));
    parsed.map_err(|_| format!("`{text}` is not an unsigned 32-bit number"))
}

fn binding(values: &[&str]) -> Result<Binding, String> {
    Ok(Binding { binding: number(values[0])?, set: number(values[1])? })
}

fn define(line: &mut CommandLine, text: &str) -> Outcome {
    let (name, value) = text.split_once('=').unwrap_or((text, "1"));
    line.options.defines.push((name.trim().into(), value.into()));
    Ok(())
}

fn include_path(line: &mut CommandLine, path: &str) -> Outcome {
    line.options.include_paths.push(path.into());
    Ok(())
}

fn depfile(line: &mut CommandLine, path: &str) -> Outcome {
    (line.write_depfile, line.depfile) = (true, Some(path.into()));
    Ok(())
}

fn warning(line: &mut CommandLine, name: &str) -> Outcome {
    line.options.warnings.flags.push(name.into());
    Ok(())
}

fn extension(line: &mut CommandLine, name: &str) -> Outcome {
    if name != "KHR" && !name.starts_with("SPV_") {
        return Err(format!("`{name}` is neither `KHR` nor the name of a SPIR-V extension"));
    }
    line.options.extensions.push(name.into());
    Ok(())
}

/// As in DXC, the order of several layout flags does not matter: Direct3D's wins, then OpenGL's.
fn layout(line: &mut CommandLine, rules: LayoutRules) {
    let kept = match line.options.layout {
        LayoutRules::DirectX => true,
        LayoutRules::OpenGl => rules == LayoutRules::Scalar,
        _ => false,
    };
    if !kept {
        line.options.layout = rules;
    }
}

fn debug(line: &mut CommandLine, kind: &str) -> Outcome {
    let none = DebugInfo::default();
    let rich = DebugInfo { file: true, line: true, rich: true, ..none };
    let kinds = [
        ("file", DebugInfo { file: true, ..none }),
        ("source", DebugInfo { file: true, source: true, ..none }),
        ("line", DebugInfo { file: true, source: true, line: true, ..none }),
        ("tool", DebugInfo { tool: true, ..none }),
        ("rich", rich),
        ("rich-with-source", DebugInfo { source: true, ..rich }),
        ("vulkan", rich),
        ("vulkan-with-source", DebugInfo { source: true, ..rich }),
    ];
    // DXC's `vulkan-with-source-test` only splits the source into shorter strings.
    let (new, debug) = (choose(kind.trim_end_matches("-test"), &kinds)?, &mut line.options.debug);
    debug.file |= new.file;
    debug.source |= new.source;
    debug.line |= new.line;
    debug.tool |= new.tool;
    debug.rich |= new.rich;
    Ok(())
}

fn shift(line: &mut CommandLine, class: char, values: &[&str]) -> Outcome {
    let space = if values[1].eq_ignore_ascii_case("all") { None } else { Some(number(values[1])?) };
    line.options.bindings.shifts.push(RegisterShift { class, amount: number(values[0])?, space });
    Ok(())
}

fn bind_register(line: &mut CommandLine, values: &[&str]) -> Outcome {
    let text = values[0].to_ascii_lowercase();
    let (Some(class), Some(digits)) = (text.chars().next(), text.strip_prefix(['b', 's', 't', 'u', 'c'])) else {
        return Err(format!("`{text}` is not a register such as `t0`"));
    };
    let register = Register { class, number: number(digits)?, space: number(values[1])? };
    line.options.bindings.registers.push((register, binding(&values[2..])?));
    Ok(())
}

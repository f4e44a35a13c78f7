"""Builds the shaders of an hlspv manifest in shards, which Bazel caches and may run on other machines."""

_WORKER = {"requires-worker-protocol": "json", "supports-workers": "1"}

def _build(ctx, output, arguments, inputs, mnemonic, message):
    # Bazel starts a worker with what precedes the flag file, and sends it the lines of that file as a request.
    request = ctx.actions.args()
    request.use_param_file("--flagfile=%s", use_always = True)
    request.set_param_file_format("multiline")
    request.add(ctx.file.manifest)
    request.add("--out-dir", output.path)
    request.add("-j", ctx.attr.threads)
    request.add_all(ctx.attr.targets, before_each = "--target")
    request.add_all(arguments)
    ctx.actions.run(
        executable = ctx.executable.compiler,
        arguments = ["build", request],
        inputs = [ctx.file.manifest] + ctx.files.srcs + inputs,
        outputs = [output],
        execution_requirements = _WORKER,
        mnemonic = mnemonic,
        progress_message = message,
    )

def _hlspv_shaders_impl(ctx):
    if ctx.attr.shards < 1:
        fail("there must be at least one shard", attr = "shards")
    parts = []
    for number in range(1, ctx.attr.shards + 1):
        part = ctx.actions.declare_directory("{}.shard-{}".format(ctx.label.name, number))
        shard = "{}/{}".format(number, ctx.attr.shards)
        _build(ctx, part, ["--shard", shard], [], "HlspvShard", "Compiling shard " + shard + " of %{label}")
        parts.append(part)
    whole = ctx.actions.declare_directory(ctx.label.name)
    _build(ctx, whole, ["--reuse=" + part.path for part in parts], parts, "HlspvMerge", "Merging %{label}")
    return [DefaultInfo(files = depset([whole]), runfiles = ctx.runfiles([whole]))]

hlspv_shaders = rule(
    implementation = _hlspv_shaders_impl,
    doc = "Makes a folder with what `hlspv build` would write to the manifest's `out_dir`.",
    attrs = {
        "compiler": attr.label(
            doc = "The `hlspv` command, for the system that runs the actions.",
            allow_single_file = True,
            cfg = "exec",
            executable = True,
            mandatory = True,
        ),
        "manifest": attr.label(doc = "The root manifest.", allow_single_file = [".toml"], mandatory = True),
        "shards": attr.int(doc = "How many actions compile the shaders.", default = 1),
        "srcs": attr.label_list(doc = "Every shader, header and included manifest.", allow_files = True),
        "targets": attr.string_list(doc = "The manifest's targets to build. By default all are."),
        "threads": attr.int(doc = "Threads in each action. Bazel counts an action as one core.", default = 1),
    },
)

//! Changes to a shader's text that keep what it computes and the interface that it has.

use super::outline::{Definition, Edit, Outline};
use fastrand::Rng;

/// The descriptor set of the unused resource that is added.
pub const ADDED_SET: u32 = 7;

pub struct Rewrite {
    pub name: &'static str,
    edits: fn(&Outline, &str, &mut Rng) -> Vec<Edit>,
}

pub const REWRITES: [Rewrite; 9] = [
    Rewrite { name: "wrap in a function", edits: |outline, entry, _| wrap(outline, entry, FUNCTION, false) },
    Rewrite { name: "wrap in a struct", edits: |outline, entry, _| wrap(outline, entry, METHOD, false) },
    Rewrite { name: "wrap in a namespace", edits: |outline, entry, _| wrap(outline, entry, NAMESPACE, false) },
    Rewrite { name: "inputs through statics", edits: |outline, entry, _| wrap(outline, entry, FUNCTION, true) },
    Rewrite { name: "conditions through memory", edits: route_conditions },
    Rewrite { name: "results through locals", edits: route_results },
    Rewrite { name: "bodies in constructs", edits: nest_bodies },
    Rewrite { name: "dead code", edits: add_dead_code },
    Rewrite { name: "unused declarations", edits: add_declarations },
];

impl Rewrite {
    /// The names that it adds begin with `@`, which becomes a prefix of this application's own.
    pub fn apply(&self, text: &str, entry: &str, rng: &mut Rng) -> String {
        let (outline, prefix) = (Outline::new(text), format!("added{}_", rng.u32(..)));
        let mut edits = (self.edits)(&outline, entry, rng);
        edits.iter_mut().for_each(|edit| edit.replacement = edit.replacement.replace('@', &prefix));
        outline.edited(edits)
    }
}

/// What surrounds the copy of an entry point, and how it is called.
#[derive(Clone, Copy)]
struct Wrapper {
    open: &'static str,
    close: &'static str,
    setup: &'static str,
    path: &'static str,
}

const FUNCTION: Wrapper = Wrapper { open: "", close: "", setup: "", path: "" };
const METHOD: Wrapper = Wrapper { open: "struct @S { uint @f[2]; ", close: " };", setup: "@S @s;", path: "@s." };
const NAMESPACE: Wrapper = Wrapper { open: "namespace @n { ", close: " }", setup: "", path: "@n::" };

/// Gives the entry point's body to a function that it calls.
fn wrap(outline: &Outline, entry: &str, wrapper: Wrapper, uses_statics: bool) -> Vec<Edit> {
    let Some(&function) = outline.functions.iter().rfind(|own| outline.token(own.name) == entry) else { return vec![] };
    let Definition { first, result, name, body } = function;
    let (mut statics, mut setup, mut arguments) = (String::new(), String::from(wrapper.setup), Vec::new());
    let parameters = outline.parameters(function);
    for tokens in &parameters {
        let ends_name = |&at: &usize| {
            matches!(outline.token(at), ":" | "[" | "=") && outline.token(at + 1) != ":" && outline.token(at - 1) != ":"
        };
        let at = tokens.clone().find(ends_name).unwrap_or(tokens.end) - 1;
        let (own, ty) = (outline.token(at), outline.token(at - 1));
        if uses_statics && at == tokens.start + 1 && outline.token(at + 1) != "[" {
            statics += &format!("static {ty} @{own};\n");
            setup += &format!("@{own} = {own}; ");
            arguments.push(format!("@{own}"));
        } else {
            arguments.push(own.into());
        }
    }
    let parameters: Vec<_> = parameters.into_iter().map(|tokens| outline.text(tokens)).collect();
    let (Wrapper { open, close, path, .. }, end) = (wrapper, outline.partner(body) + 1);
    let (ty, parameters, arguments) = (outline.text(result..name), parameters.join(", "), arguments.join(", "));
    let copy = format!("{statics}{open}{ty} @inner({parameters}) {}{close}\n", outline.text(body..end));
    let call = format!("{{ {setup} return {path}@inner({arguments}); }}");
    vec![Edit::before(first, copy), Edit { tokens: body..end, replacement: call }]
}

/// The first token of each statement in a function that begins with this word.
fn statements<'a>(outline: &'a Outline, function: Definition, word: &'a str) -> impl Iterator<Item = usize> + 'a {
    (function.body..outline.partner(function.body)).filter(move |&at| outline.token(at) == word)
}

fn route_conditions(outline: &Outline, _: &str, rng: &mut Rng) -> Vec<Edit> {
    const ROUTES: &str = "
        struct @Holder { uint other; bool flags[2]; };
        static @Holder @held;
        bool @by_static(bool test) { @held.flags[1] = test; return @held.flags[1]; }
        void @flip(bool from, out bool to) { to = !from; }
        bool @by_output(bool test) { @flip(test, test); return !test; }
        bool @by_branch(bool test) { if (test) return true; return false; }\n";
    let mut edits = vec![Edit::before(0, ROUTES)];
    for at in outline.functions.iter().flat_map(|&function| statements(outline, function, "if")) {
        let (route, close) = (rng.choice(["static", "output", "branch"]).unwrap(), outline.partner(at + 1));
        if outline.token(at + 1) == "(" && !outline.text(at..close).contains(" = ") {
            edits.extend([Edit::before(at + 2, format!("@by_{route}((bool)(")), Edit::before(close, "))")]);
        }
    }
    edits
}

fn route_results(outline: &Outline, _: &str, _: &mut Rng) -> Vec<Edit> {
    let mut edits = Vec::new();
    let has_plain_result = |own: &&Definition| {
        own.name == own.result + 1 && !matches!(outline.token(own.result), "void" | "auto" | "operator")
    };
    for &function in outline.functions.iter().filter(has_plain_result) {
        for at in statements(outline, function, "return") {
            let end = (at..).find(|&end| outline.token(end) == ";").unwrap();
            let (ty, value) = (outline.token(function.result), outline.text(at + 1..end));
            let replacement = format!("{{ {ty} @first = {value}; {ty} @second; @second = @first; return @second; }}");
            edits.push(Edit { tokens: at..end + 1, replacement });
        }
    }
    edits
}

/// Puts each body in a construct that runs once.
fn nest_bodies(outline: &Outline, _: &str, rng: &mut Rng) -> Vec<Edit> {
    const CONSTRUCTS: [(&str, &str); 4] = [
        ("do {", "} while (false);"),
        ("switch (1) { case 0: break; default: {", "} }"),
        ("[unroll] for (int @i = 0; @i < 1; @i++) {", "}"),
        ("while (true) { {", "} break; }"),
    ];
    let nest = |function: &Definition| {
        let is_void = (function.result..function.name).any(|at| outline.token(at) == "void");
        let (open, close) = if is_void { rng.choice(CONSTRUCTS).unwrap() } else { ("while (true) {", "}") };
        [Edit::before(function.body + 1, open), Edit::before(outline.partner(function.body), close)]
    };
    // An `auto` function may be `void`, and would never leave an endless loop.
    let is_auto = |function: &Definition| (function.result..function.name).any(|at| outline.token(at) == "auto");
    outline.functions.iter().filter(|function| !is_auto(function)).flat_map(nest).collect()
}

fn add_dead_code(outline: &Outline, _: &str, rng: &mut Rng) -> Vec<Edit> {
    const DEAD: [&str; 5] = [
        "if (false) { @noise[0] = 9; }",
        "@noise[@count++ & 3] = 5;",
        "{ uint @a[4] = { 1, 2, 3, 4 }; for (uint @i = 0; @i < 3; @i++) @a[@i] += @a[3 - @i]; @count += @a[1]; }",
        "{ float @a[2]; [loop] for (uint @i = 0; @i < 2; @i++) @a[@i] = 7; }",
        "switch (@count & 1) { case 0: @count += 2; default: @noise[1]++; }",
    ];
    let mut edits = vec![Edit::before(0, "static uint @count; static uint @noise[4];\n")];
    for at in outline.functions.iter().flat_map(|function| outline.statement_starts(function.body)) {
        edits.extend(DEAD.get(rng.usize(..4 * DEAD.len())).map(|dead| Edit::before(at, format!("{dead} "))));
    }
    edits
}

/// The resource comes last, since even an unused one takes a binding.
fn add_declarations(_: &Outline, _: &str, rng: &mut Rng) -> Vec<Edit> {
    let unused = |index| format!("static int @v{index}[2] = {{ 1, 2 }}; int @f{index}() {{ return @v{index}[1]; }}\n");
    let last =
        format!("\n[[vk::binding(90, {ADDED_SET})]] RWBuffer<uint> @buffer; void @uncalled() {{ @buffer[0] = 1; }}\n");
    vec![Edit::before(0, (0..rng.usize(1..4)).map(unused).collect::<String>()), Edit::before(usize::MAX, last)]
}

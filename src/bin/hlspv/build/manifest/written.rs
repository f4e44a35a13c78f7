//! A manifest file as it is written. `schema.json` describes the same keys for editors.

use serde::Deserialize;
use std::collections::BTreeMap;
use toml::Spanned;

pub type Table<T> = BTreeMap<Spanned<String>, T>;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Top {
    pub version: Option<Spanned<u32>>,
    pub out_dir: Option<String>,
    #[serde(default)]
    pub include: Vec<Spanned<String>>,
    #[serde(default)]
    pub args: Vec<Spanned<String>>,
    #[serde(default)]
    pub include_dirs: Vec<String>,
    #[serde(default)]
    pub defines: Table<Value>,
    pub reflect: Option<bool>,
    pub pack: Option<bool>,
    #[serde(default)]
    pub target: Table<Target>,
    #[serde(default)]
    pub shader: Vec<Spanned<Shader>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Target {
    #[serde(default)]
    pub args: Vec<Spanned<String>>,
    #[serde(default)]
    pub include_dirs: Vec<String>,
    #[serde(default)]
    pub defines: Table<Value>,
    pub reflect: Option<bool>,
    pub pack: Option<bool>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Shader {
    pub file: Option<Spanned<String>>,
    pub files: Option<Spanned<Vec<Spanned<String>>>>,
    pub profile: Spanned<String>,
    pub entry: Option<Spanned<Entries>>,
    pub name: Option<Spanned<String>>,
    pub targets: Option<Vec<Spanned<String>>>,
    #[serde(default)]
    pub args: Vec<Spanned<String>>,
    #[serde(default)]
    pub include_dirs: Vec<String>,
    #[serde(default)]
    pub defines: Table<Value>,
    #[serde(default)]
    pub permutations: Table<Spanned<Vec<Value>>>,
    #[serde(default)]
    pub switches: Vec<Spanned<String>>,
    pub combinations: Option<Spanned<Vec<Spanned<Table<Value>>>>>,
    #[serde(default)]
    pub exclude: Vec<Spanned<Table<Values>>>,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "expected a name or a list of names")]
pub enum Entries {
    One(String),
    Many(Vec<String>),
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "expected a string, an integer, a boolean or a list of those")]
pub enum Values {
    One(Value),
    Many(Vec<Value>),
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "expected a string, an integer or a boolean")]
pub enum Value {
    Text(String),
    Integer(i64),
    Switch(bool),
}

impl Value {
    pub fn text(&self) -> String {
        match self {
            Value::Text(text) => text.clone(),
            Value::Integer(integer) => integer.to_string(),
            Value::Switch(on) => u8::from(*on).to_string(),
        }
    }
}

impl Values {
    pub fn all(&self) -> &[Value] {
        match self {
            Values::One(value) => std::slice::from_ref(value),
            Values::Many(values) => values,
        }
    }
}

#[test]
fn the_schema_has_exactly_these_keys() {
    let schema: serde_json::Value = serde_json::from_str(super::SCHEMA).unwrap();
    for (table, place) in [("", ""), ("[target.t]", "/definitions/target"), ("[[shader]]", "/definitions/shader")] {
        let error = toml::from_str::<Top>(&format!("{table}\nunknown = 1")).err().unwrap();
        let mut keys: Vec<_> = error.message().split('`').skip(3).step_by(2).collect();
        keys.sort_unstable();
        let described = schema.pointer(place).unwrap()["properties"].as_object().unwrap();
        assert_eq!(keys, Vec::from_iter(described.keys()));
    }
}

//! Reads a report that was stored as JSON.

use super::FORMAT_VERSION;
use super::report::COLUMNS;
use crate::{Failure, files};
use hlspv::gen12::METHOD;
use serde_json::Value;
use std::collections::HashMap;

pub struct Stored {
    pub shaders: Vec<Value>,
    /// The trips that its cycles assume, if they were estimated as they are now.
    pub assumed_trips: Option<u32>,
    by_name: HashMap<String, usize>,
}

pub fn name(shader: &Value) -> &str {
    shader["name"].as_str().unwrap_or_default()
}

impl Stored {
    pub fn read(path: &str) -> Result<Self, Failure> {
        let mut report: Value =
            serde_json::from_str(&files::read_text(path)?).map_err(|why| format!("`{path}` is not JSON: {why}"))?;
        let is_whole =
            |shader: &Value| shader["name"].is_string() && COLUMNS.iter().all(|(_, key)| shader[key].is_u64());
        let shaders = match (report["version"] == FORMAT_VERSION).then(|| report["shaders"].take()) {
            Some(Value::Array(shaders)) if shaders.iter().all(is_whole) => shaders,
            _ => return Err(format!("`{path}` is not a report of version {FORMAT_VERSION}").into()),
        };
        let trips = report["assumed_trips"].as_u64().filter(|_| report["method"] == METHOD);
        let by_name = shaders.iter().enumerate().rev().map(|(index, shader)| (name(shader).into(), index)).collect();
        Ok(Self { shaders, assumed_trips: trips.and_then(|trips| trips.try_into().ok()), by_name })
    }

    pub fn find(&self, name: &str) -> Option<&Value> {
        self.by_name.get(name).map(|&index| &self.shaders[index])
    }
}

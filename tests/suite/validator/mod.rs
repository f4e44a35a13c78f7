//! The validator, held against spirv-val both ways.

mod every_instruction;
mod mutants;
mod mutate;
mod programs;

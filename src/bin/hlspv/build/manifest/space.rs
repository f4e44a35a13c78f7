//! The permutations of a shader, which are numbered and never listed.
//!
//! Each has an *index*, a number with mixed radices. Its highest digit picks a row of the explicit combinations, which
//! gives a value to each *listed* macro. Every other macro has a digit of its own. Excluded permutations keep their
//! indices, so going from an index to a value takes constant time.

use super::mistake::{Mistake, suggestion};
use super::written::{self, Table, Value, Values};
use super::{JOBS, too_many};
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::BTreeMap;
use std::ops::Range;
use toml::Spanned;

pub struct Space {
    /// Sorted by name.
    macros: Vec<Macro>,
    /// The digit of each listed macro in each combination, sorted. Without combinations there is one empty row.
    rows: Vec<Box<[u32]>>,
    /// How many indices each row has.
    row_len: u32,
    exclusions: Vec<Exclusion>,
}

pub struct Macro {
    pub name: String,
    /// By digit. `None` leaves the macro as it is outside the permutation, which is usually undefined.
    pub values: Vec<Option<String>>,
    pub place: Place,
}

/// Where a macro's digit is found.
#[derive(Clone, Copy)]
pub enum Place {
    Column(usize),
    Stride(u32),
}

/// Macros by number, each with whether a digit matches. A permutation is excluded if all of them do.
type Exclusion = Vec<(usize, Vec<bool>)>;

impl Space {
    pub(super) fn new(shader: &Spanned<written::Shader>) -> Result<Self, Mistake> {
        let (place, shader) = (shader.span(), shader.get_ref());
        let combinations = shader.combinations.as_ref();
        let (listed, rows) = combinations.map_or(Ok((Vec::new(), vec![Box::default()])), rows)?;
        let mut macros = BTreeMap::from_iter(listed.into_iter().map(|listed| (listed.name.clone(), listed)));
        let switches = shader.switches.iter().map(|name| Ok((name, vec![None, Some("1".into())])));
        let lists = shader.permutations.iter().map(|(name, values)| match &values.get_ref()[..] {
            [] => Err((values.span(), format!("`{name}` needs at least one value"))),
            all => Ok((name, all.iter().map(|value| text(name, value).map(Some)).collect::<Result<_, _>>()?)),
        });
        for axis in lists.chain(switches) {
            let (name, values) = axis?;
            let varied = Macro { name: macro_name(name)?, values, place: Place::Stride(0) };
            if macros.insert(varied.name.clone(), varied).is_some() {
                return Err((name.span(), format!("this shader varies `{name}` twice")));
            }
        }
        let (mut macros, mut row_len) = (Vec::from_iter(macros.into_values()), 1_usize);
        for Macro { values, place, .. } in macros.iter_mut().rev() {
            if let Place::Stride(stride) = place {
                (*stride, row_len) = (row_len as u32, row_len.saturating_mul(values.len()));
            }
        }
        if row_len.saturating_mul(rows.len()) > JOBS {
            return Err(too_many(place));
        }
        let mut space = Space { macros, rows, row_len: row_len as u32, exclusions: Vec::new() };
        space.exclusions = shader.exclude.iter().map(|rule| space.exclusion(rule)).collect::<Result<_, _>>()?;
        match shader.exclude.first().filter(|_| space.indices().next().is_none()) {
            Some(rule) => Err((rule.span(), "`exclude` leaves this shader no permutation".into())),
            None => Ok(space),
        }
    }

    fn exclusion(&self, rule: &Spanned<Table<Values>>) -> Result<Exclusion, Mistake> {
        let condition = |(name, values): (&Spanned<String>, &Values)| {
            let names = || self.macros.iter().map(|known| known.name.as_str());
            let number = names().position(|known| known == name.get_ref()).ok_or_else(|| {
                (name.span(), format!("this shader does not vary `{name}`{}", suggestion(name.get_ref(), names())))
            })?;
            let known = &self.macros[number].values;
            let mut matches = vec![false; known.len()];
            for value in values.all() {
                // As in `#if`, a macro that is not defined counts as 0.
                let (text, mut is_known) = (value.text(), false);
                for digit in (0..known.len()).filter(|&digit| known[digit].as_deref().unwrap_or("0") == text) {
                    (matches[digit], is_known) = (true, true);
                }
                if !is_known {
                    return Err((name.span(), format!("`{name}` is never `{text}`")));
                }
            }
            Ok((number, matches))
        };
        rule.get_ref().iter().map(condition).collect()
    }

    /// One more than the highest index.
    pub fn len(&self) -> u32 {
        self.rows.len() as u32 * self.row_len
    }

    pub fn macros(&self) -> &[Macro] {
        &self.macros
    }

    pub fn rows(&self) -> &[Box<[u32]>] {
        &self.rows
    }

    /// The indices that are not excluded.
    pub fn indices(&self) -> impl Iterator<Item = u32> {
        (0..self.len()).filter(|&index| self.contains(index))
    }

    pub fn contains(&self, index: u32) -> bool {
        let excludes = |rule: &Exclusion| rule.iter().all(|(number, matches)| matches[self.digit(index, *number)]);
        index < self.len() && !self.exclusions.iter().any(excludes)
    }

    /// Which of its values the macro of this `number` has.
    pub fn digit(&self, index: u32, number: usize) -> usize {
        let Macro { values, place, .. } = &self.macros[number];
        match *place {
            Place::Column(column) => self.rows[(index / self.row_len) as usize][column] as usize,
            Place::Stride(stride) => (index / stride) as usize % values.len(),
        }
    }

    pub fn value(&self, index: u32, number: usize) -> Option<&str> {
        self.macros[number].values[self.digit(index, number)].as_deref()
    }

    /// Visits each index, excluded or not, at which the macros have the `digits`. `None` stands for any.
    pub fn for_each_match(&self, digits: &[Option<u32>], mut visit: impl FnMut(u32)) {
        let (mut columns, mut free, mut offset) = (Vec::new(), Vec::new(), 0);
        for (Macro { values, place, .. }, &digit) in self.macros.iter().zip(digits) {
            match (*place, digit) {
                (Place::Column(_), _) => columns.push(digit),
                (Place::Stride(stride), Some(digit)) => offset += digit * stride,
                (Place::Stride(stride), None) if values.len() > 1 => free.push((stride, values.len() as u32)),
                (Place::Stride(_), None) => {}
            }
        }
        let count = free.iter().map(|&(_, radix)| radix).product();
        for row in self.matching_rows(&columns) {
            for mut rest in 0..count {
                let mut index = row as u32 * self.row_len + offset;
                for &(stride, radix) in free.iter().rev() {
                    (index, rest) = (index + rest % radix * stride, rest / radix);
                }
                visit(index);
            }
        }
    }

    /// Narrows runs of rows column by column. The rows of a run agree so far, so they are sorted by the next column.
    fn matching_rows(&self, columns: &[Option<u32>]) -> impl Iterator<Item = usize> {
        let mut runs = Vec::from_iter(std::iter::once(0..self.rows.len()));
        let decisive = columns.iter().rposition(Option::is_some).map_or(0, |last| last + 1);
        for (column, wanted) in columns[..decisive].iter().enumerate() {
            let below = |run: &Range<usize>, digit| {
                run.start + self.rows[run.clone()].partition_point(|row| row[column] < digit)
            };
            for mut run in std::mem::take(&mut runs) {
                if let Some(digit) = *wanted {
                    run = below(&run, digit)..below(&run, digit + 1);
                }
                while !run.is_empty() {
                    let end = below(&run, self.rows[run.start][column] + 1);
                    runs.push(std::mem::replace(&mut run.start, end)..end);
                }
            }
        }
        runs.into_iter().flatten()
    }

    /// Whether two of its permutations may have names that differ at most in case.
    pub(super) fn has_lookalike_values(&self) -> bool {
        let mut names = FxHashSet::default();
        self.macros.iter().any(|Macro { name, values, .. }| {
            let mut seen = FxHashSet::default();
            !names.insert(name.to_ascii_lowercase())
                || !values.iter().flatten().all(|value| seen.insert(value.to_ascii_lowercase()))
        })
    }
}

type Rows = (Vec<Macro>, Vec<Box<[u32]>>);

/// The listed macros, and the sorted rows. Digits go by first use, so the first row that is written stays first.
fn rows(combinations: &Spanned<Vec<Spanned<Table<Value>>>>) -> Result<Rows, Mistake> {
    let written = combinations.get_ref();
    if written.is_empty() {
        return Err((combinations.span(), "`combinations` needs at least one, which may be `{}`".into()));
    }
    let names: BTreeMap<_, _> =
        written.iter().flat_map(|row| row.get_ref().keys()).map(|it| (it.get_ref(), it)).collect();
    let (mut macros, mut rows) = (Vec::new(), vec![Box::<[u32]>::from(vec![0; names.len()]); written.len()]);
    for (column, name) in names.into_values().enumerate() {
        let (mut values, mut digits) = (Vec::new(), FxHashMap::default());
        for (row, table) in rows.iter_mut().zip(written) {
            let value = table.get_ref().get_key_value(name).map(|(name, value)| text(name, value)).transpose()?;
            row[column] = *digits.entry(value).or_insert_with_key(|value| {
                values.push(value.clone());
                values.len() as u32 - 1
            });
        }
        macros.push(Macro { name: macro_name(name)?, values, place: Place::Column(column) });
    }
    let mut seen = FxHashSet::default();
    if let Some(again) = rows.iter().position(|row| !seen.insert(row)) {
        return Err((written[again].span(), "this combination is listed twice".into()));
    }
    rows.sort_unstable();
    Ok((macros, rows))
}

fn macro_name(name: &Spanned<String>) -> Result<String, Mistake> {
    let text = name.get_ref();
    let word = text.split('(').next().unwrap_or_default().trim();
    let is_word = word.starts_with(|first: char| !first.is_ascii_digit())
        && word.chars().all(|it| it.is_ascii_alphanumeric() || matches!(it, '_' | '$') || !it.is_ascii());
    match is_word && !text.contains(['=', '\0']) {
        true => Ok(text.clone()),
        false => Err((name.span(), format!("`{text}` is not the name of a macro"))),
    }
}

/// A pack ends each string with a zero.
fn text(name: &Spanned<String>, value: &Value) -> Result<String, Mistake> {
    Some(value.text()).filter(|it| !it.contains('\0')).ok_or_else(|| (name.span(), "a value cannot hold a NUL".into()))
}

#[test]
fn matches_are_those_that_a_search_of_every_index_finds() {
    let text = "[[shader]]\nprofile = ''\nswitches = ['B']\npermutations = { D = [1, 2, 3] }
        combinations = [{ A = 1, C = 1 }, {}, { C = 2, E = 1 }, { A = 1, E = 1 }, { A = 2, C = 1 }, { C = 1, E = 1 }]";
    let space = Space::new(&toml::from_str::<written::Top>(text).unwrap().shader[0]).unwrap();
    assert_eq!((space.len(), space.value(0, 0), space.value(0, 1)), (36, Some("1"), None));
    for (index, mask) in (0..space.len()).flat_map(|index| (0..32).map(move |mask| (index, mask))) {
        let digits = Vec::from_iter((0..5).map(|it| (mask >> it & 1 == 1).then(|| space.digit(index, it) as u32)));
        let agrees =
            |&other: &u32| (0..5).all(|it| digits[it].is_none_or(|digit| space.digit(other, it) as u32 == digit));
        let mut found = Vec::new();
        space.for_each_match(&digits, |index| found.push(index));
        assert_eq!(found, Vec::from_iter((0..space.len()).filter(agrees)));
    }
}

//! Writes the pack that [`hlspv::pack`] reads. Its bytes depend only on the manifest and the modules.

use super::blobs::Blobs;
use super::manifest::{Macro, Place, Shader};
use super::plan::{JobId, Product};
use hlspv::pack::Pack;
use rustc_hash::FxHashMap;
use std::fs::File;
use std::io::{self, Read, Write};
use std::path::Path;

const ALIGNMENT: u64 = 8;
const MODULE_BYTES: usize = 64;

/// The start of the pack at `path`, which is all that a search needs.
pub fn read_directory(path: &Path) -> Option<Vec<u8>> {
    let (file, mut bytes) = (File::open(Some(path).filter(|path| path.is_file())?).ok()?, Vec::new());
    (&file).take(Pack::HEADER_BYTES as u64).read_to_end(&mut bytes).ok()?;
    let rest = Pack::directory_size(&bytes).ok()? - Pack::HEADER_BYTES;
    file.take(rest as u64).read_to_end(&mut bytes).ok().filter(|&count| count == rest).map(|_| bytes)
}

/// A pack whose blobs are still elsewhere.
pub struct Layout {
    pub directory: Vec<u8>,
    /// In the order of the file.
    digests: Vec<u128>,
}

/// What a job has in a pack.
pub struct Packed<'a> {
    pub product: Product,
    /// If it comes from an earlier build, the name of its entry point there.
    pub stale_entry_point: Option<&'a str>,
}

impl Layout {
    pub fn new<'a>(
        shaders: &[Shader],
        blobs: &Blobs,
        mut packed: impl FnMut(JobId) -> Option<Packed<'a>>,
    ) -> io::Result<Self> {
        let mut layout = Layout { directory: vec![0; Pack::HEADER_BYTES], digests: Vec::new() };
        let (mut products, mut numbers, mut entries) = (Vec::new(), FxHashMap::default(), Vec::new());
        for (number, shader) in shaders.iter().enumerate() {
            let (mut has_fresh, mut old_name) = (false, None);
            let slots = (0..shader.space.len()).map(|index| {
                let Some(Packed { product, stale_entry_point }) = packed(JobId { shader: number, index }) else {
                    return [0];
                };
                (has_fresh, old_name) = (has_fresh || stale_entry_point.is_none(), old_name.or(stale_entry_point));
                let module = *numbers.entry(product).or_insert_with(|| {
                    products.push(product);
                    products.len()
                });
                [module << 1 | usize::from(stale_entry_point.is_some())]
            });
            let slots = layout.table(slots);
            entries.push((&shader.name, layout.shader(shader, old_name.filter(|_| !has_fresh), slots)));
        }
        entries.sort_by_key(|&(name, _)| name);
        let shaders = layout.table(entries.into_iter().map(|(_, entry)| entry));
        let modules = layout.modules(&products, blobs)?;
        let size =
            u32::try_from(layout.directory.len()).map_err(|_| io::Error::other("its directory is past 4 GiB"))?;
        let words =
            [Pack::VERSION, size].into_iter().chain([shaders, modules].concat().into_iter().map(|it| it as u32));
        let header = Vec::from_iter(Pack::MAGIC.into_iter().chain(words.flat_map(u32::to_le_bytes)));
        layout.directory[..Pack::HEADER_BYTES].copy_from_slice(&header);
        Ok(layout)
    }

    pub fn write(&self, blobs: &Blobs, out: &mut dyn Write) -> io::Result<()> {
        out.write_all(&self.directory)?;
        self.digests.iter().try_for_each(|&digest| {
            let mut bytes = blobs.read(digest)?;
            bytes.resize(bytes.len().next_multiple_of(ALIGNMENT as usize), 0);
            out.write_all(&bytes)
        })
    }

    /// A shader that has only stale modules keeps the `old_name` of their entry point.
    fn shader(&mut self, shader: &Shader, old_name: Option<&str>, slots: [usize; 2]) -> [usize; 10] {
        let vulkan_name = old_name.or(shader.flags.options.entry_point_name.as_deref()).unwrap_or(shader.entry());
        let [name, entry, profile] = [&shader.name, vulkan_name, &shader.profile].map(|text| self.text(text));
        let macros = Vec::from_iter(shader.space.macros().iter().map(|varied| self.varied(varied)));
        let (macros, rows) = (self.table(macros), shader.space.rows());
        let [_, first_row] = self.table(rows.iter().flatten().map(|&digit| [digit as usize]));
        [name, entry, profile, macros[0], macros[1], rows[0].len(), rows.len(), first_row, slots[0], slots[1]]
    }

    fn varied(&mut self, Macro { name, values, place }: &Macro) -> [usize; 5] {
        let mut defined = Vec::from_iter(values.iter().zip(0..).filter_map(|(it, digit)| Some((it.as_ref()?, digit))));
        defined.sort_unstable();
        let defined = Vec::from_iter(defined.into_iter().map(|(value, digit)| [self.text(value), digit]));
        let [count, offset] = self.table(defined);
        let stride = if let Place::Stride(stride) = *place { stride as usize } else { 0 };
        [self.text(name), stride, values.iter().position(Option::is_none).map_or(0, |digit| digit + 1), count, offset]
    }

    /// Ends the directory with the table of modules, and places their blobs after it.
    fn modules(&mut self, products: &[Product], blobs: &Blobs) -> io::Result<[usize; 2]> {
        let start = self.align();
        let (mut end, mut offsets) = ((start + MODULE_BYTES * products.len()) as u64, FxHashMap::default());
        for product in products {
            let entry_end = self.directory.len() + MODULE_BYTES;
            for (_, digest) in product.parts() {
                let size = blobs.size(digest).ok_or(io::ErrorKind::NotFound)?;
                let offset = *offsets.entry(digest).or_insert_with(|| {
                    self.digests.push(digest);
                    let next = end + size.next_multiple_of(ALIGNMENT);
                    std::mem::replace(&mut end, next)
                });
                self.directory
                    .extend([offset, size].into_iter().flat_map(u64::to_le_bytes).chain(digest.to_le_bytes()));
            }
            self.directory.resize(entry_end, 0);
        }
        Ok([products.len(), start])
    }

    fn align(&mut self) -> usize {
        self.directory.resize(self.directory.len().next_multiple_of(ALIGNMENT as usize), 0);
        self.directory.len()
    }

    /// Appends entries of 32-bit words, and returns their count and offset.
    fn table<const WORDS: usize>(&mut self, entries: impl IntoIterator<Item = [usize; WORDS]>) -> [usize; 2] {
        let start = self.align();
        entries.into_iter().flatten().for_each(|word| self.directory.extend((word as u32).to_le_bytes()));
        [(self.directory.len() - start) / (4 * WORDS), start]
    }

    fn text(&mut self, text: &str) -> usize {
        let start = self.directory.len();
        self.directory.extend(text.bytes().chain([0]));
        start
    }
}

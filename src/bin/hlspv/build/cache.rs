//! Learns from the journals of earlier builds and shards. Nothing in them is trusted before it is checked.

use super::blobs::{Blobs, Location};
use super::folder::{Folder, Journal, PACK};
use super::journal::{self, Frame};
use super::ledger::{self, Ledger};
use super::pack;
use super::plan::{Plan, Record};
use super::recipe::{Read, Recipe};
use super::sources::{Fact, Facts, Sources};
use rustc_hash::FxHashMap;
use std::cell::OnceCell;
use std::path::{Path, PathBuf};
use std::sync::Arc;

#[derive(Default)]
pub struct Cache {
    pub blobs: Blobs,
    pub ledger: Ledger,
    /// The directory of the folder's pack, or nothing.
    pub old_pack: Vec<u8>,
    /// How much of the build's own journal is whole.
    pub journal_bytes: u64,
}

/// The facts and lists of one build in a journal. Only those of wanted compiles are held against the disk.
#[derive(Default)]
struct Numbered {
    facts: Vec<Fact>,
    lists: Vec<(Vec<u32>, OnceCell<Option<Facts>>)>,
}

impl Numbered {
    fn confirm(&self, list: u32, sources: &Sources) -> Option<Facts> {
        let (numbers, confirmed) = self.lists.get(list as usize)?;
        let ids = numbers.iter().map(|&number| sources.confirm(self.facts.get(number as usize)?));
        confirmed.get_or_init(|| Some(sources.list(&ids.collect::<Option<Vec<_>>>()?))).clone()
    }
}

impl Cache {
    /// Reads what lies in the `folder` and in the `others`, and settles each job for which a compile still holds.
    pub fn load(folder: &Folder, others: &[PathBuf], recipes: &[Recipe], sources: &Sources, plan: &mut Plan) -> Self {
        let mut by_recipe = FxHashMap::<_, Vec<_>>::default();
        recipes.iter().enumerate().for_each(|(shader, it)| by_recipe.entry(it.digest).or_default().push(shader));
        let mut cache = Cache::default();
        cache.old_pack = cache.offer_pack(&folder.path);
        others.iter().for_each(|other| _ = cache.offer_pack(other));
        for Journal { path, is_own, is_cache, is_here } in folder.journals(others) {
            let (path, mut numbered, mut has_our_owner) = (Arc::<Path>::from(path), Numbered::default(), false);
            let whole = journal::read(&path, |frame, following| match frame {
                Frame::Start { owner, .. } => (numbered, has_our_owner) = (Numbered::default(), owner == folder.owner),
                Frame::Fact(fact) => numbered.facts.push(fact),
                Frame::List(numbers) => numbered.lists.push((numbers, OnceCell::new())),
                Frame::Compile { recipe, list, class, product } => {
                    for &shader in by_recipe.get(&recipe).into_iter().flatten() {
                        if let Some(digits) = recipes[shader].digits(&class)
                            && let Some(facts) = numbered.confirm(list, sources)
                        {
                            let reads = class.iter().map(|read| !matches!(read, Read::Nothing)).collect();
                            let record = Record { reads, facts, product: Some(product) };
                            plan.settle(shader, &recipes[shader].shader.space, &digits, record);
                        }
                    }
                }
                Frame::Wrote { name, digest } if ledger::is_within_folder(name) => {
                    cache.blobs.offer(digest, || Location { file: path.with_file_name(name).into(), range: None });
                    if is_here && has_our_owner && (is_own || folder.shard.is_none()) {
                        cache.ledger.note_ours(name, digest);
                    } else if is_here && is_cache && !has_our_owner {
                        cache.ledger.note_foreign(name);
                    }
                }
                Frame::Wrote { .. } => {}
                Frame::Blob { digest, .. } => {
                    cache.blobs.offer(digest, || Location { file: path.clone(), range: Some(following) });
                }
            });
            if is_own {
                cache.journal_bytes = whole;
            }
        }
        cache
    }

    /// Returns the directory of the pack in `folder`.
    fn offer_pack(&self, folder: &Path) -> Vec<u8> {
        let file = Arc::<Path>::from(folder.join(PACK));
        let directory = pack::read_directory(&file).unwrap_or_default();
        let modules = hlspv::pack::Pack::new(&directory).into_iter().flat_map(|pack| pack.modules());
        for blob in modules.flat_map(|(spirv, reflection)| [spirv].into_iter().chain(reflection)) {
            let range = Some(blob.offset..blob.offset.saturating_add(blob.size));
            self.blobs.offer(blob.digest, || Location { file: file.clone(), range });
        }
        directory
    }
}

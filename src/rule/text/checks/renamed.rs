//! The old name of an intrinsic that a rewrite renames.

use crate::rule::pattern::Pattern;
use crate::rule::template::Template;
use crate::syntax::Needles;

#[derive(Debug)]
pub(in crate::rule) struct Renamed {
    pub name: Vec<u8>,
    /// The length of the shortest prefix of `name` that tells it from the new name.
    pub telling: usize,
}

impl Renamed {
    pub fn by(template: &Template, pattern: &Pattern) -> Option<Self> {
        let mut removed = pattern.words().filter(|(item, _)| !template.keeps(*item));
        let name = removed.find_map(|(_, word)| word.starts_with(b"@llvm.").then(|| &word[1..]))?;
        let new = template.additions().find_map(|word| word.strip_prefix(b"@"))?;
        let common = name.iter().zip(new).take_while(|(old, new)| old == new).count();
        Some(Self { name: name.to_vec(), telling: name.len().min(common.max("llvm.".len()) + 1) })
    }

    pub fn needles(&self) -> Needles {
        Needles::new([&self.name[..self.telling]])
    }
}

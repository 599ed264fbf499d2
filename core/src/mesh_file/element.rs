//! An XML document as a tree, for the formats whose tags refer to each other by name.

use std::fmt::Display;

use super::Reading;
use super::text::spelt_coordinate;
use super::xml::{Item, Tag, Xml};
use crate::error::{Error, Result, excerpt};
use crate::number::Number;

pub(super) struct Element<'a> {
    pub(super) tag: Tag<'a>,
    pub(super) children: Vec<Self>,
    /// Comments may stand between its pieces.
    texts: Vec<&'a [u8]>,
}

impl<'a> Element<'a> {
    /// The root of a document, which must have this name.
    pub(super) fn root(text: &'a str, name: &str, reading: &Reading<'a>) -> Result<Self> {
        const DEEPEST: usize = 300;
        let mut xml = Xml::new(text, reading.context);
        let mut open: Vec<Self> = Vec::new();
        let mut bytes = 0;
        loop {
            bytes += 2 * size_of::<Self>() as u64;
            reading.limits.check_unpacked(bytes)?;
            match xml.next()? {
                Item::Open(tag) if open.is_empty() && tag.name() != name.as_bytes() => {
                    return Err(tag.position.refuse(format_args!(
                        "the file does not start with a {name} tag; check its format"
                    )));
                }
                Item::Open(tag) if open.len() == DEEPEST => {
                    return Err(tag
                        .position
                        .refuse(format_args!("tags nest over {DEEPEST} deep; export a flat scene")));
                }
                Item::Open(tag) => open.push(Self { tag, children: Vec::new(), texts: Vec::new() }),
                Item::Text(text) => open
                    .last_mut()
                    .filter(|_| !text.trim_ascii().is_empty())
                    .into_iter()
                    .for_each(|it| it.texts.push(text)),
                Item::Close => match (open.pop(), open.last_mut()) {
                    (Some(child), Some(parent)) => parent.children.push(child),
                    (root, _) => return root.ok_or_else(|| xml.position().ends_early("its first tag")),
                },
            }
        }
    }

    pub(super) fn is(&self, name: &str) -> bool {
        self.tag.name() == name.as_bytes()
    }

    pub(super) fn all<'s>(&'s self, name: &'s str) -> impl Iterator<Item = &'s Self> {
        self.children.iter().filter(move |child| child.is(name))
    }

    pub(super) fn first(&self, name: &str) -> Option<&Self> {
        self.children.iter().find(|child| child.is(name))
    }

    pub(super) fn required(&self, name: &str) -> Result<&Self> {
        self.first(name)
            .ok_or_else(|| self.refuse(format_args!("this {} has no {name}; add one", self.kind())))
    }

    /// Itself and all within it.
    pub(super) fn descendants(&self) -> impl Iterator<Item = &Self> {
        let mut waiting = vec![self];
        std::iter::from_fn(move || waiting.pop().inspect(|it| waiting.extend(it.children.iter().rev())))
    }

    pub(super) fn words(&self) -> impl Iterator<Item = &'a [u8]> {
        self.texts.iter().flat_map(|text| text.split(u8::is_ascii_whitespace)).filter(|word| !word.is_empty())
    }

    /// Its name, for a message.
    pub(super) fn kind(&self) -> String {
        excerpt(&String::from_utf8_lossy(self.tag.name()))
    }

    pub(super) fn refuse(&self, problem: impl Display) -> Error {
        self.tag.position.refuse(problem)
    }

    /// The numbers of its text.
    pub(super) fn numbers<const N: usize>(&self) -> Result<[Number; N]> {
        self.exactly(&self.kind(), self.words())
    }

    /// The numbers of an attribute, if it has that.
    pub(super) fn attribute<const N: usize>(&self, name: &str) -> Result<Option<[Number; N]>> {
        self.tag
            .get(name)
            .map(|text| self.exactly(name, text.split_ascii_whitespace().map(str::as_bytes)))
            .transpose()
    }

    fn exactly<'w, const N: usize>(
        &self,
        name: &str,
        words: impl Iterator<Item = &'w [u8]>,
    ) -> Result<[Number; N]> {
        let number = |word| Ok(spelt_coordinate(&String::from_utf8_lossy(word), self.tag.position)??.exact());
        let numbers: Vec<Number> = words.take(N + 1).map(number).collect::<Result<_>>()?;
        numbers
            .try_into()
            .map_err(|_| self.refuse(format_args!("{name} must have exactly {N} of its numbers; correct it")))
    }
}

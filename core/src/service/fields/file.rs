//! A file as an argument: by its name, or by its contents.

use std::cell::RefCell;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use super::inline_file::{Companions, decode};
use crate::mesh_file::{ReadOptions, Reading};
use crate::service::{Call, Failure, Prepared, Within};
use crate::{Error, MeshFormat, arguments};

arguments!(
    pub struct FileFields {
        /// A file under a mesh root; best for real parts.
        pub(super) path: Option<String>,
        /// Like stl or step; needed with text or base64.
        pub(super) format: Option<String>,
        /// A file as text.
        pub(super) text: Option<String>,
        /// A file as base64.
        pub(super) base64: Option<String>,
        #[schemars(flatten)]
        companions: Companions,
    }
);

impl FileFields {
    /// Without the keys that are empty strings. A format goes too if it was for one of those alone.
    pub(super) fn without_blanks(self) -> Self {
        let had_source = [&self.path, &self.text, &self.base64].into_iter().any(Option::is_some);
        let [path, format, text, base64] =
            [self.path, self.format, self.text, self.base64].map(|it| it.filter(|it| !it.is_empty()));
        let has_source = path.is_some() || text.is_some() || base64.is_some();
        Self {
            path,
            format: format.filter(|_| has_source || !had_source),
            text,
            base64,
            companions: self.companions,
        }
    }

    /// Whether it names a file, or has some of its contents.
    pub(super) fn has_contents(&self) -> bool {
        [&self.path, &self.text, &self.base64].into_iter().flatten().any(|it| !it.is_empty())
    }

    /// How many of the three ways to give a file are used. A `format` alone counts as one.
    pub(super) fn ways(&self) -> usize {
        [&self.path, &self.text, &self.base64].into_iter().flatten().count().max(self.format.iter().count())
    }

    /// The key that an incomplete file lacks.
    pub(super) fn missing_key(&self) -> Option<&'static str> {
        match (&self.path, &self.format, self.text.is_some() || self.base64.is_some()) {
            (Some(_), ..) | (_, Some(_), true) => None,
            (_, None, true) => Some("format"),
            (_, Some(_), false) => Some("text"),
            (_, None, false) => Some(""),
        }
    }

    /// Without its folder.
    pub(super) fn name(&self) -> Option<Arc<str>> {
        self.path.as_deref()?.rsplit(['/', std::path::MAIN_SEPARATOR]).next().map(Into::into)
    }

    /// The key that a fault in the file is reported at.
    pub(super) fn key(&self) -> &'static str {
        match (&self.path, &self.text) {
            (Some(_), _) => "path",
            (_, Some(_)) => "text",
            _ => "base64",
        }
    }

    pub(super) fn load<T: Prepared>(self, options: &ReadOptions, call: &Call) -> Result<Arc<T>, Failure> {
        if let Some(key) = self.missing_key() {
            return Err(Failure::missing("give a path, or a format with text or base64").within(key));
        }
        call.has_read_file.store(true, Relaxed);
        let key = self.key();
        let format: Option<MeshFormat> =
            self.format.map(|format| format.parse()).transpose().within("format")?;
        let refusal = RefCell::new(None);
        // A reader would try other places after an invalid name, and any other error ends the reading.
        let contents = |name: &str| {
            self.companions
                .contents(name)
                .map_err(|failure| Error::too_large(refusal.borrow_mut().insert(failure)))
        };
        let beside = (!self.companions.is_empty()).then_some(&contents as &dyn Fn(&str) -> _);
        let reading = Reading { limits: call.store.limits, context: call.context, beside, options };
        let read = |format, file: &[u8]| {
            T::read(format, file, &reading)
                .map(Arc::new)
                .map_err(|error| refusal.take().unwrap_or_else(|| error.into()))
        };
        match (self.path, format, self.text, self.base64) {
            (Some(path), ..) => call.store.load(&path, format, options, call.context),
            (_, Some(format), Some(text), _) => read(format, text.as_bytes()),
            (_, Some(format), _, Some(base64)) => decode(base64).and_then(|file| read(format, &file)),
            _ => unreachable!("no key is missing"),
        }
        .within(key)
    }
}

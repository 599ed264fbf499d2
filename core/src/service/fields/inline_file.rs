//! The contents of files that come in a call: base64, and the files that the page sends beside a glTF or a URDF.

use base64::Engine;
use base64::alphabet::STANDARD;
use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};
use schemars::JsonSchema;

use crate::arguments;
use crate::error::excerpt;
use crate::service::{Argument, Failure, Fields, Missing, Reader, Within};

arguments!(
    pub struct Companion {
        name: String,
        base64: String,
    }
);

// The key `companions`, by which the page sends the files that were dropped with a glTF or a URDF. No schema lists it.
#[derive(Default, JsonSchema)]
pub struct Companions {
    #[schemars(skip)]
    files: Vec<Companion>,
}

impl Fields for Companions {
    type Slots = Self;

    fn keys() -> Vec<&'static str> {
        Vec::new()
    }

    fn fill(companions: &mut Self, key: &str, reader: &mut Reader) -> Result<bool, Failure> {
        if key == "companions" {
            reader
                .array(|reader, _| Companion::read(reader).map(|file| companions.files.push(file)))
                .within(key)?;
        }
        Ok(key == "companions")
    }

    fn finish(companions: Self) -> Result<Self, Missing> {
        Ok(companions)
    }
}

impl Companions {
    pub(super) fn is_empty(&self) -> bool {
        self.files.is_empty()
    }

    /// The one whose path ends most like `name`, since a browser does not say where dropped files lay.
    pub(super) fn contents(&self, name: &str) -> Result<Vec<u8>, Failure> {
        let likeness = |file: &Companion| {
            name.rsplit(['/', '\\']).zip(file.name.rsplit('/')).take_while(|(a, b)| a == b).count()
        };
        let best = self.files.iter().map(likeness).max().unwrap_or(0).max(1);
        let mut found = self.files.iter().filter(|file| likeness(file) == best);
        let needs = format!("it needs the file \"{}\"", excerpt(name.rsplit('/').next().unwrap_or(name)));
        match (found.next(), found.next()) {
            (Some(file), None) => decode(file.base64.clone()),
            (None, _) => {
                Err(Failure::invalid(format_args!("{needs}; drop that with it, or drop their folder")))
            }
            _ => {
                Err(Failure::invalid(format_args!("{needs}, and several have that name; drop their folder")))
            }
        }
    }
}

/// Takes base64 with or without padding, and with the line breaks that the `base64` command adds.
pub(super) fn decode(mut text: String) -> Result<Vec<u8>, Failure> {
    const ENGINE: GeneralPurpose = GeneralPurpose::new(
        &STANDARD,
        GeneralPurposeConfig::new().with_decode_padding_mode(DecodePaddingMode::Indifferent),
    );
    let decoded = ENGINE.decode(&text).or_else(|_| {
        text.retain(|character| !character.is_ascii_whitespace());
        ENGINE.decode(&text)
    });
    decoded.map_err(|error| {
        Failure::invalid(format_args!(
            "this is not base64 ({error}); encode the file's bytes, with no prefix"
        ))
    })
}

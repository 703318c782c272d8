//! A fact with its provenance.

use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize};

/// Something known, known to be absent, or not known. Unknown is neither a pass nor a failure.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[serde(tag = "state", rename_all = "snake_case")]
pub(crate) enum Fact<T> {
    Known { value: T, source: String },
    Absent { looked: Vec<String> },
    Unknown { why: String },
}

impl<T> Fact<T> {
    pub(crate) fn found(value: T, source: impl Into<String>) -> Self {
        let source = source.into();
        Self::Known { value, source }
    }

    pub(crate) fn absent<S: Into<String>>(looked: impl IntoIterator<Item = S>) -> Self {
        let looked = looked.into_iter().map(Into::into).collect();
        Self::Absent { looked }
    }

    pub(crate) fn unknown(why: impl Into<String>) -> Self {
        Self::Unknown { why: why.into() }
    }

    pub(crate) fn known(&self) -> Option<&T> {
        match self {
            Self::Known { value, .. } => Some(value),
            _ => None,
        }
    }

    #[cfg(test)]
    pub(crate) fn known_mut(&mut self) -> Option<&mut T> {
        match self {
            Self::Known { value, .. } => Some(value),
            _ => None,
        }
    }

    pub(crate) fn map<U>(self, change: impl FnOnce(T) -> U) -> Fact<U> {
        match self {
            Self::Known { value, source } => Fact::found(change(value), source),
            Self::Absent { looked } => Fact::Absent { looked },
            Self::Unknown { why } => Fact::Unknown { why },
        }
    }

    /// `sentence`, and after a colon why the fact is unknown, if it is.
    pub(crate) fn explaining(&self, sentence: &str) -> String {
        match self {
            Self::Unknown { why } => format!("{sentence}: {why}"),
            _ => sentence.to_owned(),
        }
    }

    pub(crate) fn is_absent(&self) -> bool {
        matches!(self, Self::Absent { .. })
    }
}

impl<T: Copy> Fact<T> {
    pub(crate) fn get(&self) -> Option<T> {
        self.known().copied()
    }
}

impl<T> Default for Fact<T> {
    fn default() -> Self {
        Self::unknown("not recorded")
    }
}

/// By hand, as the derived reader of a tagged enum first copies the whole value, at each depth.
impl<'de, T: Deserialize<'de>> Deserialize<'de> for Fact<T> {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        #[derive(Deserialize)]
        #[serde(rename_all = "snake_case")]
        enum State {
            Known,
            Absent,
            Unknown,
        }
        #[derive(Deserialize)]
        #[serde(expecting = "a fact with a state")]
        struct Fields<T> {
            state: State,
            value: Option<T>,
            #[serde(default)]
            source: String,
            #[serde(default)]
            looked: Vec<String>,
            #[serde(default)]
            why: String,
        }

        let fields = Fields::deserialize(input)?;
        Ok(match (fields.state, fields.value) {
            (State::Known, Some(value)) => Self::found(value, fields.source),
            (State::Known, None) => return Err(D::Error::missing_field("value")),
            (State::Absent, _) => Self::absent(fields.looked),
            (State::Unknown, _) => Self::unknown(fields.why),
        })
    }
}

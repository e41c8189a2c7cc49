//! A value of the model that remembers where it was written, so that an error can point there.

use std::ops::{Deref, DerefMut, Range};

use serde::{Deserialize, Deserializer, Serialize, Serializer};
use toml::Spanned;

/// In code, make one with `into()`. Comparisons ignore where the value was written.
#[derive(Clone, Debug, Default)]
pub struct Placed<T> {
    value: T,
    pub(in crate::rule) written: Written,
}

/// A pattern, a template, a regex or a name.
pub type Text = Placed<String>;

#[derive(Clone, Debug, Default)]
pub(in crate::rule) enum Written {
    #[default]
    ByCode,
    InFile(Range<usize>),
    /// As the value of this command-line option.
    InOption(&'static str),
}

impl<T> Placed<T> {
    pub(in crate::rule) fn in_option(option: &'static str, value: T) -> Self {
        Self { value, written: Written::InOption(option) }
    }

    /// Gives `value` the same place as this one, so that its errors point here.
    pub(in crate::rule) fn in_its_place<U>(&self, value: U) -> Placed<U> {
        Placed { value, written: self.written.clone() }
    }

    /// Where the value starts in its file, or 0 if it has no file.
    pub(in crate::rule) fn offset(&self) -> usize {
        match &self.written {
            Written::InFile(range) => range.start,
            Written::ByCode | Written::InOption(_) => 0,
        }
    }
}

impl<T> From<T> for Placed<T> {
    fn from(value: T) -> Self {
        Self { value, written: Written::ByCode }
    }
}

impl From<&str> for Text {
    fn from(text: &str) -> Self {
        text.to_owned().into()
    }
}

impl<T> Deref for Placed<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.value
    }
}

impl<T> DerefMut for Placed<T> {
    fn deref_mut(&mut self) -> &mut T {
        &mut self.value
    }
}

impl<T: PartialEq> PartialEq for Placed<T> {
    fn eq(&self, other: &Self) -> bool {
        self.value == other.value
    }
}

impl<T: Serialize> Serialize for Placed<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.value.serialize(serializer)
    }
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Placed<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let spanned = Spanned::<T>::deserialize(deserializer)?;
        Ok(Self { written: Written::InFile(spanned.span()), value: spanned.into_inner() })
    }
}

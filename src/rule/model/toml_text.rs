//! The model as the text of a rule file, in both directions.

use std::fmt::Write;

use itertools::Itertools;
use serde::de::{Error, IntoDeserializer, SeqAccess, Visitor, value::SeqAccessDeserializer};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::{Condition, Placed, RuleFile};
use crate::rule::RuleError;
use crate::rule::error::{Fault, explain_toml};
use crate::syntax::Language;

const FORMAT: u32 = 1;

/// The `format` key alone. It is read first, so that a file from a later release is refused for its
/// version and not for an unknown key.
#[derive(Deserialize)]
struct Version {
    format: Placed<u32>,
}

impl RuleFile {
    /// `origin` is what an error calls the file.
    pub fn from_toml(origin: &str, text: &str) -> Result<Self, RuleError> {
        parse(text).map_err(|fault| fault.locate(origin, text))
    }

    /// Laid out as a person would write it: a section for each rewrite, with its conditions inline.
    pub fn to_toml(&self) -> String {
        // toml spells and quotes every value. Only the sections are arranged here.
        let inline = inline(self);
        let whole = DeValue::parse(&inline).expect("toml reads what it wrote");
        let line = |(key, value): Entry| format!("{key} = {}\n", &inline[value.span()]);
        let (mut keys, mut sections) = (String::new(), String::new());
        for (key, value) in entries(&inline, &whole) {
            let headed: Vec<(String, &Spanned<DeValue>)> = match value.get_ref() {
                DeValue::Array(items) if items.iter().all(|item| item.get_ref().is_table()) => {
                    items.iter().map(|item| (format!("[[{key}]]"), item)).collect()
                }
                DeValue::Table(_) if key == "patterns" => vec![(format!("[{key}]"), value)],
                DeValue::Table(_) => entries(&inline, value)
                    .map(|(name, table)| (format!("[{key}.{name}]"), table))
                    .collect(),
                _ => Vec::new(),
            };
            if headed.is_empty() {
                keys += &line((key, value));
            }
            for (index, (header, table)) in headed.into_iter().enumerate() {
                let comment =
                    self.comment(key, index).lines().map(|line| format!("# {line}\n")).join("");
                let _ = write!(
                    sections,
                    "\n{comment}{header}\n{}",
                    entries(&inline, table).map(line).join("")
                );
            }
        }
        keys + &sections
    }

    fn comment(&self, section: &str, index: usize) -> &str {
        match section {
            "rewrite" => &self.rewrites[index].comment,
            "run" => &self.run_rewrites[index].comment,
            "call" => &self.calls[index].comment,
            "prefix" => &self.prefixes[index].comment,
            _ => "",
        }
    }
}

impl Condition {
    /// The condition as an inline table, without `because` and `todo`.
    pub fn to_toml(&self) -> String {
        inline(&Self { because: None, todo: None, ..self.clone() })
    }
}

fn inline(value: &impl Serialize) -> String {
    let mut text = String::new();
    value.serialize(toml::ser::ValueSerializer::new(&mut text)).expect("TOML can hold a rule");
    text
}

/// A key as it is spelled, and its value.
type Entry<'e> = (&'e str, &'e Spanned<DeValue<'e>>);

/// The entries of `table`, in the order of `text`.
fn entries<'e>(text: &'e str, table: &'e Spanned<DeValue<'e>>) -> impl Iterator<Item = Entry<'e>> {
    let all = table.get_ref().as_table().into_iter().flatten();
    let in_order = all.sorted_by_key(|(key, _)| key.span().start);
    in_order.map(move |(key, value)| (&text[key.span()], value))
}

fn parse(text: &str) -> Result<RuleFile, Fault> {
    let fault = |error: toml::de::Error| {
        Fault::at(error.span().map_or(0, |span| span.start), explain_toml(&error))
    };
    let table = DeTable::parse(text).map_err(fault)?;
    if table.get_ref().contains_key("format") {
        let Version { format } = toml::from_str(text).map_err(fault)?;
        if *format != FORMAT {
            let message = format!(
                "this llfix reads rule format {FORMAT}; format {} needs a later release",
                *format
            );
            return Err(Fault::at(format.offset(), message));
        }
    }
    let has_summary = table.get_ref().contains_key("summary");
    let file = RuleFile::deserialize(toml::de::Deserializer::from(table)).map_err(fault)?;
    if has_summary { Ok(file) } else { Err(Fault::at(0, "missing field `summary`")) }
}

/// `language = "ir"`, or `language = ["ir", "asm"]`.
pub(super) mod one_or_more {
    use super::*;

    pub fn serialize<S: Serializer>(all: &[Language], serializer: S) -> Result<S::Ok, S::Error> {
        match all {
            [one] => one.serialize(serializer),
            _ => all.serialize(serializer),
        }
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<Vec<Language>, D::Error> {
        from.deserialize_any(Names)
    }

    struct Names;

    impl<'de> Visitor<'de> for Names {
        type Value = Vec<Language>;

        fn expecting(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
            formatter.write_str("a language, or a list of languages")
        }

        fn visit_str<E: Error>(self, name: &str) -> Result<Self::Value, E> {
            Language::deserialize(name.into_deserializer()).map(|one| vec![one])
        }

        fn visit_seq<A: SeqAccess<'de>>(self, names: A) -> Result<Self::Value, A::Error> {
            let all = Vec::deserialize(SeqAccessDeserializer::new(names))?;
            if all.is_empty() { Err(Error::invalid_length(0, &self)) } else { Ok(all) }
        }
    }
}

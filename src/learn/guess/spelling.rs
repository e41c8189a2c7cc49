//! Spells patterns, regexes and templates in the rule language.

use itertools::Itertools;

use super::{Content, Function, Gap, Name, Part, Shape};
use crate::syntax::is_name_byte;

/// A regex for just this text. `regex::escape` would also put a backslash before each dash of a
/// flag.
pub fn escape(text: &str) -> String {
    let is_special = |c: char| r"\.+*?()|[]{}^$".contains(c);
    text.chars().flat_map(|c| is_special(c).then_some('\\').into_iter().chain([c])).collect()
}

/// A pattern or template for just this text.
pub fn literal(text: &str) -> String {
    text.replace("${", "$${")
}

#[derive(Default)]
pub struct Spelling {
    /// The holes that something refers to. The others are called `_`.
    pub used: Vec<Name>,
    /// The name of the rewrite's table.
    pub table: String,
}

impl Spelling {
    pub fn of<'p>(parts: impl Iterator<Item = &'p Part>, table: String) -> Self {
        let used = parts.filter_map(|part| match part.content {
            Content::Use(name, _) => Some(name),
            _ => None,
        });
        Self { used: used.sorted().dedup().collect(), table }
    }

    pub fn name(&self, name: Name) -> String {
        let alike = self.used.iter().filter(|other| other.0 == name.0);
        match alike.clone().position(|other| *other == name) {
            None => "_".to_owned(),
            Some(_) if alike.count() == 1 => name.0.to_owned(),
            Some(index) => format!("{}{}", name.0, index + 1),
        }
    }

    pub fn pattern(&self, parts: &[Part]) -> String {
        // A hole that touches a name would be read as a part of it.
        let joins = |part: &Part, byte: fn(&str) -> Option<u8>| {
            part.text()
                .and_then(byte)
                .is_none_or(|byte| is_name_byte(byte) || b"%@#!".contains(&byte))
        };
        let mut spaced = parts.to_vec();
        for (index, (earlier, later)) in parts.iter().tuple_windows().enumerate() {
            if later.gap == Gap::None
                && (earlier.text().is_none() || later.text().is_none())
                && joins(earlier, |text| text.bytes().next_back())
                && joins(later, |text| text.bytes().next())
            {
                spaced[index + 1].gap = Gap::Space;
            }
        }
        self.template(&spaced)
    }

    pub fn template(&self, parts: &[Part]) -> String {
        let mut text = String::new();
        for part in parts {
            text += gap(part.gap);
            if part.text().is_none() && text.ends_with('$') {
                text += "{$}";
            }
            text += &match &part.content {
                Content::Text(spelled) => literal(spelled),
                Content::Hole(name, Shape::Quoted) => {
                    format!(r#"${{_:/"(?<{}>.*)"/}}"#, self.name(*name))
                }
                Content::Hole(name, shape) => {
                    format!("${{{}{}}}", self.name(*name), self.shape(shape))
                }
                Content::Use(name, function) => {
                    format!("${{{}{}}}", self.name(*name), self.function(*function))
                }
                Content::Edge => String::new(),
            };
        }
        text
    }

    pub fn regex(&self, parts: &[Part]) -> String {
        let spell = |part: &Part| match &part.content {
            Content::Text(text) => escape(text),
            Content::Hole(name, Shape::InName(Some(class))) if self.used.contains(name) => {
                format!("(?<{}>{class})", self.name(*name))
            }
            Content::Hole(_, Shape::InName(Some(class))) => (*class).to_owned(),
            _ => r"\b".to_owned(),
        };
        parts.iter().map(spell).collect()
    }

    fn shape(&self, shape: &Shape) -> String {
        match shape {
            Shape::Token | Shape::InName(None) | Shape::Quoted => String::new(),
            Shape::Type => ":type".to_owned(),
            Shape::Value => ":value".to_owned(),
            Shape::Int => ":int".to_owned(),
            Shape::Argument => ":argument".to_owned(),
            Shape::Any => ":any".to_owned(),
            Shape::InName(Some(class)) => format!(":/{class}/"),
            Shape::OneOf { options, is_optional } => {
                let options =
                    options.iter().map(|parts| self.pattern(parts).trim().to_owned()).join(" | ");
                format!(":({options}){}", if *is_optional { "?" } else { "" })
            }
            Shape::Table(_) => format!(":{}", self.table),
        }
    }

    fn function(&self, function: Option<Function>) -> String {
        match function {
            None => String::new(),
            Some(Function::Lower) => "|lower".to_owned(),
            Some(Function::Upper) => "|upper".to_owned(),
            Some(Function::Log2) => "|log2".to_owned(),
            Some(Function::Times(factor)) => format!(" * {factor}"),
            Some(Function::Over(factor)) => format!(" / {factor}"),
            Some(Function::Plus(step @ 0..)) => format!(" + {step}"),
            Some(Function::Plus(step)) => format!(" - {}", -step),
            Some(Function::Lookup) => format!("|{}", self.table),
        }
    }
}

fn gap(gap: Gap) -> &'static str {
    match gap {
        Gap::Glued | Gap::None => "",
        Gap::Space => " ",
        Gap::Line => "\n",
    }
}

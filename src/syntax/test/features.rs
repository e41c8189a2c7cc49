//! The features that a lit config defines, as far as its text tells. The config is never run.

use std::sync::LazyLock;

use bstr::ByteSlice;
use regex::Regex;
use serde::{Deserialize, Serialize};

/// What lit configs say about one feature.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Definition {
    Undefined,
    /// A config computes a name that could be this one.
    Possible,
    /// A config spells it out, though it may add it on some machines only.
    Defined,
}

/// Each feature name is a list of its known parts, with a computed part between each two:
/// `"host-" + arch` is `["host-", ""]`.
#[derive(Debug, Default)]
pub struct Features(Vec<Vec<String>>);

const STRING: &str = r#""(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'"#;

impl Features {
    pub fn add_those_of(&mut self, config: &str) {
        // Comments and strings are matched only to skip them. Any list named `features` counts, as
        // configs hand such lists to lit's helpers.
        static ADDITION: LazyLock<Regex> = LazyLock::new(|| {
            let call = r"features\s*\.\s*(?:add|append|extend|update)\s*\(";
            let skipped = format!(r#"#.*|"""(?s:.*?)"""|'''(?s:.*?)'''|{STRING}"#);
            regex(&format!(r"{skipped}|(?<call>{call})|(?<set>available_features\s*[|+]?==?)"))
        });
        for found in ADDITION.captures_iter(config) {
            if let Some(call) = found.name("call") {
                self.add_items(&config[call.end()..]);
            } else if let Some(set) = found.name("set").filter(|set| !set.as_str().ends_with("=="))
            {
                self.add(&split(&config[set.end()..], "\n")[0]);
            }
        }
    }

    fn add_items(&mut self, list: &str) {
        split(list, ",").iter().for_each(|item| self.add(item));
    }

    /// `value` is a Python expression for one name or for several.
    fn add(&mut self, value: &str) {
        static LIST: LazyLock<Regex> = LazyLock::new(|| regex(r"(?s)^(?:set)?[(\[{](.*)[)\]}]$"));
        let value = value.trim();
        // `[a] + [b]` starts and ends like one list, but is not.
        let items = LIST.captures(value).map(|list| list.extract::<1>().1[0]);
        match items.filter(|items| split(items, "")[0] == *items) {
            Some(items) => self.add_items(items),
            None if value.is_empty() => {}
            None => self.0.push(known_texts(value)),
        }
    }

    pub fn definition(&self, feature: &[u8]) -> Definition {
        let of = |texts: &Vec<String>| match &texts[..] {
            [name] if name.as_bytes() == feature => Definition::Defined,
            [first, between @ .., last] if fits(feature, first, between, last) => {
                Definition::Possible
            }
            _ => Definition::Undefined,
        };
        self.0.iter().map(of).max().unwrap_or(Definition::Undefined)
    }
}

fn regex(source: &str) -> Regex {
    Regex::new(source).expect("the regex is valid")
}

/// Splits `code` at the `separators` outside brackets and strings, and drops its comments. Stops at
/// the first unmatched closing bracket.
fn split(code: &str, separators: &str) -> Vec<String> {
    static TOKEN: LazyLock<Regex> = LazyLock::new(|| regex(&format!("#.*|{STRING}|(?s:.)")));
    let (mut parts, mut part, mut depth) = (Vec::new(), String::new(), 0);
    for token in TOKEN.find_iter(code).map(|token| token.as_str()) {
        match token {
            "(" | "[" | "{" => depth += 1,
            ")" | "]" | "}" if depth == 0 => break,
            ")" | "]" | "}" => depth -= 1,
            _ if token.starts_with('#') => continue,
            _ if depth == 0 && separators.contains(token) => {
                parts.push(std::mem::take(&mut part));
                continue;
            }
            _ => {}
        }
        part += token;
    }
    parts.push(part);
    parts
}

/// The known parts of a Python concatenation. A format field, and any term but a string literal, is
/// a computed part.
fn known_texts(sum: &str) -> Vec<String> {
    static LITERAL: LazyLock<Regex> =
        LazyLock::new(|| regex(&format!(r"(?s)^[fru]?({STRING})\s*(?:$|%|\.format\()")));
    static CHOICE: LazyLock<Regex> = LazyLock::new(|| regex(r"\s(?:if|or|for)\s"));
    static FIELD: LazyLock<Regex> = LazyLock::new(|| regex(r"\{[^}]*\}|%(?:\(\w+\))?[\d.]*\w"));
    const COMPUTED: &str = "{}";
    let mut name = String::new();
    for term in split(sum, "+") {
        let literal = LITERAL.captures(term.trim()).map(|literal| literal.extract::<1>().1[0]);
        name += literal.map_or(COMPUTED, |quoted| &quoted[1..quoted.len() - 1]);
    }
    FIELD.split(if CHOICE.is_match(sum) { COMPUTED } else { &name }).map(str::to_owned).collect()
}

fn fits(name: &[u8], first: &str, between: &[String], last: &str) -> bool {
    let middle =
        name.strip_prefix(first.as_bytes()).and_then(|rest| rest.strip_suffix(last.as_bytes()));
    middle.is_some_and(|middle| {
        between.iter().try_fold(middle, |rest, text| Some(rest.split_once_str(text)?.1)).is_some()
    })
}

#[cfg(test)]
mod tests {
    use super::Definition::*;
    use super::*;

    #[test]
    fn a_feature_is_spelled_out_or_could_be_computed() {
        for (code, expected) in [
            (".add('darwin')", Defined),
            (".add(\n  \"darwin\"  # it's (still) used\n)", Defined),
            (".update(['a', 'darwin',])", Defined),
            (" |= {'a', 'darwin'}\nx = y", Defined),
            (" = set(['darwin'])", Defined),
            (".add(host.lower())", Possible),
            (".add('dar' + rest)", Possible),
            (".add(f'{a}rw{b}')", Possible),
            (".add('x' + y if z else w)", Possible),
            (".update(names)", Possible),
            (" = ['a'] + ['darwin']", Possible),
            (" = set()\nx = y", Undefined),
            (" == other", Undefined),
            (".add('system-darwin')", Undefined),
            (".add(cpu.lower() + '-built')", Undefined),
            (".add(a + '-' + b)", Undefined),
            (".add('sdk-%s' % (a + b))", Undefined),
            (".add('sdk-{}.{}'.format(a, b))", Undefined),
            (".add('a') # features.add('darwin')", Undefined),
            (".add('a')\nif 'darwin' in host: print('features.add(x)')", Undefined),
        ] {
            let mut features = Features::default();
            features.add_those_of(&format!("config.available_features{code}\n"));
            assert_eq!(features.definition(b"darwin"), expected, "{code}");
        }
    }
}

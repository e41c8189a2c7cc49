//! The readers of every language take any bytes, and agree with each other.

use std::collections::BTreeSet;
use std::path::Path;

use proptest::prelude::*;

use super::config;
use super::inputs::damaged_sample;
use crate::edit::Span;
use crate::engine::{Engine, Source};
use crate::syntax::filecheck::LineRole;
use crate::syntax::{
    HoleKind, Kind, Language, Locator, Needles, Region, Scope, lex_pattern, lines,
};

const HOLES: [HoleKind; 7] = {
    use HoleKind::*;
    [Token, Type, Value, Global, Local, Int, Attribute]
};

proptest! {
    #![proptest_config(config())]

    #[test]
    fn tokens_account_for_every_byte((_, text) in damaged_sample()) {
        for language in Language::ALL {
            let mut end = 0;
            for (_, span) in lex_pattern(&text, Span::new(0, text.len()), language.dialect()) {
                prop_assert!(!span.is_empty() && text[end..span.start].trim_ascii().is_empty());
                end = span.end;
            }
            prop_assert!(text[end..].trim_ascii().is_empty());
        }
    }

    #[test]
    fn every_byte_has_a_part_and_a_place((path, text) in damaged_sample()) {
        let engine = Engine::new(Vec::new());
        let test = engine.read(&Source::standalone(Path::new(&path), &text), &text);
        prop_assert!(test.parts().windows(2).all(|pair| pair[0].span.end == pair[1].span.start));
        let mut locator = Locator::new(&test);
        for span in (0..text.len()).map(|offset| locator.place(offset).span) {
            prop_assert!(span.start <= span.end && span.end <= text.len());
        }
    }

    /// Rules find a literal, ask for its place and lex only its statement. That must miss nothing.
    #[test]
    fn each_word_of_the_code_is_found_from_its_own_offset((path, text) in damaged_sample()) {
        let engine = Engine::new(Vec::new());
        let test = engine.read(&Source::standalone(Path::new(&path), &text), &text);
        for language in [Language::Asm, Language::Mlir, Language::Cpp, Language::TableGen] {
            let mut scope = Scope::of(Some(language), &[Region::Code]);
            scope.joins_statements = true;
            let mut words = BTreeSet::new();
            test.read(scope, &Needles::default(), |code| {
                let is_word = |index: &usize| code.kind(*index) == Some(Kind::Word);
                words.extend(code.all().filter(is_word).map(|index| code.span(index)));
            });
            scope.joins_statements = false;
            for word in words {
                let line = lines::at(&text, word.start);
                if matches!(test.role_of(line), LineRole::Other) {
                    let found = test.read_at(word.start, scope, |code| code.span(code.index_at(word.start)));
                    prop_assert_eq!(found, Some(word), "{}", String::from_utf8_lossy(&text));
                }
            }
        }
    }

    #[test]
    fn a_hole_takes_at_least_one_token_and_none_past_the_end((path, text) in damaged_sample()) {
        let engine = Engine::new(Vec::new());
        let test = engine.read(&Source::standalone(Path::new(&path), &text), &text);
        for language in Language::ALL {
            let scope = Scope::of(Some(language), &[Region::Code, Region::Check, Region::Comment]);
            test.read(scope, &Needles::default(), |passage| {
                for (index, kind) in passage.all().flat_map(|index| HOLES.map(|kind| (index, kind))) {
                    let ends = [passage.after_hole(kind, index), passage.after_suffix(kind, index)];
                    assert!(ends.into_iter().flatten().all(|end| index < end && end <= passage.len()));
                }
            });
        }
    }
}

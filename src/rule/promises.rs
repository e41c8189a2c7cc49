//! Rules with random expressions and conditions do not panic, and give edits that can be made.

use proptest::prelude::*;

use super::model::RuleFile;
use crate::edit::apart;
use crate::syntax::{Language, Test};

fn text_of(all: &'static [&'static str], most: usize) -> impl Strategy<Value = String> {
    prop::collection::vec(prop::sample::select(all), 0..most).prop_map(|chosen| chosen.concat())
}

#[rustfmt::skip]
const EXPRESSION: &[&str] = &[
    "x", "x", "(x", ")", "-", "+", "*", "/", "%", "<<", ">>", "0", "127", "é", " ", "|log2", "|lower", "|type",
    "|size", "|align", "|element", "|addrspace", "|origin",
];
#[rustfmt::skip]
const OPERAND: &[&str] = &[
    "i8", "ptr", "%t", "%p", " ", " ", "0", "-170141183460469231731687303715884105727", "<", ">", "[", "]", "{", "}",
    "4 x ", "9223372036854775807 x ", ",", "*", "addrspace(1)", "(", ")", "i0", "{{.*}}", "{{( noundef)?}}", "{{a|i8}}",
    "[[V:", "]]", "align 4", "noundef", "=", "\"", "\\", "|",
];
#[rustfmt::skip]
const FOLLOWING: &[&str] = &[
    "${_:any} ", "${_:any} ", ", ", "${_:argument} ", "${y:global} ", "${y:local} ", "${=x} ", "true ",
    "${_:(, ${_:global})*} ", "${_:(, ${y:global} | , true)*} ", "${_:/@a|true/} ", "${y:any} ",
];
const ITEMS: &[&str] = &["@a, ", "@a, ", "@b, ", "@c, ", "%v, ", "true, ", "!{@a, true, @b}, "];

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn the_edits_of_a_site_lie_apart_within_the_text(
        expression in text_of(EXPRESSION, 4),
        operand in text_of(OPERAND, 8),
        action in 0..4usize,
    ) {
        let value = format!("'${{x{expression}}}'");
        let actions = [
            format!("match = '@f(${{x:argument}})'\nwith = {value}"),
            format!("match = '@f(${{x:any}})'\nset.x = {value}"),
            "match = '@f(${x:argument}'\nadd_attributes.x = 'nonnull align 2'".to_owned(),
            "match = '${_:(i8 | noundef)}'\nwith = 'signext'\nprint_order = true".to_owned(),
        ];
        let file = RuleFile::from_toml("", &format!("summary = 's'\n[[rewrite]]\n{}", actions[action])).unwrap();
        if let Ok(rule) = file.compile("fuzzed") {
            let test = format!(
                "; CHECK: @f({operand})\ntarget datalayout = \"i8:0-a:0-p:0:0\"\n%t = type {{ {operand}, %t }}\n\
                 define void @g() {{\n%p = bitcast ptr %p to ptr\ncall void @f({operand})\n}}\n"
            );
            let test = Test::new("t.ll".as_ref(), test.as_bytes(), Language::Ir);
            for change in rule.propose(&test, false, |_| true).changes {
                prop_assert_eq!(apart(change.edits.iter()).len(), change.edits.len(), "{:?}", change);
                prop_assert!(change.edits.iter().all(|edit| edit.span.end <= test.text.len()));
            }
        }
    }

    /// The sites of a long statement share their searches, and those of a short one do not.
    #[test]
    fn followed_by_gives_the_same_answers_in_a_long_statement(
        condition in text_of(FOLLOWING, 5),
        items in text_of(ITEMS, 24),
    ) {
        let with = if condition.contains("${y:") { "${y}" } else { "null" };
        let rule = format!(
            "summary = 's'\n[[rewrite]]\nmatch = '${{x:global}}'\nwith = '{with}'\n\
             when = [{{ followed_by = '{condition}' }}]"
        );
        if let Ok(rule) = RuleFile::from_toml("", &rule).unwrap().compile("fuzzed") {
            let new_texts = |padding: usize| {
                let test = format!("!0 = !{{{}{items}false}}\n", "0, ".repeat(padding));
                let test = Test::new("t.ll".as_ref(), test.as_bytes(), Language::Ir);
                let edits = rule.propose(&test, false, |_| true).changes.into_iter().flat_map(|one| one.edits);
                Vec::from_iter(edits.map(|edit| (edit.span.start - 3 * padding, edit.text)))
            };
            prop_assert_eq!(new_texts(1), new_texts(100));
        }
    }
}

//! What is wrong with a rule when it loads, very large rules, and the rule as data.

use std::fmt::Write;

use insta::assert_snapshot;
use llfix::rules::model::RuleFile;

use crate::sandbox::{Sandbox, text};

fn complaint(rule: &str, code: i32) -> String {
    let sandbox = Sandbox::new(&[("r.toml", &format!("summary = 's'\n{rule}")), ("t.ll", "")]);
    let messages = text(&sandbox.run("apply --rule r.toml", code).stderr);
    format!("{}\n", messages.lines().next().unwrap())
}

#[test]
fn a_rule_that_cannot_run_is_an_error() {
    let rules = [
        "[[rewrite]]\nmatch = '${n:int}'\nwith = '${n +}'",
        "[[rewrite]]\nmatch = '${n:int}'\nwith = '${n|sqrt}'",
        "[[rewrite]]\nmatch = 'a'\nset.x = 'b'",
        "[[rewrite]]\nmatch = 'a'\nwith = '${x}'\nunless = [{ followed_by = '${x}' }]",
        "[[rewrite]]\nmatch = '@a${x} ${x}'",
        "[[rewrite]]\nmatch = 'a'\ndirective = 'LABLE'",
        "patterns.p = 'a ${_:p}'\n[[rewrite]]\nmatch = '${_:p}'",
        "[[call]]\nfunction = '@f'\noperands = 2\nremove = 3",
        "[[run]]\nflag = 'f'\ndashes = 3",
        "language = []\n[[rewrite]]\nmatch = 'a'",
    ];
    assert_snapshot!(rules.map(|rule| complaint(rule, 2)).concat(), @r"
    error: r.toml:4:14: expected a hole or a number
    error: r.toml:4:13: unknown table `sqrt`; the functions are lower, upper, log2, type, element, addrspace, size, align, origin
    error: r.toml:4:9: unknown hole `x`; the pattern has none
    error: r.toml:4:11: unknown hole `x`; the pattern has none
    error: r.toml:3:19: this hole holds part of a token, so no whole token can repeat it
    error: r.toml:4:13: expected `plain`, `NEXT`, `SAME`, `NOT`, `DAG` or `LABEL`
    error: r.toml:4:14: in `p`: named patterns go round in a circle, or are too many
    error: r.toml:2:1: there is no operand 3; they count from 1 to 2
    error: r.toml:2:1: `dashes` is 1 or 2
    error: r.toml:2:12: invalid length 0, expected a language, or a list of languages
    ");
}

#[test]
fn a_rule_that_cannot_do_what_it_says_is_a_warning() {
    let rules = [
        "after = ['opaque-pointer']\n[[rewrite]]\nmatch = 'a'",
        "[[run]]\nflag = '-notes'\nrename = '--notes'",
        "[[rewrite]]\nmatch = '%${r}'\nwith = '$${r}'",
        "[[rewrite]]\nmatch = 'a ${x}'\nwhen = [{ file_has = 'b ${x}' }]",
        "[[rewrite]]\nmatch = 'a'\nwith = 'b'\n[[rewrite]]\nmatch = 'a'\nwith = 'c'",
    ];
    assert_snapshot!(rules.map(|rule| complaint(rule, 0)).concat(), @r"
    warning: r.toml:2:11: `after` names `opaque-pointer`, and no rule has that id
    warning: r.toml:4:11: this `rename` changes nothing; `dashes = 2` sets the dashes
    warning: r.toml:4:9: `$${r}` writes the text `${r}`; for a `$` and the hole, write `${$}${r}`
    warning: r.toml:4:25: `${x}` takes any token here; for what the match's hole holds, write `${=x}`
    warning: r.toml:6:10: an earlier rewrite takes every site of this one
    ");
}

#[test]
fn strict_names_the_rewrite_that_no_example_needs_and_a_report_has_its_line() {
    let rule = "summary = 's'\n[[rewrite]]\nmatch = 'a'\n[[rewrite]]\nmatch = 'b'\n\
                [[example]]\nbefore = \"x\\na\"\nreports = [{ line = 2, message = 's' }]";
    let sandbox =
        Sandbox::new(&[("r.toml", rule), ("off.toml", &rule.replace("line = 2", "line = 1"))]);
    sandbox.run("test r.toml", 0);
    let strict = text(&sandbox.run("test --strict r.toml", 1).stdout);
    assert!(strict.contains("r.toml:4:1: no example needs [[rewrite]] 2"), "{strict}");
    assert!(
        text(&sandbox.run("test off.toml", 1).stdout).contains("no site on line 1 is reported")
    );
}

#[test]
fn a_table_of_very_many_names_matches_whole_and_within_a_name() {
    let mut rule = "summary = 's'\n[[rewrite]]\nmatch = '${old:names}'\nwith = '${old|names}'\n\
                    [[rewrite]]\nmatch = '@${old:names}'\nwith = '@${old|names}'\n[tables.names]\n"
        .to_owned();
    (0..20_000).for_each(|number| writeln!(rule, "old{number} = 'new{number}'").unwrap());
    let sandbox = Sandbox::new(&[("r.toml", &rule), ("t.ll", "old7 @old19999 old20000 @old1x\n")]);
    sandbox.run("apply -r r.toml", 0);
    assert_eq!(sandbox.read("t.ll"), "new7 @new19999 old20000 @old1x\n");
}

#[test]
fn of_many_rewrites_the_first_still_wins() {
    let mut rule =
        "summary = 's'\n[[rewrite]]\nmatch = '${_:/op7.?/} i8'\nwith = 'first'\n".to_owned();
    (0..100).for_each(|n| writeln!(rule, "[[rewrite]]\nmatch = 'op{n}'\nwith = 'new{n}'").unwrap());
    let sandbox = Sandbox::new(&[("r.toml", &rule), ("t.ll", "op77 i8 op77 op1 op100\n")]);
    sandbox.run("apply -r r.toml", 0);
    assert_eq!(sandbox.read("t.ll"), "first new77 new1 op100\n");
}

#[test]
fn every_built_in_rule_reads_back_from_the_toml_that_it_writes() {
    for source in llfix::rules::Catalogue::built_in().sources() {
        let file = source.parse().unwrap();
        assert_eq!(
            RuleFile::from_toml("", &file.to_toml()).as_ref(),
            Ok(&file),
            "{}",
            file.to_toml()
        );
    }
}

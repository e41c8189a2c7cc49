//! A rule goes as far as the evidence does, and says what it leaves.

use insta::assert_snapshot;

use super::{Learned, committed, edited, sides};
use crate::sandbox::{Sandbox, text};

const FIRST: &str = "%a = add i8 «undef|poison», 1\n%b = mul i8 %a, «undef|poison»\n";
const SECOND: &str = "%c = sub i8 «undef|poison», 2\n%d = xor i8 «undef|poison», %c\n";
const KEPT: &str = "store i8 undef, ptr %p\nstore i16 undef, ptr %q\nstore ptr %p, ptr undef\n";

#[test]
fn a_commit_speaks_for_the_tests_that_it_left_alone_and_a_work_tree_does_not() {
    let files = [("a.ll", FIRST), ("b.ll", SECOND), ("c.ll", KEPT), ("d.ll", KEPT)];
    Learned::from(&files).makes("e.ll", "store i32 undef, ptr %r\n%e = or i8 «undef|poison», 3");
    Learned::by(&edited(&files), "", 0).makes("e.ll", "store i32 «undef|poison», ptr %r");
}

#[test]
fn a_change_to_one_back_end_stays_with_it() {
    let test = |triple: &str, edit: &str| {
        format!("target triple = \"{triple}\"\ndefine {edit}void @f() {{\nret void\n}}")
    };
    let marked = test("riscv64", "«|fastcc »");
    Learned::by(&edited(&[("a.ll", &marked), ("b.ll", &marked), ("c.ll", &marked)]), "", 0)
        .makes("d.ll", &test("riscv32", "«|fastcc »"))
        .makes("d.ll", &test("sparc", ""));
}

#[test]
fn where_the_examples_disagree_the_rule_reports_the_candidates() {
    let test = "«branch|jump.near» done\n«branch|jump.far» done\n«branch|jump.near» done\n«branch|jump.far» done";
    let learned = Learned::by(&committed(&[("a.s", test), ("b.s", test)]), "--from HEAD", 1);
    assert_snapshot!(learned.rule + &learned.messages, @r#"
    summary = "Report `branch`"
    language = "asm"

    # Seen in 4 lines of 2 files with the first candidate, and in 4 without it.
    [[rewrite]]
    match = "branch"
    choose = [{ with = "jump.near" }, { with = "jump.far" }]
    because = "the examples differ here, and nothing tells them apart"
    todo = "pick one of the candidates"

    [[example]]
    path = "example.s"
    reported = true
    before = """
    branch done
    """
    The rule explains 0 of 8 changed lines in 2 files, with 1 rewrite.
    It changes no other line.
    The rest is in 2 files:
      a.s: 4 lines not explained
      b.s: 4 lines not explained
    hint: --residue prints the rest as a patch
    "#);
}

fn change_with_edits_by_hand() -> Sandbox {
    let by_hand = format!("{FIRST}«; Adds.|; Multiplies too.»\n%z = and i8 %a, «1|3»\n");
    let missed = format!("{SECOND}%y = sub i8 undef, 2\n");
    committed(&[("a.ll", &by_hand), ("b.ll", &missed), ("c.ll", FIRST), ("d.ll", SECOND)])
}

#[test]
fn edits_by_hand_and_misses_are_counted_and_do_not_bend_the_rule() {
    let learned = Learned::by(&change_with_edits_by_hand(), "--from HEAD", 1);
    assert_snapshot!(learned.rule + &learned.messages, @r#"
    summary = "Replace `undef` with `poison`"
    language = "ir"

    # Seen in 8 lines of 4 files; it gets 1 other line wrong.
    [[rewrite]]
    match = "undef"
    with = "poison"

    [[example]]
    before = """
    %c = sub i8 undef, 2
    """
    after = """
    %c = sub i8 poison, 2
    """
    The rule explains 8 of 10 changed lines in 4 files, with 1 rewrite.
    It would also change 1 line that the change left alone.
    The rest is in 2 files:
      a.ll: 2 lines not explained
      b.ll: 1 line changed by the rule alone
    hint: --residue prints the rest as a patch
    "#);
}

#[test]
fn the_rule_and_the_residue_make_the_commit() {
    let sandbox = change_with_edits_by_hand();
    let (after, rule) = (sandbox.files(), sandbox.run("learn --from HEAD", 1).stdout);
    let residue = sandbox.run("learn --from HEAD --residue", 1).stdout;
    let is_edit = |line: &&str| line.starts_with(['+', '-']);
    assert_snapshot!(text(&residue).lines().filter(is_edit).collect::<Vec<_>>().join("\n"), @r"
    --- a/a.ll
    +++ b/a.ll
    -; Adds.
    -%z = and i8 %a, 1
    +; Multiplies too.
    +%z = and i8 %a, 3
    --- a/b.ll
    +++ b/b.ll
    -%y = sub i8 poison, 2
    +%y = sub i8 undef, 2
    ");

    sandbox.git("checkout -q HEAD^");
    sandbox.write(".git/rule.toml", rule);
    sandbox.run("apply --rule .git/rule.toml", 0);
    sandbox.git_with_input("apply", &residue);
    assert_eq!(sandbox.files(), after);
}

#[test]
fn without_an_edit_that_repeats_there_is_no_rule() {
    let sandbox = edited(&[("a.ll", "%a = «add|sub» i8 1, 2"), ("b.ll", "ret i8 «1|7»")]);
    let output = sandbox.run("learn", 1);
    assert_eq!(text(&output.stdout), "");
    assert_snapshot!(text(&output.stderr), @r"
    No edit repeats in the 2 changed lines, so there is no rule.
    hint: a rule needs the same edit in at least two lines
    ");
}

#[test]
fn a_rule_that_must_not_run_twice_says_so() {
    let sandbox = committed(&[
        ("a.s", "copy «r1, r2|r2, r1»\nnop"),
        ("b.s", "copy «r3, r4|r4, r3»\ncopy «r5, r9|r9, r5»"),
    ]);
    let learned = Learned::by(&sandbox, "--from HEAD", 0);
    assert!(learned.messages.contains("run it only once"), "{}", learned.messages);
}

#[test]
fn line_ends_and_threads_do_not_change_the_rule() {
    let files = [("a.ll", FIRST), ("b.ll", SECOND), ("c.ll", KEPT), ("d.ll", KEPT)];
    let rule = Learned::from(&files).rule;
    assert_eq!(text(&committed(&files).run("learn --from HEAD --jobs 7", 0).stdout), rule);

    let sandbox = Sandbox::new(&[]);
    let save = |sandbox: &Sandbox, side: usize| {
        for (name, marked) in files {
            sandbox.write(
                name,
                format!("\u{feff}{}", sides(marked)[side].trim_end().replace('\n', "\r\n")),
            );
        }
    };
    save(&sandbox, 0);
    let sandbox = sandbox.committed();
    save(&sandbox, 1);
    sandbox.git("commit -qam after");
    assert_eq!(text(&sandbox.run("learn --from HEAD", 0).stdout), rule);
}

#[test]
fn a_large_commit_is_learned_from_a_sample_and_checked_whole() {
    let rare = "%r = «zext|sext» i8 %a to i16\n%s = «zext|sext» i8 %b to i32\n".repeat(20);
    let files: Vec<_> = (0..600)
        .map(|at| (format!("t{at}.ll"), if at % 200 == 0 { &rare } else { FIRST }))
        .collect();
    let files: Vec<_> = files.iter().map(|(name, marked)| (name.as_str(), *marked)).collect();
    assert_snapshot!(Learned::from(&files).messages, @r"
    The rule explains all 1,314 changed lines in 600 files, with 2 rewrites.
    It changes no other line.
    ");
}

#[test]
fn a_line_that_is_added_by_hand_does_not_shift_a_long_run_of_changed_lines() {
    let line =
        |at: usize| format!("%v{at} = «urem|srem» i{} %a{}, {}\n", at % 7 + 1, at * 3, at * 5);
    let test = (0..300).map(line).collect::<String>().replacen("\n", "\n«|; Why.\n»", 1);
    let learned = Learned::by(&committed(&[("a.ll", &test)]), "--from HEAD", 1);
    assert!(learned.messages.contains("explains 300 of 301 changed lines"), "{}", learned.messages);
}

#[test]
fn added_lines_count_even_in_a_test_that_keeps_no_old_line() {
    let sandbox = edited(&[("a.ll", FIRST), ("empty.ll", "")]);
    sandbox.write("empty.ll", "ret void\n");
    let messages = Learned::by(&sandbox, "", 1).messages;
    assert!(messages.contains("empty.ll: 1 line not explained"), "{messages}");
}

#[test]
fn a_line_added_below_a_row_does_not_explain_one_added_above_it() {
    let test = "«|%first = alloca i64\n»store i8 1, ptr %p\n«|fence acquire\n»ret void";
    let other = "store i8 2, ptr %q\n«|fence acquire\n»unreachable";
    let files = [("a.ll", test), ("b.ll", other), ("c.ll", &other.replace("unreachable", "}"))];
    let messages = Learned::by(&edited(&files), "", 1).messages;
    assert!(messages.contains("explains 3 of 4 changed lines"), "{messages}");
}

#[test]
fn a_quoted_name_may_change_its_blanks_too() {
    let test = "call void @\"«old  a    b|new a b»\"()\ncall void @\"«é    b old|é b x»\"()\n";
    Learned::from(&[("a.ll", test), ("b.ll", test)]).makes("c.ll", test);
}

#[test]
fn a_report_counts_the_lines_that_it_shares_with_a_rewrite() {
    let test =
        "«ldw|load» r2, «old|near»\n«ldw|load» r2, «old|far»\n«ldw|load» r2, old\n".repeat(3);
    let learned = Learned::by(&committed(&[("a.s", &test), ("b.s", &test)]), "--from HEAD", 1);
    assert!(
        learned.rule.contains("# Seen in 6 lines of 2 files with the first"),
        "{}",
        learned.rule
    );
}

#[test]
fn a_rule_without_an_example_says_so() {
    // A swap undoes itself, so `llfix test` would refuse it, and no line here stays as it is.
    let test =
        "call void @f(«i8 %a, i32 %b|i32 %b, i8 %a»)\ncall void @f(«i8 1, i32 2|i32 2, i8 1»)";
    let test = format!("{test}\ncall void @f(«i32 %c, ptr %d|ptr %d, i32 %c»)");
    let output = edited(&[("a.ll", &test), ("b.ll", &test)]).run("learn", 0);
    assert!(!text(&output.stdout).contains("[[example]]"), "{}", text(&output.stdout));
    assert!(text(&output.stderr).contains("can serve as an example"), "{}", text(&output.stderr));
}

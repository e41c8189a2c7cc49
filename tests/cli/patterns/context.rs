//! Conditions that share holes with the match, and questions about the module.

use crate::case::with_rule;
use crate::sandbox::Sandbox;

#[test]
fn what_nothing_in_its_own_module_uses_can_go() {
    let rule = r"
        in = ['code']
        [[rewrite]]
        match = 'attributes ${group} ='
        delete_line = true
        when = [{ hole = 'group', used = false }]";
    with_rule(rule).gives(
        r"
         ; RUN: split-file %s %t
         ;--- a.ll
         declare void @f() #0
         attributes #0 = { cold }
         ;--- b.ll
         declare void @f() #1 ; not #0
        -attributes #0 = { cold }
         attributes #1 = { cold }
        ",
    );
}

#[test]
fn a_condition_binds_holes_in_a_definition() {
    let rule = r"
        [[rewrite]]
        match = ', !range ${node}'
        with = ', range(${low}, ${high})'
        when = [{ hole = 'node', defined_by = '!{${_:type} ${low:int}, ${_:type} ${high:int}}' }]";
    with_rule(rule).gives(
        r"
        -%a = load i8, ptr %p, !range !0
        +%a = load i8, ptr %p, range(1, 5)
         %b = load i8, ptr %p, !range !1
         ; !1 = !{i8 0, i8 1}
         !0 = !{i8 1, i8 5}
         !1 = !{i8 1, i8 2, i8 4, i8 5}
        ",
    );
}

#[test]
fn a_condition_asks_for_the_text_of_a_hole() {
    let rule = r"
        [[rewrite]]
        match = 'load ${t:type}, ptr ${g:global}'
        with = 'freeze ${t} ${v}'
        when = [{ file_has = '${=g} = constant ${=t} ${v:value}' }]";
    with_rule(rule).gives(
        r"
         @a = constant <1 x i8> <i8 1>
         @b = constant i8 2
        -%a = load <1 x  i8>, ptr @a
        +%a = freeze <1 x  i8> <i8 1>
        -%b = load i8, ptr @b
        +%b = freeze i8 2
         %c = load i16, ptr @b
        ",
    );
}

#[test]
fn sites_that_set_one_place_must_agree() {
    let rule = r"
        [[rewrite]]
        match = 'landingpad ${t:type} personality ptr ${routine:value}'
        with = 'landingpad ${t}'
        when = [{ signature_has = ') ${attributes:attribute*} {' }]
        set.attributes = '${attributes} personality ptr ${routine}'";
    with_rule(rule).reports(
        "t.ll:4:8: left: an earlier site wants another text",
        r"
        -define void @f() uwtable {
        -  %a = landingpad i8 personality ptr @p cleanup
        -  %b = landingpad i8 personality ptr @p cleanup
        +define void @f() uwtable personality ptr @p {
        +  %a = landingpad i8 cleanup
        +  %b = landingpad i8 cleanup
           %c = landingpad i8 personality ptr @q cleanup
         }
        -define void @g() {
        -  %a = landingpad i8 personality ptr @q cleanup
        +define void @g() personality ptr @q {
        +  %a = landingpad i8 cleanup
         }
        ",
    );
}

/// Each site reading on to the statement's end would take billions of steps.
#[test]
fn the_sites_of_a_long_statement_read_it_once_between_them() {
    let rule = "summary = 's'\n[[rewrite]]\nmatch = 'null'\nwith = 'poison'\n\
                when = [{ followed_by = '${rest:any} true' }]";
    let list = |item: &str| format!("{item}, ").repeat(30_000);
    let node = |first| format!("!0 = !{{{}true, {}false}}\n", list(first), list("null"));
    let sandbox = Sandbox::new(&[("r.toml", rule), ("t.ll", &node("null"))]);
    sandbox.run("apply -r r.toml", 0);
    assert!(sandbox.read("t.ll") == node("poison"));
}

#[test]
fn each_site_of_a_long_statement_binds_what_follows_it() {
    let rule = "summary = 's'\n[[rewrite]]\nmatch = 'null'\nwith = '${next}'\n\
                when = [{ followed_by = '${_:any} ${next:global}' }]";
    let list = |item: &str| format!("{item}, ").repeat(30_000);
    let node = |a, b| format!("!0 = !{{{}@a, {}@b, null}}\n", list(a), list(b));
    let sandbox = Sandbox::new(&[("r.toml", rule), ("t.ll", &node("null", "null"))]);
    sandbox.run("apply -r r.toml", 0);
    assert!(sandbox.read("t.ll") == node("@a", "@b"));
}

#[test]
fn the_sites_of_a_long_statement_find_their_own_repeats() {
    let rule = "summary = 's'\n[[rewrite]]\nmatch = '${name:global}'\nwith = 'null'\n\
                when = [{ followed_by = '${_:any} true, ${=name}' }]";
    let distinct: String = (0..30_000).map(|number| format!("@g{number}, ")).collect();
    let node =
        |a: &str| format!("!0 = !{{{distinct}{}true, @a}}\n", format!("{a}, @b, ").repeat(15_000));
    let sandbox = Sandbox::new(&[("r.toml", rule), ("t.ll", &node("@a"))]);
    sandbox.run("apply -r r.toml", 0);
    assert!(sandbox.read("t.ll") == node("null"));
}

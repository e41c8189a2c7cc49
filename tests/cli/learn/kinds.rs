//! Each kind of change gives a plain rule, which also fits text that it has not seen.

use insta::assert_snapshot;

use super::Learned;

#[test]
fn a_type_is_copied_in_code_and_check_lines() {
    let learned = Learned::from(&[
        (
            "a.ll",
            "%a = load i8«|, i8»* %p\n%b = load volatile i16*«|, i16*»* %q\nstore i8 0, i8* %p",
        ),
        ("b.ll", "; CHECK: load <2 x i8>«|, <2 x i8>»* %v\n%c = load <2 x i8>«|, <2 x i8>»* %v"),
    ]);
    assert_snapshot!(learned.rule, @r#"
    summary = "Replace `load TYPE*` with `load TYPE, TYPE*`"
    language = "ir"

    # Seen in 4 lines of 2 files.
    [[rewrite]]
    match = "load ${extra:(volatile)?} ${type:type}*"
    with = "load ${extra} ${type}, ${type}*"
    unless = [{ followed_by = "," }]

    [[example]]
    before = """
    %a = load i8* %p
    """
    after = """
    %a = load i8, i8* %p
    """
    "#);
    learned.makes(
        "c.ll",
        "; CHECK: load volatile float«|, float»* @g\n%x = load { i8, i8 }*«|, { i8, i8 }*»* %s",
    );
}

#[test]
fn a_sigil_changes_for_registers_alone() {
    let learned = Learned::from(&[
        ("a.mir", "«%|$»acc = LOAD %stack.0, «%|$»sp\n%0 = COPY «%|$»acc"),
        ("b.mir", "«%|$»r1 = ADD «%|$»r2, %1\nJUMP %bb.1"),
    ]);
    assert_snapshot!(learned.rewrites(), @r#"
    summary = "Replace `%NAME` with `$NAME`"
    language = "mir"

    # Seen in 3 lines of 2 files.
    [[rewrite]]
    match = '%${name:/[a-z]\w*/}'
    with = "${$}${name}"
    "#);
    learned.makes("c.mir", "«%|$»r7_r8 = LOAD %stack.3, %12");
}

#[test]
fn names_lose_a_suffix_or_their_capitals() {
    Learned::from(&[
        ("a.ll", "call void @acme_open«_v1|»()"),
        ("b.ll", "declare i8 @acme_read«_v1|»(i8)\ncall void @put«_v1|»()"),
    ])
    .makes("c.ll", "call void @acme_close«_v1|»(i8 %file_v1)");
    Learned::from(&[
        ("a.s", "«MOV|mov» r1, r2\n«ADD_WIDE|add_wide» r1, 4"),
        ("b.s", "«JUMP|jump» Exit\n«RET|ret»"),
    ])
    .makes("c.s", "«SUB|sub» r3, Limit");
}

#[test]
fn unrelated_names_share_a_table() {
    let lines = "«ldw|load» r1, r2\n«stw|put» r1, r2\n«bra|goto» done\nnop";
    let learned = Learned::from(&[("a.s", lines), ("b.s", lines)]);
    assert_snapshot!(learned.rewrites(), @r#"
    summary = "Replace `NAME2` as the table says"
    language = "asm"

    # Seen in 6 lines of 2 files.
    [[rewrite]]
    match = "${name:names}"
    with = "${name|names}"

    [tables.names]
    bra = "goto"
    ldw = "load"
    stw = "put"
    "#);
}

#[test]
fn a_number_is_computed() {
    Learned::from(&[
        ("a.s", "«.bytes 8|.power 3»\n.long 8"),
        ("b.s", "«.bytes 16|.power 4»\n«.bytes 64|.power 6»"),
    ])
    .makes("c.s", "«.bytes 1024|.power 10»");
}

#[test]
fn flags_become_run_sections() {
    let learned = Learned::from(&[
        ("a.ll", "; RUN: llc «-keep-frame|-frames=all» %s\n; RUN: opt -S« -old-order|» %s"),
        (
            "b.ll",
            "; RUN: llc -O2 «--keep-frame|--frames=all» < %s\n; RUN: opt «-old-order |»-O1 %s",
        ),
    ]);
    assert_snapshot!(learned.rewrites(), @r#"
    summary = "Remove `-old-order` for opt, and make one more change"

    # Seen in 2 lines of 2 files.
    [[run]]
    tool = "opt"
    flag = "old-order"
    remove = true

    # Seen in 2 lines of 2 files.
    [[run]]
    tool = "llc"
    flag = "keep-frame"
    value = ""
    rename = "frames"
    set = "all"
    "#);
    learned.makes(
        "c.ll",
        "; RUN: llc %s \\\n; RUN: «-keep-frame|-frames=all»\n; RUN: grep -keep-frame %t",
    );
}

#[test]
fn the_value_of_another_flag_tells_commands_apart() {
    let run = |processor: &str, is_new: bool| {
        format!(
            "; RUN: llc -march={} -mcpu={processor} %s\n",
            if is_new { "«old|new»" } else { "old" }
        )
    };
    let old = ["one", "two", "three", "four"].map(|processor| run(processor, false)).concat();
    let (first, second) = (old.clone() + &run("big", true), run("big", true) + &old);
    Learned::from(&[("a.ll", &first), ("b.ll", &second), ("c.ll", &run("big", true))])
        .makes("d.ll", &(run("five", false) + &run("big", true)));
}

#[test]
fn an_operand_is_added_to_calls_and_declarations() {
    let learned = Learned::from(&[
        (
            "a.ll",
            "declare i8 @llvm.acme.sum.i8(i8«|, i1»)\n%a = call i8 @llvm.acme.sum.i8(i8 %x«|, i1 false»)",
        ),
        (
            "b.ll",
            "declare i16 @llvm.acme.sum.i16(i16«|, i1»)\n%b = call i16 @llvm.acme.sum.i16(i16 7«|, i1 false»)",
        ),
    ]);
    assert_snapshot!(learned.rewrites(), @r#"
    summary = "Give `@llvm.acme.sum.*` the operand `i1 false` at place 2"

    # Seen in 4 lines of 2 files.
    [[call]]
    function = "@llvm.acme.sum.${_}"
    operands = 1
    insert = { at = 2, operand = "i1 false" }
    "#);
    learned.makes(
        "c.ll",
        "; CHECK: call i64 @llvm.acme.sum.i64(i64 [[X]]«|, i1 false»)\ncall void @other(i8 0)",
    );
}

#[test]
fn lines_are_deleted_and_added() {
    Learned::from(&[
        ("a.mir", "name: f\n«isTidy: true\n|»body: x"),
        ("b.mir", "name: g\n«isTidy: false\n|»size: 2"),
    ])
    .makes("c.mir", "name: h\n«isTidy: true\n|»isOther: true");
    Learned::from(&[
        ("a.s", "lock r1\n«|fence r1\n»add r1, r2"),
        ("b.s", "nop\nlock r4\n«|fence r4\n»ret"),
    ])
    .makes("c.s", "lock r9\n«|fence r9\n»sub r9, 1");
}

#[test]
fn directives_change_their_kind_or_their_prefix() {
    let test = |name: &str| {
        format!(
            "; RUN: llc < %s\n; RUN: llc < %s -o %t\n; RUN: FileCheck --input-file %t %s\n; CHECK«|-LABEL»: {name}:\n; CHECK: ret\ndefine void @{name}() {{\nret void\n}}\n"
        )
    };
    Learned::from(&[("a.ll", &test("first")), ("b.ll", &test("second"))])
        .makes("c.ll", &(test("third") + "; CHECK: loop:"));

    let test = |line: &str| {
        format!(
            "; RUN: FileCheck --check-prefix=«OLD|NEW» %s\n; «OLD|NEW»: {line}\n; «OLD|NEW»-NEXT: ret"
        )
    };
    let learned = Learned::from(&[("a.ll", &test("add")), ("b.ll", &test("sub"))]);
    assert_snapshot!(learned.rewrites(), @r#"
    summary = "Rename the prefix OLD to NEW"

    # Seen in 6 lines of 2 files.
    [[prefix]]
    name = "OLD"
    rename = "NEW"
    "#);
}

#[test]
fn an_mlir_op_changes_its_syntax() {
    let learned = Learned::from(&[
        (
            "a.mlir",
            "%c = acme.join %a, %b : «(i1, i2) -> i3|i1, i2»\n%d = func.call @f(%c) : (i3) -> i3",
        ),
        (
            "b.mlir",
            "%e = acme.join %a, %b, %c : «(i4, i4, i8) -> i16|i4, i4, i8»\n%f = acme.join %e : «(i16) -> i16|i16»",
        ),
    ]);
    assert_snapshot!(learned.rewrites(), @r#"
    summary = "Replace `acme.join TEXT : (TEXT2) -> TYPE` with `acme.join TEXT : TEXT2`"
    language = "mlir"

    # Seen in 3 lines of 2 files.
    [[rewrite]]
    match = "acme.join ${text1:any} : (${text2:any}) -> ${_:type}"
    with = "acme.join ${text1} : ${text2}"
    "#);
    learned.makes("c.mlir", "%0 = acme.join %1, %1, %1, %1 : «(i2, i2, i2, i2) -> i8|i2, i2, i2, i2»\n%2 = acme.not %0 : (i8) -> i8");
}

#[test]
fn a_string_becomes_a_symbol() {
    Learned::from(&[
        ("a.mlir", "acme.if «\"FAST\"|@FAST» {\n}\nacme.say \"hello\""),
        ("b.mlir", "acme.if «\"SMALL\"|@SMALL» {\n}"),
    ])
    .makes("c.mlir", "acme.if «\"OTHER\"|@OTHER» {\n}\nacme.say \"bye\"");
}

#[test]
fn a_piece_of_a_string_changes() {
    Learned::from(&[
        ("a.ll", "attributes #0 = { \"features\"=\"+a,+«wide-mode|bits128»\" }"),
        ("b.ll", "attributes #1 = { \"features\"=\"+«wide-mode|bits128»,-b\" }"),
    ])
    .makes("c.ll", "attributes #2 = { \"features\"=\"-c,+«wide-mode|bits128»,+d\" }");
}

#[test]
fn operands_that_are_all_the_same_have_to_be_so() {
    Learned::from(&[
        ("a.ll", "%a = add <2 x i8> %x, «<i8 1, i8 1>|splat (i8 1)»"),
        ("b.ll", "%b = mul <2 x i16> %y, «<i16 7, i16 7>|splat (i16 7)»"),
    ])
    .makes("c.ll", "%c = or <2 x i32> «<i32 3, i32 3>|splat (i32 3)», <i32 3, i32 4>");
}

use crate::case::{with, with_rule};

const RENAME: &str = "-m old -w new";

#[test]
fn a_symbol_is_the_same_token_wherever_it_stands() {
    with(RENAME).in_file("t.s").gives(
        r#"
         # RUN: llvm-mc -triple=x86_64 %s | FileCheck %s
        -# CHECK: old:
        +# CHECK: new:
        -# CHECK: movl $old, %eax
        +# CHECK: movl $new, %eax
        -old: call old@PLT; movl $old, %eax # old
        +new: call new@PLT; movl $new, %eax # old
        -  .size old, .Lend-old
        +  .size new, .Lend-new
        -  leaq old+4(%rip), %old
        +  leaq new+4(%rip), %old
         .Lold: old.1: old$stub:
           .ascii "old \" # old" /* old
           old */
        -  .byte '"', '#', old
        +  .byte '"', '#', new
        "#,
    );
}

#[test]
fn each_target_has_its_own_comment_sign() {
    for (triple, sign, no_sign) in [
        ("x86_64", "#", ";"),
        ("thumbv7", "@", "#"),
        ("aarch64", "//", ";"),
        ("arm64-apple-ios", ";", "#"),
        ("amdgcn", ";", "!"),
        ("sparc", "!", ";"),
    ] {
        with(RENAME).in_file("t.s").gives(&format!(
            "
         // RUN: llvm-mc -triple {triple} %s
         # old
        -op 1 {no_sign} old {sign} old
        +op 1 {no_sign} new {sign} old
        "
        ));
    }
}

#[test]
fn without_a_triple_the_folder_or_a_blank_tells_a_comment() {
    with(RENAME)
        .in_file("ARM/t.s")
        .gives("\n        -mov r0, # old @old\n        +mov r0, # new @old");
    with(RENAME).in_file("t.s").gives(
        "
         ; old
        -mov r0, #old; b old @ old
        +mov r0, #new; b new @ old
        -call old # old
        +call new # old
        ",
    );
}

#[test]
fn a_macro_of_the_preprocessor_is_code() {
    with(RENAME)
        .in_file("t.S")
        .gives("\n        -#define F old\n        +#define F new\n         # old");
}

#[test]
fn a_part_of_a_split_file_is_assembly_by_its_name() {
    with("--lang asm -m old -w new").in_file("t.test").gives(
        "
         # RUN: split-file %s %t && llvm-mc -triple=armv7 %t/a.s
         #--- a.s
        -bl old @ old
        +bl new @ old
         #--- notes.txt
         old
        ",
    );
}

#[test]
fn a_value_is_a_whole_operand() {
    with("--lang asm -m 'op ${a:value}, ${b:value}' -w 'op ${b}, ${a}'").in_file("t.s").gives(
        "
         // RUN: llvm-mc -triple=aarch64 -show-encoding %s | FileCheck %s
        -op -8(%rsp,%rax,4), $end - start; op v[0:1], -|v2| clamp
        +op $end - start, -8(%rsp,%rax,4); op -|v2|, v[0:1] clamp
        -op dword ptr [rax + 4], #:lower16:f
        +op #:lower16:f, dword ptr [rax + 4]
        -// CHECK: op {r0, r1}, #[[N]] // encoding: [0x01,0x02]
        +// CHECK: op #[[N]], {r0, r1} // encoding: [0x01,0x02]
        ",
    );
}

#[test]
fn a_hole_for_one_token_takes_its_sigil_along() {
    with(r"--lang asm -m '${r:/\$t\d/}, ${n}' -w '${n}, ${r}'").in_file("Mips/t.s").gives(
        "
        -move $t0, $sp
        +move $sp, $t0
         move $a0, $sp
        ",
    );
}

#[test]
fn any_ends_with_the_statement_and_before_a_printed_comment() {
    with("-m 'vadd ${rest:any}' -w 'vadd ${rest}, 0'").in_file("t.s").gives(
        "
         # RUN: llvm-mc -triple=x86_64 -show-encoding %s | FileCheck %s
        -vadd %xmm0, %xmm1; nop # both
        +vadd %xmm0, %xmm1, 0; nop # both
         ret
        -# CHECK: vadd %xmm0, %xmm1 # encoding: [0x90]
        +# CHECK: vadd %xmm0, %xmm1, 0 # encoding: [0x90]
        ",
    );
}

#[test]
fn a_match_crosses_a_line_end_only_where_its_pattern_has_one() {
    let rule =
        |pattern| format!("language = 'asm'\n[[rewrite]]\nmatch = \"{pattern}\"\nwith = 'leave'");
    with_rule(&rule("pop ret")).in_file("t.s").gives("\n         pop\n         ret");
    with_rule(&rule("pop\\nret"))
        .in_file("t.s")
        .gives("\n        -pop\n        -ret\n        +leave");
}

#[test]
fn strings_and_comments_are_read_on_request() {
    with("--in string,comment -m old -w new").in_file("ARM/t.s").gives(
        r#"
        -old: .asciz "old" @old
        +old: .asciz "new" @new
        "#,
    );
}

#[test]
fn a_line_that_several_languages_share_is_changed_once() {
    with("--in check,run -m old -w old.1").gives(
        "
        -; RUN: llc < %s 2>&1 | FileCheck %s -DX=old
        +; RUN: llc < %s 2>&1 | FileCheck %s -DX=old.1
        -; CHECK: call old
        +; CHECK: call old.1
        ",
    );
}

#[test]
fn a_rule_for_ir_and_an_upgrade_leave_assembly_alone() {
    let test = "
         # RUN: llvm-mc -triple=riscv64 %s | FileCheck %s
         # CHECK: ret
         andi a0, a0, 255
         call undef@plt
         ret
        ";
    with("--to 22").in_file("t.s").gives(test);
    with("--lang ir -m undef -w poison").in_file("t.s").gives(test);
}

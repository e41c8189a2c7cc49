//! Edits of RUN lines and of FileCheck prefixes.

use crate::case::{with, with_rule};

#[test]
fn dashes_are_set_and_a_value_is_dropped() {
    let rule = r"
        [[run]]
        flag = 'color'
        value = 'true|1'
        drop_value = true
        [[run]]
        tool = 'llvm-readobj'
        flag = '..+'
        dashes = 2";
    with_rule(rule).gives(
        r"
        -; RUN: llvm-readobj -r -notes '-style=A B' --wide '-color=1' -color true | grep -notes
        +; RUN: llvm-readobj -r --notes '--style=A B' --wide '-color' -color | grep -notes
        ",
    );
}

#[test]
fn a_repeated_flag_becomes_one_list_and_a_single_one_stays() {
    with_rule("[[run]]\nflag = 'check-prefix'\nmerge = true\nrename = 'check-prefixes'").gives(
        r"
         ; RUN: opt -S %s | FileCheck %s --check-prefix=A
        -; RUN: opt -S %s | FileCheck --check-prefix A %s -check-prefix=B \
        -; RUN:   --check-prefix C
        +; RUN: opt -S %s | FileCheck --check-prefixes A,B,C %s
         ; A: ret
        ",
    );
}

#[test]
fn a_pass_joins_a_pipeline_at_its_own_level() {
    with_rule("[[run]]\nflag = 'passes'\nadd_pass = 'globaldce'").gives(
        r"
        -; RUN: opt -passes=dce,gvn %s
        +; RUN: opt -passes='function(dce,gvn),globaldce' %s
        -; RUN: opt -passes globalopt %s
        +; RUN: opt -passes globalopt,globaldce %s
         ; RUN: opt -passes='globaldce,ipsccp' %s
        ",
    );
    with_rule("[[run]]\nflag = 'passes'\nadd_pass = 'require<globals-aa>'").gives(
        r"
        -; RUN: opt -passes='dce,require<domtree>' %s
        +; RUN: opt -passes='function(dce,require<domtree>),require<globals-aa>' %s
         ; RUN: opt -passes='require<globals-aa>,ipsccp' %s
        ",
    );
    with_rule("[[run]]\nflag = 'passes'\nadd_pass = 'dce'\nbefore_pass = 'gvn|globalopt'").reports(
        "runs on another unit of IR",
        r"
        -; RUN: opt -passes='function(sroa,gvn<pre>)' %s
        +; RUN: opt -passes='function(sroa,dce,gvn<pre>)' %s
         ; RUN: opt -passes=globalopt %s
         ; RUN: opt -passes=sroa %s
        ",
    );
}

#[test]
fn in_a_run_line_a_tool_is_that_of_the_command() {
    with_rule("in = ['run']\n[[rewrite]]\nregex = 'old'\nwith = 'new'\nwhen = [{ tool = 'opt' }]")
        .gives(
            r"
        -; RUN: %opt old %s | grep old
        +; RUN: %opt new %s | grep old
        ",
        );
}

#[test]
fn a_prefix_is_renamed_in_run_lines_and_directives() {
    with_rule("[[prefix]]\nname = 'SI(?<rest>.*)|CHECK'\nrename = 'GFX6${rest}'\nunless = [{ hole = 'rest', matches = 'M' }]").gives(
        r"
        -; RUN: opt -S %s | FileCheck %s --check-prefixes=ALL,SI-X,SIM
        +; RUN: opt -S %s | FileCheck %s --check-prefixes=ALL,GFX6-X,SIM
        -; RUN: opt -S %s | FileCheck %s
        +; RUN: opt -S %s | FileCheck --check-prefix=GFX6 %s
        -; SI-X-LABEL: SI-X
        +; GFX6-X-LABEL: SI-X
        -; CHECK-COUNT-2{LITERAL}: ret
        +; GFX6-COUNT-2{LITERAL}: ret
         ; SIM: ret
        ",
    );
}

#[test]
fn a_prefix_never_takes_a_name_that_is_in_use() {
    with_rule("[[prefix]]\nname = 'A'\nrename = 'B'").reports(
        "has a prefix `B` already",
        r"
         ; RUN: opt -S %s | FileCheck %s --check-prefix=A
         ; A: ret
         ; B: call
        ",
    );
}

#[test]
fn directives_follow_a_prefix_that_any_rewrite_renames() {
    with("--in run -m SI -w GFX6").gives(
        r"
        -; RUN: opt -S %s | FileCheck %s --check-prefixes=ALL,SI
        +; RUN: opt -S %s | FileCheck %s --check-prefixes=ALL,GFX6
        -; SI-LABEL: @f(
        +; GFX6-LABEL: @f(
         ; ALL: ret
        ",
    );
}

#[test]
fn a_condition_tells_a_repeated_flag() {
    with_rule("[[run]]\nflag = 'check-prefix'\nvalue = 'CHECK'\nremove = true\nwhen = [{ repeated = false }]").gives(
        r"
        -; RUN: opt -S %s | FileCheck %s --check-prefix=CHECK
        +; RUN: opt -S %s | FileCheck %s
         ; RUN: llc < %s | FileCheck %s --check-prefix=CHECK -check-prefix A
        ",
    );
}

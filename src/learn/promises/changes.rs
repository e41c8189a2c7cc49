//! Makes up changes: a few tests, edits that repeat in them, and edits by hand.

use std::fmt::{self, Debug};

use bstr::ByteSlice;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};

#[rustfmt::skip]
const LINES: &[&str] = &[
    "; RUN: llc -march=x86 -O2 < %s | FileCheck %s --check-prefix=CHECK", "; RUN: opt -S %s \\",
    "; RUN: -passes='a,b' 2>&1 | FileCheck %s", "; CHECK: call i32 @llvm.acme.i32(i32 [[X:%.*]], {{.*}})",
    "; RUN: not llc -mtriple=arm-none-eabi -mattr=+a -mattr=-b -o - %s", "# RUN: llvm-mc -triple riscv32 %s | FileCheck %s",
    "; RUN: opt -S %s \\\n; RUN:   -wide-sums=4 | FileCheck %s -check-prefixes=A,B --implicit-check-not=load",
    "; CHECK-NEXT: movl $4, 8(%rax) # note", "; CHECK-NOT: load", "; CHECK: f:", "// CHECK-SAME: i32",
    "; A-DAG: V_ADD_F32 v{{[0-9]+}}, [[#N+1]]", "# CHECK-COUNT-2: addi a0, a0, 16", "; CHECK-EMPTY:",
    "define void @f(i32* %p) #0 {", "%v = load volatile <2 x i32>, i32 addrspace(1)* %p, align 4", "}", "",
    "%r = call i32 @llvm.acme.i32(i32 %v, i1 false) ; why", "attributes #0 = { \"a\"=\"+b,-c\" }",
    "declare i8 @llvm.acme.i8(i8, i1)", "  call void @\"a  long name\"(i8 undef,\n    i8 64)", "\tstore i8 0, ptr %é",
    "target triple = \"mips-unknown-linux\"", "@s = constant [2 x i8] c\"\\00;\"", "; Loads a word, or two.",
    "!0 = !DIFile(name: \"é\", line: 16)", "$eax = MOV32rm killed %stack.0, 1", ".align 16",
    "--- |", "...", "name: f\nbody: |\n  bb.0:", "    %1:gpr = COPY %xmm0", ";--- part.ll", "f: ldw r1, [r2, #8]",
    "%0 = acme.op \"x\" {a = 1 : i32} : (!t<i32>) -> i32", "int f() { return g<int>(1); }",
    "def Add : Inst<\"add $a\", [(set i32:$a)]>;", "/* load */ #define N 9223372036854775807",
];

#[rustfmt::skip]
const PIECES: &[&[u8]] = &[
    b"", b" ", b"  ", b"\t", b"\n", b"\r\n", b"\r", b"i32", b"load", b"LOAD", b"acme", b"long", b"nsw ", b"%", b"$", b"${x}",
    b"@llvm.", b".", b"_", b"4", b"16", b"-1", b",", b", i1 true", b"(", b")", b"{{", b"}}", b"[[", b"<", b"*", b"/",
    b"\"", b"'", b"\"\"\"", b"'''", b"\\", b"|", b";", b"#", b"-", b"--", b"=", b"-O2", b"CHECK", b"-LABEL", b":", b"RUN:",
    "é".as_bytes(), "İ".as_bytes(), "\u{a0}".as_bytes(), "\u{feff}".as_bytes(), b"\0", b"\x1b", b"\xff", b"\xc3",
];

#[rustfmt::skip]
const PATHS: &[&str] =
    &["t.ll", "t.ll", "t.ll", "ARM/t.ll", "t.mir", "t.s", "t.mlir", "t.cpp", "t.td", "t.test"];

/// Edits that LLVM has seen in kind, and that chance would hardly ever make.
#[rustfmt::skip]
const USUAL_EDITS: &[(&str, &str)] = &[
    ("CHECK:", "CHECK-LABEL:"), ("-NEXT", "-DAG"), ("CHECK", "WIDE"), ("%", "$"), (" -", " --"), ("i32*", "ptr"),
    (", i1 false)", ")"), ("(i", "(i1 true, i"), (" -mattr=-b", ",-b"), ("+b", "+b,+c"), (" %s", " -verify %s"),
];

/// One test before and after a change.
#[derive(Clone)]
pub struct Pair {
    pub path: String,
    pub old: Vec<u8>,
    pub new: Vec<u8>,
}

impl Debug for Pair {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        writeln!(out, "{}: {:?} -> {:?}", self.path, self.old.as_bstr(), self.new.as_bstr())
    }
}

/// What is done wherever a piece of text occurs.
#[derive(Clone, Debug)]
enum Edit {
    Replace(Vec<u8>),
    Append(Vec<u8>),
    ChangeCase,
    LowerLine,
    DoubleNumbers,
    SwapOperands,
    DeleteLine,
    AddLines([Option<&'static str>; 2]),
}

impl Edit {
    fn make(&self, target: &[u8], line: &[u8]) -> Vec<u8> {
        match self {
            _ if !line.contains_str(target) => line.to_vec(),
            Self::Replace(piece) => line.replace(target, piece),
            Self::Append(piece) => line.replace(target, [target, piece].concat()),
            Self::ChangeCase if target.iter().any(u8::is_ascii_uppercase) => {
                line.replace(target, target.to_ascii_lowercase())
            }
            Self::ChangeCase => line.replace(target, target.to_ascii_uppercase()),
            Self::LowerLine => line.to_ascii_lowercase().replace("check", "CHECK"),
            Self::DoubleNumbers => change_numbers(line, |number| number.wrapping_mul(2)),
            Self::SwapOperands => {
                let mut items: Vec<&[u8]> = runs(line, |byte| b"(,)\n".contains(byte)).collect();
                if let [_, _, first, _, second, ..] = &mut items[..] {
                    std::mem::swap(first, second);
                }
                items.concat()
            }
            Self::DeleteLine => Vec::new(),
            Self::AddLines(lines) => {
                let [above, below] = lines.map(|one| one.map(|one| format!("{one}\n")));
                [above.unwrap_or_default().as_bytes(), line, below.unwrap_or_default().as_bytes()]
                    .concat()
            }
        }
    }
}

/// Cuts `text` wherever the answer of `fits` changes.
fn runs(text: &[u8], fits: fn(&u8) -> bool) -> impl Iterator<Item = &[u8]> {
    text.chunk_by(move |one, next| fits(one) == fits(next))
}

fn change_numbers(line: &[u8], change: impl Fn(u64) -> u64) -> Vec<u8> {
    let changed = |run: &[u8]| match run.to_str_lossy().parse() {
        Ok(number) => change(number).to_string().into_bytes(),
        Err(_) => run.to_vec(),
    };
    runs(line, u8::is_ascii_digit).flat_map(changed).collect()
}

/// `line` with other numbers and names, so that a rule needs holes. Variant 0 is the line itself.
fn variant(line: &str, number: usize) -> Vec<u8> {
    let name = ["ADD", "SUB", "MUL", "XOR"][number];
    let line = line.replace("ADD", name).replace("f:", &format!("{}f:", "g".repeat(number)));
    change_numbers(format!("{line}\n").as_bytes(), |old| old << number)
}

fn piece() -> impl Strategy<Value = Vec<u8>> {
    prop_oneof![
        vec(select(PIECES), 1..3).prop_map(|pieces| pieces.concat()),
        "[a-z]{2,6}".prop_map(String::into_bytes),
    ]
}

fn edit() -> impl Strategy<Value = Edit> {
    let line = || proptest::option::of(select(LINES));
    prop_oneof![
        6 => piece().prop_map(Edit::Replace),
        3 => piece().prop_map(Edit::Append),
        1 => Just(Edit::ChangeCase),
        1 => Just(Edit::LowerLine),
        1 => Just(Edit::DoubleNumbers),
        1 => Just(Edit::SwapOperands),
        1 => Just(Edit::DeleteLine),
        2 => [line(), line()].prop_map(Edit::AddLines),
    ]
}

/// Whole lines of any language, or none.
pub fn text() -> impl Strategy<Value = String> {
    vec(select(LINES), 0..10).prop_map(|lines| lines.iter().map(|one| format!("{one}\n")).collect())
}

/// How one file of a change is made.
#[derive(Clone, Debug)]
struct Recipe {
    /// Indices into the few lines that the files share, so that edits repeat. Each has its variant.
    lines: Vec<(Index, usize)>,
    own_path: Option<&'static str>,
    has_crlf: bool,
    lacks_last_line_end: bool,
    /// For each edit, whether the change missed this file.
    misses: [bool; 3],
    /// Inserted before the change.
    noise: Option<(Index, Vec<u8>)>,
    /// Inserted after it.
    by_hand: Option<(Index, Vec<u8>)>,
}

fn recipe() -> impl Strategy<Value = Recipe> {
    let rarely = || proptest::bool::weighted(0.15);
    let insertion = || proptest::option::weighted(0.2, (any::<Index>(), piece()));
    let own_path = proptest::option::weighted(0.1, select(PATHS));
    let misses = [rarely(), rarely(), rarely()];
    let lines = vec((any::<Index>(), prop_oneof![Just(0), 0..4usize]), 0..10);
    (lines, own_path, rarely(), rarely(), misses, insertion(), insertion()).prop_map(
        |(lines, own_path, has_crlf, lacks_last_line_end, misses, noise, by_hand)| Recipe {
            lines,
            own_path,
            has_crlf,
            lacks_last_line_end,
            misses,
            noise,
            by_hand,
        },
    )
}

impl Recipe {
    /// The old text and the new one. Each of the `edits` comes with the text that it is made at.
    fn texts(&self, shared: &[&str], edits: &[(&[u8], Edit)]) -> [Vec<u8>; 2] {
        let insert = |mut text: Vec<u8>, insertion: &Option<(Index, Vec<u8>)>| {
            if let Some((place, piece)) = insertion {
                let at = place.index(text.len() + 1);
                text.splice(at..at, piece.iter().copied());
            }
            text
        };
        let lines =
            self.lines.iter().flat_map(|(line, number)| variant(line.get::<&str>(shared), *number));
        let old = insert(lines.collect(), &self.noise);
        let made = edits.iter().zip(self.misses).filter(|(_, is_missed)| !is_missed);
        let new = made.fold(old.clone(), |text, ((target, edit), _)| {
            text.lines_with_terminator().flat_map(|line| edit.make(target, line)).collect()
        });
        [old, insert(new, &self.by_hand)].map(|mut text| {
            text.pop_if(|last| self.lacks_last_line_end && *last == b'\n');
            if self.has_crlf { text.replace("\n", "\r\n") } else { text }
        })
    }
}

pub fn change() -> impl Strategy<Value = Vec<Pair>> {
    let edits = vec((any::<Index>(), edit(), proptest::bool::weighted(0.3)), 1..=3);
    let recipes = prop_oneof![4 => vec(recipe(), 1..5), 1 => vec(recipe(), 8..12)];
    (select(PATHS), vec(select(LINES), 1..10), edits, recipes).prop_map(
        |(path, shared, edits, recipes)| {
            // An edit is made at a word of the tests, or at the signs between two words.
            let words =
                shared.iter().flat_map(|line| runs(line.as_bytes(), u8::is_ascii_alphanumeric));
            let targets: Vec<&[u8]> = words.chain([&b" "[..]]).collect();
            let occurs = |(old, _): &&(&str, &str)| shared.iter().any(|line| line.contains(old));
            let usual: Vec<_> = USUAL_EDITS.iter().filter(occurs).collect();
            let placed = |(at, edit, is_usual): (Index, Edit, bool)| {
                if is_usual && !usual.is_empty() {
                    let (old, new) = at.get(&usual);
                    (old.as_bytes(), Edit::Replace(new.as_bytes().to_vec()))
                } else {
                    (*at.get(&targets), edit)
                }
            };
            let edits: Vec<_> = edits.into_iter().map(placed).collect();
            let pair = |(at, recipe): (usize, &Recipe)| {
                let [old, new] = recipe.texts(&shared, &edits);
                Pair { path: format!("{at}/{}", recipe.own_path.unwrap_or(path)), old, new }
            };
            recipes.iter().enumerate().map(pair).collect()
        },
    )
}

//! The back ends that a test is compiled for.

use itertools::Itertools;
use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize};

use crate::syntax::Test;
use crate::syntax::ir::Setting;
use crate::syntax::lit::{Command, Role};

/// Each back end's folder, with the prefixes of its architecture names. The first match wins.
const BACK_ENDS: [(&str, &[&str]); 25] = [
    ("AArch64", &["aarch64", "arm64"]),
    ("AMDGPU", &["amdgcn", "amdgpu", "r600"]),
    ("ARC", &["arc"]),
    ("ARM", &["arm", "thumb", "xscale"]),
    ("AVR", &["avr"]),
    ("BPF", &["bpf"]),
    ("CSKY", &["csky"]),
    ("DirectX", &["dxil"]),
    ("Hexagon", &["hexagon"]),
    ("Lanai", &["lanai"]),
    ("LoongArch", &["loongarch"]),
    ("M68k", &["m68k"]),
    ("Mips", &["mips"]),
    ("MSP430", &["msp430"]),
    ("NVPTX", &["nvptx"]),
    ("PowerPC", &["powerpc", "ppc"]),
    ("RISCV", &["riscv"]),
    ("SPARC", &["sparc"]),
    ("SPIRV", &["spir"]),
    ("SystemZ", &["s390", "systemz"]),
    ("VE", &["ve"]),
    ("WebAssembly", &["wasm"]),
    ("X86", &["x86", "i386", "i486", "i586", "i686", "amd64"]),
    ("XCore", &["xcore"]),
    ("Xtensa", &["xtensa"]),
];

/// A back end, or none for a triple that no known back end serves.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct Target(Option<&'static str>);

impl Target {
    pub fn of_triple(triple: &str) -> Self {
        let fits = |starts: &[&str]| starts.iter().any(|start| triple.starts_with(start));
        Self(BACK_ENDS.iter().find(|(_, starts)| fits(starts)).map(|(name, _)| *name))
    }

    /// The name of the back end's folder, such as `AArch64`.
    pub fn name(self) -> Option<&'static str> {
        self.0
    }
}

impl<'de> Deserialize<'de> for Target {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let name = String::deserialize(deserializer)?;
        let names = BACK_ENDS.map(|(name, _)| name);
        let known = names.into_iter().find(|known| known.eq_ignore_ascii_case(&name));
        known.map(|name| Self(Some(name))).ok_or_else(|| {
            D::Error::custom(format!(
                "unknown target `{name}`, expected one of {}",
                names.join(", ").to_lowercase()
            ))
        })
    }
}

/// RUN lines override the module's triple, as they do in the tools.
pub(in crate::syntax) fn triples<'t>(test: &'t Test<'t>) -> Vec<&'t str> {
    let given: Vec<&str> = test.script().commands().filter_map(triple_of).collect();
    if given.is_empty() { test.module_settings(Setting::Triple).collect() } else { given }
}

fn triple_of(command: &Command) -> Option<&str> {
    // For clang, `-march` names a processor.
    let architecture = match command.tool() {
        "llvm-mc" => command.flag("triple").or_else(|| command.flag("arch")),
        _ => command.flag("march").filter(|_| command.has_role(Role::TakesLlvmOptions)),
    };
    let by_triple =
        || ["mtriple", "triple", "target"].into_iter().find_map(|name| command.flag(name));
    architecture.or_else(by_triple)?.value().filter(|triple| !triple.starts_with('%'))
}

/// The nearest folder of the test that is named after a back end.
fn back_end_of_folder(test: &Test) -> Option<(&'static str, &'static [&'static str])> {
    let mut folders = test.path.parent().into_iter().flat_map(|folder| folder.iter().rev());
    folders.find_map(|folder| BACK_ENDS.into_iter().find(|(name, _)| folder == *name))
}

pub(in crate::syntax) fn of(test: &Test) -> Vec<Target> {
    let mut targets: Vec<Target> =
        triples(test).into_iter().map(Target::of_triple).sorted().dedup().collect();
    if targets.is_empty() {
        targets.extend(back_end_of_folder(test).map(|(name, _)| Target(Some(name))));
    }
    targets
}

/// The triples that the test's assembly is written for: from its RUN lines, or else from its
/// folder.
pub(super) fn of_assembler<'t>(test: &'t Test) -> Vec<&'t str> {
    // A disassembler's triple may leave out the OS, on which the comment sign can depend.
    let assembles = |command: &&Command| command.tool() != "llvm-objdump";
    let mut triples: Vec<&str> =
        test.script().commands().filter(assembles).filter_map(triple_of).collect();
    if triples.is_empty() {
        triples.extend(back_end_of_folder(test).map(|(_, architectures)| architectures[0]));
    }
    triples
}

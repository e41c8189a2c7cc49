//! The back ends that a test is compiled for.

use itertools::Itertools;
use serde::de::Error;
use serde::{Deserialize, Deserializer};

use crate::syntax::Test;
use crate::syntax::ir::Setting;
use crate::syntax::lit::Command;

/// Each back end's folder, with the starts of its architectures' names. The first that fits counts.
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
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Target(Option<&'static str>);

impl Target {
    pub fn of_triple(triple: &str) -> Self {
        let fits = |starts: &[&str]| starts.iter().any(|start| triple.starts_with(start));
        Self(BACK_ENDS.iter().find(|(_, starts)| fits(starts)).map(|(name, _)| *name))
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
    let of_command = |command: &'t Command| {
        // For clang, `-march` names a processor.
        let march =
            command.flag("march").filter(|_| matches!(command.tool(), "llc" | "opt" | "lli"));
        let by_triple =
            || ["mtriple", "triple", "target"].into_iter().find_map(|name| command.flag(name));
        march.or_else(by_triple)?.value().filter(|triple| !triple.starts_with('%'))
    };
    let given: Vec<&str> = test.script().commands().filter_map(of_command).collect();
    if given.is_empty() { test.module_settings(Setting::Triple).collect() } else { given }
}

pub(in crate::syntax) fn of(test: &Test) -> Vec<Target> {
    let mut targets: Vec<Target> =
        triples(test).into_iter().map(Target::of_triple).sorted().dedup().collect();
    if targets.is_empty() {
        let mut folders = test.path.parent().into_iter().flat_map(|folder| folder.iter().rev());
        let named = folders.find_map(|folder| BACK_ENDS.iter().find(|(name, _)| folder == *name));
        targets.extend(named.map(|(name, _)| Target(Some(name))));
    }
    targets
}

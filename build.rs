//! Lists the files in `rules/`, so that a new built-in rule is one new file.

use std::path::Path;
use std::{env, fs, io};

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=rules");
    let mut entries = Vec::new();
    for entry in fs::read_dir("rules")? {
        if let Some(id) = entry?.file_name().to_string_lossy().strip_suffix(".toml") {
            let path = format!("concat!(env!(\"CARGO_MANIFEST_DIR\"), \"/rules/{id}.toml\")");
            entries.push(format!("({id:?}, include_str!({path}))"));
        }
    }
    entries.sort();
    let folder = env::var_os("OUT_DIR").expect("cargo sets it");
    fs::write(Path::new(&folder).join("rules.rs"), format!("&[{}]", entries.join(",")))
}

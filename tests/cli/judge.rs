//! LLVM itself judges the examples of the upgrade rules.

use std::process::Command;

use llfix::builtin::Catalogue;

use crate::sandbox::{Sandbox, holding, text};

const RELEASES: [u32; 4] = [15, 16, 19, 22];

/// The examples that show a whole change, each with its rule's release and a path of its own.
fn examples() -> Vec<(u32, String, String)> {
    let rules = Catalogue::built_in().select(|rule| rule.is_upgrade()).unwrap();
    let of_rule = |rule: llfix::rule::Rule| {
        let changing = rule
            .examples
            .into_iter()
            .enumerate()
            .filter(|(_, one)| one.after.is_some() && !one.reported);
        changing.map(move |(index, one)| {
            (rule.since.unwrap(), format!("{}/{index}/{}", rule.id, one.path), one.before)
        })
    };
    rules.into_iter().flat_map(of_rule).collect()
}

/// The examples up to `release`, upgraded to it.
fn upgraded(release: u32) -> Sandbox {
    let config = format!(
        "import lit.formats\n\
         config.name = 'examples'\n\
         config.test_format = lit.formats.ShTest(execute_external=False)\n\
         config.suffixes = ['.ll', '.mir', '.s', '.test']\n\
         config.environment['PATH'] = '/usr/lib/llvm-{release}/bin:/usr/bin:/bin'\n"
    );
    let sandbox = Sandbox::new(&[("lit.cfg.py", &config)]);
    for (_, path, before) in examples().into_iter().filter(|(since, ..)| *since <= release) {
        sandbox.write(path, before);
    }
    let status = sandbox.llfix(&format!("apply --quiet --to {release}")).status().unwrap();
    assert_ne!(status.code(), Some(2));
    sandbox
}

#[test]
#[ignore = "needs LLVM 22"]
fn upgraded_examples_pass_under_lit() {
    let output = upgraded(22).command("/usr/lib/llvm-22/bin/lit", "--verbose .").output().unwrap();
    assert!(output.status.success(), "{}{}", text(&output.stdout), text(&output.stderr));
}

/// The module as that release prints it, without what its own upgrader leaves behind.
fn printed(release: u32, source: &str) -> Option<Vec<String>> {
    let mut opt = Command::new(format!("/usr/lib/llvm-{release}/bin/opt"));
    // The upgrader drops the names of some calls, so all names go.
    opt.args(["-S", "-passes=strip-nondebug"]).args((release == 15).then_some("-opaque-pointers"));
    let output = opt.stdin(holding(source.as_bytes())).output().unwrap();
    let is_leftover = |line: &&str| {
        line.is_empty()
            || ["declare", "attributes", "; Function Attrs", "!nvvm.annotations"]
                .iter()
                .any(|start| line.starts_with(start))
    };
    let module = text(&output.stdout);
    output
        .status
        .success()
        .then(|| module.lines().filter(|line| !is_leftover(line)).map(String::from).collect())
}

#[test]
#[ignore = "needs LLVM 15, 16, 19 and 22"]
fn each_release_reads_the_same_program_before_and_after() {
    for release in RELEASES {
        let (sandbox, mut judged) = (upgraded(release), 0);
        for (_, path, before) in examples()
            .into_iter()
            .filter(|(since, path, _)| *since <= release && path.ends_with(".ll"))
        {
            if let Some(module) = printed(release, &before) {
                assert_eq!(
                    printed(release, &sandbox.read(&path)),
                    Some(module),
                    "{path} under LLVM {release}"
                );
                judged += 1;
            }
        }
        assert!(judged > 0, "LLVM {release} reads no example");
    }
}

# llfix itself knows which files are tests, by their extension and by llfix.toml.
- id: llfix-check
  name: llfix check
  description: Runs the lints, and the rules that llfix.toml selects, on LLVM tests.
  entry: llfix check --quiet
  language: rust
  require_serial: true

- id: llfix-apply
  name: llfix apply
  description: Rewrites LLVM tests by the rules that llfix.toml or `args` selects.
  entry: llfix apply --stat
  language: rust
  require_serial: true

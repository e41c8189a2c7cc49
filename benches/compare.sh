#!/bin/sh
# Times llfix beside what one would run instead, on a copy of your own tests.
# Usage: benches/compare.sh path/to/llvm/test
# Needs git, perl, hyperfine, ripgrep and fastmod. LLFIX names another binary than the release build.
set -eu

tests=${1:?usage: benches/compare.sh path/to/llvm/test}
here=$(cd "$(dirname "$0")" && pwd)
llfix=${LLFIX:-$here/../target/release/llfix}
export llfix

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cp -R "$tests" "$work/tests"
cd "$work/tests"
rm -rf .git
git init -q
git add -A
git -c user.name=llfix -c user.email=llfix@example.invalid -c gc.auto=0 commit -qm tests

# llfix and ripgrep exit 1 for "changes pending" and "no match".
compare() {
  printf '\n== %s ==\n' "$1"
  shift
  hyperfine --ignore-failure --warmup 1 --runs "${RUNS:-5}" --output=pipe \
    --prepare 'git reset -q --hard; sync; git status -s >/dev/null' "$@" 2>/dev/null
}

rename='--match undef --with poison'
fastmod="fastmod --accept-all '\\bundef\\b' poison ."

compare scan "\"\$llfix\" diff --match no_such_name --with x ." 'rg -l no_such_name .'
compare preview "\"\$llfix\" diff $rename ." "$fastmod && git diff --stat -p"
compare apply "\"\$llfix\" apply --quiet $rename ." "$fastmod"

# A few substitutions for the commonest changes: far less than llfix does, and about what a script costs.
cat >"$work/upgrade.pl" <<'PERL'
if (/RUN:/) { s/\bopt\b(.*?) -(instcombine|sroa|gvn|licm)\b/opt$1 -passes=$2/; next }
1 while s/(?:\b(?:i\d+|half|float|double|ptr)|%[\w.]+|\[\d+ x [^][]*\]|<\d+ x [^<>]*>)( addrspace\(\d+\))?\*/ptr$1/;
s/(?<=\.p)(\d+)[if]\d+/$1/g if /\@llvm\./;
s/\bnocapture\b/captures(none)/g;
PERL
compare upgrade "\"\$llfix\" diff --to 22 ." \
  "find . -name '*.ll' -print0 | xargs -0 -P$(getconf _NPROCESSORS_ONLN) -n1000 perl -pi ../upgrade.pl && git diff --stat -p"

//! Takes short examples from the change: a row for each rewrite, and only those other rows that the
//! rewrite needs in order to match, such as a RUN line.

use std::path::{Path, PathBuf};

use bstr::ByteSlice;
use itertools::Itertools;

use crate::engine::{Engine, run_example};
use crate::learn::evidence::{Case, RowEdits};
use crate::learn::guess::Guess;
use crate::learn::search::Trial;
use crate::rule::RuleSource;
use crate::rule::model::{Example, RuleFile};
use crate::syntax::Language;

const MAX_EXAMPLES: usize = 8;
/// How many rows are tried for one example.
const MAX_TRIES: usize = 6;
const MAX_ROWS: usize = 8;

struct Maker<'m> {
    trial: &'m Trial<'m>,
    /// Without the project's `llfix.toml`, as `llfix test` runs examples.
    engine: Engine,
    source: RuleSource,
    /// The path of an example that names none.
    usual_path: String,
}

/// Examples that pass `llfix test`. `file` is the rule of `trial`.
pub fn examples(trial: &Trial, file: &RuleFile) -> Vec<Example> {
    let Ok(rule) = file.compile("learned") else { return Vec::new() };
    let maker = Maker {
        trial,
        engine: Engine::new(vec![rule]),
        source: RuleSource::new("learned", "learned", file.to_toml()),
        usual_path: format!(
            "example.{}",
            file.languages.first().unwrap_or(&Language::Ir).extension()
        ),
    };
    let changing = trial.guesses.iter().filter_map(|guess| {
        let (decided, is_reported) = guess.decided();
        let shows = |case: usize, row: usize, alone: &RowEdits| match is_reported {
            true => alone.worth(row) > 0.0 && trial.outcomes[case].sites(row).is_empty(),
            false => {
                alone.worth(row) > 0.0
                    && trial.outcomes[case].made(alone, row)
                    && trial.outcomes[case].worth(row) > 0.0
            }
        };
        maker.among(&decided, shows, |case, row| !is_reported || reports(&maker.engine, case, row))
    });
    let mut examples = Vec::new();
    for example in changing.take(MAX_EXAMPLES) {
        examples.extend((!examples.contains(&example)).then_some(example));
    }
    // A row that matches, and that only a condition keeps unchanged, shows what the condition is
    // for.
    let staying = trial
        .guesses
        .iter()
        .take(MAX_EXAMPLES)
        .filter(|guess| !guess.conditions.is_empty())
        .find_map(|guess| {
            let bare = Guess { conditions: Vec::new(), ..guess.decided().0 };
            let stays = |case: usize, row: usize, _: &RowEdits| {
                !trial.bench.cases[case].goals.contains_key(&row)
                    && trial.outcomes[case].sites(row).is_empty()
            };
            let engine = trial.bench.engine(std::slice::from_ref(&bare))?;
            maker
                .among(&bare, stays, |case, row| !RowEdits::of(&engine, case).sites(row).is_empty())
        });
    examples.extend(staying);
    if examples.is_empty() {
        examples.extend(maker.of_unchanged_row());
    }
    examples
}

/// The length of a row, without blanks, line ends and a byte-order mark.
fn length(case: &Case, row: usize) -> usize {
    case.old[case.rows[row]].iter().filter(|byte| byte.is_ascii_graphic()).count()
}

fn reports(engine: &Engine, case: &Case, row: usize) -> bool {
    let findings = engine.rewrite(case.source(&case.old)).map(|found| found.findings);
    findings.iter().flatten().any(|finding| case.rows[row].contains(finding.span.start))
}

impl Maker<'_> {
    /// An example from one of the rows that `guess` alone changes and that `fits` accepts. Cut out
    /// of its file, the row must come out as it does in the file, and `is_telling` must accept it.
    fn among(
        &self,
        guess: &Guess,
        fits: impl Fn(usize, usize, &RowEdits) -> bool,
        is_telling: impl Fn(&Case, usize) -> bool,
    ) -> Option<Example> {
        let (cases, outcomes) =
            (self.trial.bench.cases, self.trial.bench.outcomes(std::slice::from_ref(guess)));
        let best_of_case = |(case, alone): (usize, &RowEdits)| {
            let rank = |row: usize| {
                (!self.trial.outcomes[case].explains(row), length(&cases[case], row), case, row)
            };
            alone
                .rows
                .keys()
                .filter(|row| fits(case, **row, alone))
                .map(|row| rank(*row))
                .k_smallest(2)
                .collect_vec()
        };
        let rows = outcomes.iter().enumerate().flat_map(best_of_case).k_smallest(MAX_TRIES);
        rows.into_iter().find_map(|(.., case, row)| self.of_row(case, row, &is_telling))
    }

    /// The last resort, since `llfix test` fails a rule without any example.
    fn of_unchanged_row(&self) -> Option<Example> {
        let cases = self.trial.bench.cases.iter().enumerate();
        let rows = cases.flat_map(|(index, case)| {
            let is_plain = |row: &usize| !case.goals.contains_key(row) && length(case, *row) > 2;
            (0..case.rows.len()).filter(is_plain).take(2).map(move |row| (index, row))
        });
        rows.take(MAX_TRIES).find_map(|(case, row)| self.of_row(case, row, |_, _| true))
    }

    fn of_row(
        &self,
        index: usize,
        row: usize,
        is_telling: impl Fn(&Case, usize) -> bool,
    ) -> Option<Example> {
        let (case, outcome) = (&self.trial.bench.cases[index], &self.trial.outcomes[index]);
        let expected = RowEdits::text_of(case, row, outcome.sites(row));
        let excerpt = |path: &Path, rows: &[usize]| {
            let text = rows.iter().flat_map(|row| &case.old[case.rows[*row]]).copied().collect();
            Case::new(path.to_owned(), Language::of(path).unwrap_or(Language::Other), text, None)
        };
        let holds = |path: &Path, rows: &[usize]| {
            let (small, at) = (excerpt(path, rows), rows.partition_point(|other| *other < row));
            small.rows.len() == rows.len()
                && RowEdits::text_of(&small, at, RowEdits::of(&self.engine, &small).sites(at))
                    == expected
                && is_telling(&small, at)
        };
        let plain =
            PathBuf::from("example").with_extension(case.path.extension().unwrap_or_default());
        let all = (0..case.rows.len()).collect_vec();
        let path = [&plain, &case.path].into_iter().find(|path| holds(path, &all))?;
        let rows = fewest(all, row, |rows| holds(path, rows));
        // An example must not teach what the rule gets wrong.
        (rows.len() <= MAX_ROWS && rows.iter().all(|row| outcome.worth(*row) >= 0.0))
            .then_some(())?;

        let small = excerpt(path, &rows);
        let before = small
            .old
            .to_str()
            .ok()?
            .trim_start_matches('\u{feff}')
            .lines()
            .map(|line| format!("{}\n", line.trim_end()))
            .join("");
        let found = self.engine.rewrite(small.source(before.as_bytes())).ok()?;
        let example = Example {
            path: path.to_str()?.replace('\\', "/"),
            reported: !found.findings.is_empty(),
            after: found.text.map(String::from_utf8).transpose().ok()?,
            before,
            ..Example::default()
        };
        run_example(&self.source, &example).ok()?;
        let path = if example.path == self.usual_path { String::new() } else { example.path };
        Some(Example { path, ..example })
    }
}

/// Shrinks `rows` while `holds` stays true: it tries to drop halves, then quarters, and so on. The
/// row `kept` always stays.
fn fewest(mut rows: Vec<usize>, kept: usize, holds: impl Fn(&[usize]) -> bool) -> Vec<usize> {
    let mut length = rows.len();
    loop {
        for start in (0..rows.len()).step_by(length).rev() {
            let stays = |(at, row): &(usize, &usize)| {
                **row == kept || !(start..start + length).contains(at)
            };
            let fewer = rows.iter().enumerate().filter(stays).map(|(_, row)| *row).collect_vec();
            if fewer.len() < rows.len() && holds(&fewer) {
                rows = fewer;
            }
        }
        // If this many pieces are all needed, the example will be too long anyway.
        if length == 1 || rows.len() > 2 * MAX_ROWS * length {
            return rows;
        }
        length = length.div_ceil(2);
    }
}

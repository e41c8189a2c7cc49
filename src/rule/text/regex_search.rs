//! Runs a `regex` rewrite over a test.

use regex::bytes::{Match, Regex};

use super::rewrite::Rewrite;
use crate::edit::{Change, Edit, Span};
use crate::rule::Draft;
use crate::rule::condition::Decision;
use crate::rule::pattern::{LazyRegex, NOWHERE};
use crate::rule::site::Site;
use crate::rule::template::Template;
use crate::syntax::{Kind, Locator, Needles, Passage, Region, lines};

/// A match counts if it starts in the rewrite's scope and does not run into another layer.
pub(in crate::rule) fn run(
    rewrite: &Rewrite,
    regex: &LazyRegex,
    groups: &[usize],
    draft: &mut Draft,
) {
    let test = draft.test;
    let content = lines::content(test.text);
    let first_hit = rewrite.needles.find(test.text, content);
    if !rewrite.needles.literals().is_empty() && first_hit.is_none() {
        return;
    }
    let (keeps_to_lines, wants_return) = (regex.keeps_to_lines(), regex.spells_carriage_return());
    let Some(regex) = regex.compiled() else {
        return test.refuse(content.start, "a regex is too large to compile".to_owned());
    };
    let mut locator = Locator::new(test);
    let is_in_scope = |span: &Span| {
        let place = locator.place(span.start.min(content.end - 1));
        let stays_inside = span.end <= place.span.end
            || (place.region == Region::Code
                && matches!(locator.place(span.end - 1).region, Region::Code | Region::String));
        test.admits(rewrite.scope, &place) && place.span.start <= span.start && stays_inside
    };
    let mut sites = match first_hit {
        Some(hit) if keeps_to_lines && !rewrite.needles.literals().is_empty() => {
            find_by_lines(regex, &rewrite.needles, hit, test.text)
        }
        _ if content.is_empty() => Vec::new(),
        _ => regex.find_iter(&test.text[content]).map(|found| span_of(found, content)).collect(),
    };
    // `[^\n]*` takes the CR of a CRLF, which belongs to the line end.
    for site in sites.iter_mut().filter(|site| site.len() > 1 && !wants_return) {
        site.end -= usize::from(test.text[site.end - 1..].starts_with(b"\r\n"));
    }
    sites.retain(is_in_scope);
    if sites.is_empty() {
        return;
    }

    let spares_strings = rewrite.scope.reads(Region::Code) && !rewrite.scope.reads(Region::String);
    let mut handle = |span: Span, passage: Option<&Passage>| {
        // The rewrite does not change strings in the code, so it must not change them in CHECK
        // lines either.
        if spares_strings && passage.is_some_and(|passage| starts_in_string(passage, span)) {
            return;
        }
        let captures = (groups.len() > 1)
            .then(|| regex.captures_at(&test.text[content], span.start - content.start))
            .flatten();
        let group = |&number: &usize| match &captures {
            Some(captures) => Some(captures.get(number).map_or(NOWHERE, |found| {
                let in_text = |at: usize| span.end.min(content.start + at);
                Span::new(in_text(found.start()), in_text(found.end()))
            })),
            None => Some(span),
        };
        let holes: Vec<_> = groups.iter().map(group).collect();
        let tokens = passage.map(|passage| {
            let first = passage.index_at(span.start);
            (
                passage,
                first
                    ..(passage.index_at(span.end.saturating_sub(1)).max(first) + 1)
                        .min(passage.len()),
            )
        });
        let mut site = Site::new(test, span, rewrite.scope, &holes, rewrite.slots);
        site.tokens = tokens;
        let edits_by = |template: &Template| {
            let text = template.fill(&site)?;
            Ok(vec![Edit::replace(span, lines::with_endings_as_at(test.text, span.start, text))])
        };
        let decision = rewrite.guards.judge(rewrite.section, &site, draft);
        if decision != Decision::PassOver {
            draft.claim(span, rewrite.section, true);
        }
        if let Some(edits) =
            (decision == Decision::Go).then(|| rewrite.act(&site, edits_by, draft)).flatten()
        {
            draft.change(Change::new(span, edits));
        }
    };
    // Conditions ask about tokens, so each site is handled within its passage if it has one.
    let mut is_handled = vec![false; sites.len()];
    let first_from = |offset: usize| sites.partition_point(|site| site.start < offset);
    test.read_hits(
        rewrite.scope,
        |from| sites.get(first_from(from)).map(|site| site.start),
        |passage| {
            let extent = passage.span_of(passage.all());
            for index in first_from(extent.start)..first_from(extent.end) {
                let is_on_token =
                    passage.span(passage.index_at(sites[index].start)).start < sites[index].end;
                if is_on_token && !std::mem::replace(&mut is_handled[index], true) {
                    handle(sites[index], Some(passage));
                }
            }
        },
    );
    sites
        .iter()
        .zip(is_handled)
        .filter(|(_, is_handled)| !is_handled)
        .for_each(|(span, _)| handle(*span, None));
}

fn starts_in_string(passage: &Passage, site: Span) -> bool {
    let token = passage.index_at(site.start);
    passage.kind(token) == Some(Kind::String) && passage.span(token).start < site.start
}

/// Searches only the lines that hold one of `needles`, of which `first_hit` is the first.
fn find_by_lines(regex: &Regex, needles: &Needles, first_hit: Span, text: &[u8]) -> Vec<Span> {
    let content = lines::content(text);
    let (mut matches, mut next_hit) = (Vec::new(), Some(first_hit));
    while let Some(hit) = next_hit {
        let mut at = lines::start(text, hit.start).max(content.start);
        let end = lines::next(text, hit.start);
        // A match holds a literal, so it is never empty.
        while let Some(found) = regex.find_at(&text[content.start..end], at - content.start) {
            matches.push(span_of(found, content));
            at = content.start + found.end();
        }
        next_hit = needles.find(text, Span::new(end, content.end));
    }
    matches
}

/// The regex never sees a byte-order mark, so its offsets count from the start of `content`.
fn span_of(found: Match, content: Span) -> Span {
    Span::new(content.start + found.start(), content.start + found.end())
}

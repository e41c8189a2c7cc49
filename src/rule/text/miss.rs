//! Why a rewrite matches nothing on a line.

use bstr::ByteSlice;

use super::Rewrite;
use crate::edit::Span;
use crate::rule::explain::Miss;
use crate::rule::pattern::{Attempt, Matcher, Node, Pattern};
use crate::syntax::{Locator, Passage, Test};

impl Rewrite {
    pub(super) fn miss<'t>(&self, test: &'t Test<'t>, line: Span) -> Miss {
        let Some(hit) = self.needles.find(test.text, line) else {
            return Miss::Lacks(self.source.clone());
        };
        let mut why = None;
        test.read_within(line, self.scope, &self.needles, |passage| {
            why = why.take().or_else(|| match self.pattern() {
                Some(pattern) => Some(difference(pattern, passage)),
                None => Some(
                    "has no match here that starts in its regions and passes its conditions"
                        .to_owned(),
                ),
            });
        });
        why.map(|why| Miss::Differs(format!("`{}` {why}", self.source))).unwrap_or_else(|| {
            let place = Locator::new(test).place(hit.start);
            let key = if self.scope.reads(place.region) { "language" } else { "in" };
            Miss::Unread(format!("does not read this text: its `{key}` leaves it out"))
        })
    }
}

fn difference(pattern: &Pattern, passage: &Passage) -> String {
    let mut matcher = Matcher::new(pattern, passage, passage.all());
    if passage.all().any(|start| matcher.run(Attempt::whole(start)).is_some()) {
        return "matches, but an earlier match has taken the text".to_owned();
    }
    let (item, at) = matcher.furthest;
    let wanted = match &pattern.items[item].node {
        Node::Literal(_, bytes) => format!("`{}`", bytes.as_bstr()),
        Node::Hole(hole) if pattern.holes[hole.slot].is_empty() => "its next hole".to_owned(),
        Node::Hole(hole) => format!("the hole `{}`", pattern.holes[hole.slot]),
    };
    match (item, passage.get(at)) {
        (0, _) => "starts at no token here".to_owned(),
        (_, None) => format!("matches up to the end, and then wants {wanted}"),
        _ => {
            let [last, next] = [at.saturating_sub(1), at].map(|at| passage.bytes(at).as_bstr());
            format!("matches up to `{last}`, and then wants {wanted} where `{next}` stands")
        }
    }
}

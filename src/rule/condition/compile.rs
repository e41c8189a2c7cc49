//! Turns a table of a rule file into a condition.

use globset::GlobBuilder;

use super::{Condition, Sought};
use crate::rule::error::Fault;
use crate::rule::load::Compiler;
use crate::rule::model::{self, Placed, Text};
use crate::syntax::Region;

impl Condition {
    pub fn compile(
        table: &Placed<model::Condition>,
        holes: &[String],
        compiler: &Compiler,
    ) -> Result<Self, Fault> {
        let (keys, misuse) = (&**table, |message: &str| Fault::at(table.offset(), message));
        let hole = |name: &Text| compiler.hole(name, holes);
        let sought = |text: &Text| {
            compiler.pattern(text).map(|pattern| Sought { needles: pattern.needles(), pattern })
        };
        let of = keys.of.as_ref().map(hole).transpose()?;
        let inside = |text: &Text, directly| {
            let pattern = compiler.pattern(text)?;
            let unbracketed = || {
                Fault::at(
                    text.offset(),
                    "the pattern must leave a bracket open, as in `Pat<` or `f(`",
                )
            };
            let bracket = pattern.last_open_bracket().ok_or_else(unbracketed)?;
            Ok(Self::Inside {
                pattern,
                bracket,
                directly,
                argument: keys.argument.filter(|_| keys.opcode.is_none()),
            })
        };
        let glob = |source: &str| {
            let anywhere =
                GlobBuilder::new(&format!("**/{source}")).literal_separator(true).build();
            anywhere
                .map(|glob| glob.compile_matcher())
                .map_err(|error| Fault::at(0, format!("bad glob: {}", error.kind())))
        };
        if keys.hole.is_some() != keys.matches.is_some() {
            return Err(misuse("`hole` and `matches` go together"));
        } else if keys.argument.is_some()
            && [&keys.inside, &keys.directly_inside, &keys.opcode].iter().all(|key| key.is_none())
        {
            return Err(misuse("`argument` goes with `inside`, `directly_inside` or `opcode`"));
        } else if of.is_some() && keys.signature_has.is_none() && keys.body_has.is_none() {
            return Err(misuse("`of` goes with `signature_has` or `body_has`"));
        }
        let any_of = |tables: &[Placed<model::Condition>]| {
            let compiled = tables.iter().map(|inner| Self::compile(inner, holes, compiler));
            (!tables.is_empty()).then(|| compiled.collect::<Result<_, _>>().map(Self::Any))
        };
        // The cheapest questions come first.
        let asked = [
            keys.region.map(|region| Ok(Self::Region(region))),
            keys.negative.map(|wanted| Ok(Self::Negative(wanted))),
            keys.hole
                .as_ref()
                .zip(keys.matches.as_ref())
                .map(|(name, regex)| Ok(Self::Matches(hole(name)?, compiler.name(regex)?))),
            keys.must_fail.map(|wanted| Ok(Self::MustFail(wanted))),
            keys.tool.as_ref().map(|name| compiler.name(name).map(Self::Tool)),
            keys.flag.as_ref().map(|name| compiler.flag(name).map(Self::Flag)),
            keys.path
                .as_ref()
                .map(|text| compiler.with_text(text, globset::escape, glob).map(Self::Path)),
            keys.target.map(|target| Ok(Self::Target(target))),
            keys.opcode.as_ref().map(|name| Ok(Self::Opcode(compiler.name(name)?, keys.argument))),
            keys.preceded_by.as_ref().map(|text| compiler.pattern(text).map(Self::PrecededBy)),
            keys.followed_by.as_ref().map(|text| compiler.pattern(text).map(Self::FollowedBy)),
            keys.directly_inside.as_ref().map(|text| inside(text, true)),
            keys.inside.as_ref().map(|text| inside(text, false)),
            keys.statement_has.as_ref().map(|text| compiler.pattern(text).map(Self::StatementHas)),
            keys.function.as_ref().map(|name| compiler.name(name).map(Self::Function)),
            keys.case.as_ref().map(|regex| compiler.regex(regex).map(Self::Case)),
            keys.if_.as_ref().map(|regex| compiler.regex(regex).map(Self::If)),
            keys.defined.as_ref().map(|name| hole(name).map(Self::Defined)),
            keys.called.as_ref().map(|name| hole(name).map(Self::Called)),
            keys.address_taken.as_ref().map(|name| hole(name).map(Self::AddressTaken)),
            keys.signature_has
                .as_ref()
                .map(|text| Ok(Self::FunctionHas { sought: sought(text)?, of, in_body: false })),
            keys.body_has
                .as_ref()
                .map(|text| Ok(Self::FunctionHas { sought: sought(text)?, of, in_body: true })),
            keys.file_has.as_ref().map(|text| Ok(Self::FileHas(sought(text)?, Region::Code))),
            keys.file_matches.as_ref().map(|text| compiler.lazy_regex(text).map(Self::FileMatches)),
            keys.checks_have.as_ref().map(|text| Ok(Self::FileHas(sought(text)?, Region::Check))),
            any_of(&keys.any_of),
            any_of(&keys.none_of).map(|any| Ok(Self::Not(Box::new(any?)))),
        ];
        let all: Vec<Self> = asked.into_iter().flatten().collect::<Result<_, _>>()?;
        if all.is_empty() { Err(misuse("this condition asks nothing")) } else { Ok(Self::All(all)) }
    }
}

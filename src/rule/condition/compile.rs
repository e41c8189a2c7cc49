//! Turns a table of a rule file into a condition.

use globset::GlobBuilder;

use super::{Condition, Neighbours, Sought};
use crate::rule::error::Fault;
use crate::rule::load::Compiler;
use crate::rule::model::{self, Placed, Text};
use crate::rule::pattern::Holes;
use crate::syntax::{Dialect, Region};

/// Compiles the keys of one table, the cheapest questions first.
struct Builder<'b> {
    keys: &'b model::Condition,
    compiler: &'b Compiler<'b>,
    holes: &'b mut Holes,
    /// True where the rewrite needs the table to hold, as in `when`. Only then can its patterns
    /// bind holes.
    binds: bool,
    asked: Vec<Condition>,
}

impl Condition {
    pub(super) fn compile(
        table: &Placed<model::Condition>,
        binds: bool,
        holes: &mut Holes,
        compiler: &Compiler,
    ) -> Result<Self, Fault> {
        if let Some(message) = misuse(table) {
            return Err(Fault::at(table.offset(), message));
        }
        let mut builder = Builder { keys: table, compiler, holes, binds, asked: Vec::new() };
        builder.ask_about_site()?;
        builder.ask_about_neighbours()?;
        builder.ask_about_file()?;
        builder.ask_tables()?;
        match builder.asked.len() {
            0 => Err(Fault::at(table.offset(), "this condition asks nothing")),
            1 => Ok(builder.asked.remove(0)),
            _ => Ok(Self::All(builder.asked)),
        }
    }
}

fn misuse(keys: &model::Condition) -> Option<&'static str> {
    let asks_about_hole = keys.matches.is_some()
        || keys.used.is_some()
        || keys.defined_by.is_some()
        || keys.in_code.is_some()
        || keys.lit_feature.is_some();
    let lists = [&keys.inside, &keys.directly_inside, &keys.opcode];
    if keys.hole.is_some() != asks_about_hole {
        Some(
            "`hole` goes together with `matches`, `used`, `defined_by`, `in_code` or `lit_feature`",
        )
    } else if keys.argument.is_some() && lists.iter().all(|key| key.is_none()) {
        Some("`argument` goes with `inside`, `directly_inside` or `opcode`")
    } else if keys.of.is_some() && keys.signature_has.is_none() && keys.body_has.is_none() {
        Some("`of` goes with `signature_has` or `body_has`")
    } else {
        None
    }
}

impl Builder<'_> {
    fn ask(
        &mut self,
        key: &Option<Text>,
        compile: impl FnOnce(&mut Self, &Text) -> Result<Condition, Fault>,
    ) -> Result<(), Fault> {
        let condition = key.as_ref().map(|text| compile(self, text)).transpose()?;
        self.asked.extend(condition);
        Ok(())
    }

    fn ask_near(
        &mut self,
        key: &Option<Text>,
        compile: impl FnOnce(&mut Self, &Text) -> Result<Neighbours, Fault>,
    ) -> Result<(), Fault> {
        self.ask(key, |builder, text| compile(builder, text).map(Condition::Neighbours))
    }

    fn sought(&mut self, text: &Text) -> Result<Sought, Fault> {
        let pattern = self.compiler.pattern_within(text, self.holes)?;
        Ok(Sought::new(pattern, self.binds.then_some(self.holes)))
    }

    fn ask_about_site(&mut self) -> Result<(), Fault> {
        let (keys, compiler) = (self.keys, self.compiler);
        self.asked.extend(keys.region.map(Condition::Region));
        let flags = [
            keys.negative.map(Neighbours::Negative),
            keys.whole.map(Neighbours::Whole),
            keys.breaks_off.map(Neighbours::BreaksOff),
            keys.attribute_of.map(Neighbours::AttributeOf),
        ];
        self.asked.extend(flags.into_iter().flatten().map(Condition::Neighbours));
        self.ask(&keys.directive, |_, name| compiler.name(name).map(Condition::Directive))?;
        if let Some((value, regex)) = keys.hole.as_ref().zip(keys.matches.as_ref()) {
            self.asked.push(Condition::Matches(
                compiler.expression(value, self.holes)?,
                compiler.name(regex)?,
            ));
        }
        self.asked.extend(keys.repeated.map(Condition::Repeated));
        self.asked.extend(keys.must_fail.map(Condition::MustFail));
        self.ask(&keys.tool, |_, name| compiler.name(name).map(Condition::Tool))?;
        self.ask(&keys.flag, |_, name| compiler.flag(name).map(Condition::Flag))?;
        self.ask(&keys.path, |_, text| {
            compiler.with_text(text, globset::escape, |source| {
                let glob =
                    GlobBuilder::new(&format!("**/{source}")).literal_separator(true).build();
                let glob =
                    glob.map_err(|error| Fault::at(0, format!("bad glob: {}", error.kind())))?;
                Ok(Condition::Path(glob.compile_matcher()))
            })
        })?;
        self.asked.extend(keys.target.map(Condition::Target));
        Ok(())
    }

    fn ask_about_neighbours(&mut self) -> Result<(), Fault> {
        let (keys, compiler) = (self.keys, self.compiler);
        self.ask_near(&keys.opcode, |_, name| {
            Ok(Neighbours::Opcode(compiler.name(name)?, keys.argument))
        })?;
        self.ask_near(&keys.constraint, |_, name| compiler.name(name).map(Neighbours::Constraint))?;
        self.ask_near(&keys.preceded_by, |this, text| {
            this.sought(text).map(Neighbours::PrecededBy)
        })?;
        self.ask_near(&keys.followed_by, |this, text| {
            this.sought(text).map(Neighbours::FollowedBy)
        })?;
        self.ask_near(&keys.beside, |this, text| this.sought(text).map(Neighbours::Beside))?;
        self.ask_near(&keys.directly_inside, |this, text| this.inside(text, true))?;
        self.ask_near(&keys.inside, |this, text| this.inside(text, false))?;
        self.ask_near(&keys.statement_has, |this, text| {
            this.sought(text).map(Neighbours::StatementHas)
        })?;
        self.ask(&keys.function, |_, name| {
            Ok(match (compiler.name(name)?, compiler.context.dialect) {
                (name, Dialect::Cpp | Dialect::TableGen) => {
                    Condition::Neighbours(Neighbours::CppFunction(name))
                }
                (name, _) => Condition::Function(name),
            })
        })?;
        self.ask_near(&keys.case, |_, regex| compiler.regex(regex).map(Neighbours::Case))?;
        self.ask_near(&keys.if_, |_, regex| compiler.regex(regex).map(Neighbours::If))
    }

    fn inside(&mut self, text: &Text, directly: bool) -> Result<Neighbours, Fault> {
        let sought = self.sought(text)?;
        let advice = "the pattern must leave a bracket open, as in `Pat<` or `f(`";
        let bracket =
            sought.pattern.last_open_bracket().ok_or_else(|| Fault::at(text.offset(), advice))?;
        let argument = self.keys.argument.filter(|_| self.keys.opcode.is_none());
        Ok(Neighbours::Inside { sought, bracket, directly, argument })
    }

    fn ask_about_file(&mut self) -> Result<(), Fault> {
        let (keys, compiler) = (self.keys, self.compiler);
        let slot = |this: &Self, name: &Text| compiler.hole(name, this.holes);
        self.ask(&keys.defined, |this, name| slot(this, name).map(Condition::Defined))?;
        self.ask(&keys.called, |this, name| slot(this, name).map(Condition::Called))?;
        self.ask(&keys.address_taken, |this, name| slot(this, name).map(Condition::AddressTaken))?;
        if let Some(value) = &keys.hole {
            let value = |this: &Self| compiler.expression(value, this.holes);
            if let Some(wanted) = keys.used {
                self.asked.push(Condition::Used(value(self)?, wanted));
            }
            self.ask(&keys.defined_by, |this, text| {
                Ok(Condition::DefinedBy(value(this)?, this.sought(text)?))
            })?;
        }
        let of = keys.of.as_ref().map(|name| slot(self, name)).transpose()?;
        for (key, in_body) in [(&keys.signature_has, false), (&keys.body_has, true)] {
            self.ask(key, |this, text| {
                Ok(Condition::FunctionHas { sought: this.sought(text)?, of, in_body })
            })?;
        }
        for (key, region) in [(&keys.file_has, Region::Code), (&keys.checks_have, Region::Check)] {
            self.ask(key, |this, text| Ok(Condition::FileHas(this.sought(text)?, region)))?;
        }
        self.ask(&keys.script_matches, |_, text| {
            compiler.lazy_regex(text).map(Condition::ScriptMatches)
        })?;
        self.ask(&keys.file_matches, |_, text| {
            compiler.lazy_regex(text).map(Condition::FileMatches)
        })?;
        if let Some(hole) = &keys.hole {
            let value = |this: &Self| compiler.expression(hole, this.holes);
            if let Some(wanted) = keys.in_code {
                self.asked.push(Condition::InCode(value(self)?, wanted));
            }
            if let Some(wanted) = keys.lit_feature {
                self.asked.push(Condition::LitFeature(value(self)?, wanted));
            }
        }
        Ok(())
    }

    fn ask_tables(&mut self) -> Result<(), Fault> {
        let keys = self.keys;
        let any = self.any_of(&keys.any_of, self.binds)?;
        let none = self.any_of(&keys.none_of, false)?.map(|any| Condition::Not(any.into()));
        let command =
            self.any_of(&keys.any_command, false)?.map(|any| Condition::AnyCommand(any.into()));
        self.asked.extend([any, none, command].into_iter().flatten());
        Ok(())
    }

    fn any_of(
        &mut self,
        tables: &model::Conditions,
        binds: bool,
    ) -> Result<Option<Condition>, Fault> {
        let compiled =
            tables.iter().map(|table| Condition::compile(table, binds, self.holes, self.compiler));
        (!tables.is_empty())
            .then(|| compiled.collect::<Result<_, _>>().map(Condition::Any))
            .transpose()
    }
}

//! The parts of a test that a reader wants.

use crate::syntax::{Dialect, Language, Languages, Region};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Scope {
    regions: u8,
    /// The languages wanted for code, with its comments and strings.
    pub source: Languages,
    /// The languages wanted for the output that CHECK lines are matched against.
    pub output: Languages,
    pub dialect: Dialect,
    /// A line that is also in one of these languages is read by another scope of the same rewrite.
    yields_to: Languages,
    /// Passages run over many statements: whole parts, and chains of `CHECK-NEXT`.
    pub joins_statements: bool,
}

impl Scope {
    pub const IR: Self = Self::new(Languages::IR, Dialect::Ir, &[Region::Code, Region::Check]);
    pub const IR_CODE: Self = Self::IR.with_regions(&[Region::Code]);
    pub const IR_CHECKS: Self = Self::IR.with_regions(&[Region::Check]);

    pub const fn new(languages: Languages, dialect: Dialect, regions: &[Region]) -> Self {
        Self {
            regions: 0,
            source: languages,
            output: languages,
            dialect,
            yields_to: Languages::NONE,
            joins_statements: false,
        }
        .with_regions(regions)
    }

    /// The scope for `language`. The default is IR and MIR, since a CHECK line for MIR can show
    /// either.
    pub fn of(language: Option<Language>, regions: &[Region]) -> Self {
        match language {
            Some(language) => Self::new(Languages::only(language), language.dialect(), regions),
            None => Self::new(Languages::IR | Languages::MIR, Dialect::Ir, regions),
        }
    }

    /// One scope for each dialect of `languages`. A CHECK line in several of them, and a RUN line,
    /// is read by the first scope alone.
    pub fn each(languages: Languages, regions: &[Region]) -> Vec<Self> {
        Self::each_of(languages, languages, regions)
    }

    /// Like `each`, for a rule that names no language: the code of tests, and every CHECK line.
    pub fn each_default(regions: &[Region]) -> Vec<Self> {
        let is_test = |language: &Language| !language.is_source();
        Self::each_of(Language::ALL.into_iter().filter(is_test).collect(), Languages::ALL, regions)
    }

    /// The first scope also takes the `output` languages that `source` lacks.
    fn each_of(source: Languages, output: Languages, regions: &[Region]) -> Vec<Self> {
        let (mut scopes, mut taken) = (Vec::new(), Languages::NONE);
        while let Some(first) = source.without(taken).iter().next() {
            let alike = source.iter().filter(|other| other.dialect() == first.dialect()).collect();
            let mut scope = Self { yields_to: taken, ..Self::new(alike, first.dialect(), regions) };
            if scopes.is_empty() {
                scope.output = alike | output.without(source);
            }
            taken = taken | scope.output;
            scopes.push(scope);
        }
        scopes
    }

    pub const fn with_regions(mut self, mut regions: &[Region]) -> Self {
        self.regions = 0;
        while let [region, rest @ ..] = regions {
            (self.regions, regions) = (self.regions | 1 << *region as u8, rest);
        }
        self
    }

    /// A scope that admits all that either scope admits, and maybe more.
    pub fn or(self, other: Self) -> Self {
        Self {
            regions: self.regions | other.regions,
            source: self.source | other.source,
            output: self.output | other.output,
            dialect: self.dialect,
            yields_to: self.yields_to.shared_with(other.yields_to),
            joins_statements: self.joins_statements || other.joins_statements,
        }
    }

    pub fn reads(self, region: Region) -> bool {
        self.regions & 1 << region as u8 != 0
    }

    pub fn admits(self, region: Region, languages: Languages) -> bool {
        self.may_admit(region, languages) && !self.yields_to.meets(languages)
    }

    /// Like `admits`, but `languages` is the union over several texts: could any of them be
    /// admitted?
    pub fn may_admit(self, region: Region, languages: Languages) -> bool {
        let wanted = if region == Region::Check { self.output } else { self.source };
        self.reads(region) && wanted.meets(languages)
    }
}

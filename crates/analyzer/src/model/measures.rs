//! The table of measures, and of the fields that each adds to a result.
//!
//! Job folders, audits, tables, CSV and reports all loop over this table. docs/architecture.md says how to add to it.

use pegsol_core::Solution;
use serde::{Deserialize, Serialize};

use self::{Kind::*, Subject::*};
use super::{count::Count, ending::Ending, level::Level, measured::Measured, value::Value};

/// Declares [`Measure`], [`Field`] and [`Figures`] from one listing. A field's doc comment is its definition.
macro_rules! measures {
    ($(
        $(#[doc = $about:literal])+
        $measure:ident = $name:literal {
            $($(#[doc = $definition:literal])+ $field:ident($member:ident: $type:ty) = $row:expr,)+
        }
    )+) => {
        /// One thing that can be asked for, besides the verdict.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
        #[non_exhaustive]
        pub enum Measure { $($(#[doc = $about])+ #[serde(rename = $name)] $measure,)+ }

        impl Measure {
            /// Every measure.
            pub const ALL: &[Self] = &[$(Self::$measure),+];

            /// The name used in commands and in JSON.
            pub fn name(self) -> &'static str {
                match self { $(Self::$measure => $name,)+ }
            }
        }

        /// One value in a result, which some [`Measure`] gives.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[non_exhaustive]
        pub enum Field { $($($(#[doc = $definition])+ $field,)+)+ }

        impl Field {
            /// Every field, in the order that results list them.
            pub const ALL: &[Self] = &[$($(Self::$field,)+)+];

            /// The measure that gives it.
            pub fn measure(self) -> Measure {
                match self { $($(Self::$field)|+ => Measure::$measure,)+ }
            }

            /// What it means, as a sentence.
            pub fn definition(self) -> &'static str {
                match self { $($(Self::$field => concat!($($definition),+).trim(),)+)+ }
            }

            fn row(self) -> FieldRow {
                match self { $($(Self::$field => $row,)+)+ }
            }
        }

        /// The fields of a start, of a pair or of both. Those of another subject are absent.
        #[derive(Clone, Debug, Default, PartialEq)]
        #[non_exhaustive]
        pub struct Figures { $($($(#[doc = $definition])+ pub $member: Measured<$type>,)+)+ }

        impl Figures {
            /// Any field, for code that loops over them.
            pub fn get(&self, field: Field) -> Measured<Value> {
                match field { $($(Field::$field => self.$member.clone().map(Into::into),)+)+ }
            }

            /// Whether a field was asked for and not reached.
            pub fn has_gap(&self) -> bool {
                $($(self.$member.is_unknown())||+)||+
            }

            pub(crate) fn set(&mut self, field: Field, value: Measured<Value>) {
                const WRONG_KIND: &str = "a value has its field's kind";
                match field { $($(Field::$field => self.$member = value.map(|it| it.try_into().expect(WRONG_KIND)),)+)+ }
            }
        }
    };
}

// New measures go at the end: job folders name their checkpoints after each measure's place.
measures! {
    /// Positions that play from the start can produce, the start included.
    Reachable = "reachable" {
        /// Positions that play can produce, the start included.
        Reachable(reachable: Count) = row(Start, Count, "reachable", "reachable").titled("Reachable positions"),
        /// The most pegs in a reachable position that has no jump.
        MostPegsStuck(most_pegs_stuck: u32) =
            row(Start, Number, "most_pegs_stuck", "most stuck").titled("Most pegs when stuck"),
    }
    /// Reachable positions from which the goal can still be reached.
    Winning = "winning" {
        /// Reachable positions from which the goal can still be reached.
        Winning(winning: Count) = row(Pair, Count, "winning", "winning").titled("Winning positions").reversible(),
    }
    /// Jump sequences from start to goal.
    Solutions = "solutions" {
        /// Jump sequences from the start to the goal.
        Solutions(solutions: Count) = row(Pair, Count, "solutions", "solutions").reversible(),
    }
    /// The fewest moves of any solution.
    Shortest = "shortest" {
        /// The fewest moves of any solution. A move is a run of jumps by one peg.
        Shortest(shortest: u32) = row(Pair, Number, "shortest", "fewest moves"),
    }
    /// The chance of reaching the goal when every jump is picked uniformly from the legal ones.
    Odds = "odds" {
        /// The chance of reaching the goal when every jump is picked uniformly from the legal ones.
        Odds(odds: f64) = row(Pair, Chance, "odds", "odds").titled("Random-play odds"),
    }
    /// Reachable and winning positions by number of pegs. Implies `winning`.
    Levels = "levels" {
        /// Reachable positions by number of pegs, most pegs first.
        ReachableLevels(reachable_levels: Vec<Level>) =
            row(Start, Levels, "levels", "reachable levels").titled("Reachable").only_with(Measure::Reachable),
        /// Winning positions by number of pegs, most pegs first.
        WinningLevels(levels: Vec<Level>) = row(Pair, Levels, "levels", "winning levels").titled("Winning").reversible(),
    }
    /// Every game from the start, won or lost, and how it ends.
    Games = "games" {
        /// Jump sequences that end where no jump is left, won or lost.
        Games(games: Count) = row(Start, Count, "games", "games"),
        /// A game with the fewest jumps until no jump is left.
        ShortestGame(shortest_game: Solution) = row(Start, Game, "shortest_game", "shortest game"),
        /// For each number of pegs: the jump sequences that reach it, its positions with no jump, and the games that end there.
        Endings(endings: Vec<Ending>) = row(Start, Endings, "endings", "endings"),
    }
    /// The most jumps that one move of a solution can have.
    Sweeps = "sweeps" {
        /// The most jumps in one move of any solution.
        Sweep(sweep: u32) = row(Pair, Number, "sweep", "sweep").titled("Longest sweep"),
        /// The most jumps in the last move of any solution.
        FinishingSweep(finishing_sweep: u32) = row(Pair, Number, "finishing_sweep", "finishing sweep"),
        /// A solution with the longest sweep.
        SweepSolution(sweep_solution: Solution) =
            row(Pair, Game, "sweep_solution", "sweep solution").titled("With the longest sweep"),
        /// A solution with the longest finishing sweep.
        FinishingSweepSolution(finishing_sweep_solution: Solution) =
            row(Pair, Game, "finishing_sweep_solution", "finishing sweep solution")
                .titled("With the longest finishing sweep"),
    }
    /// Solutions up to the order of their jumps.
    Unordered = "unordered" {
        /// Solutions, if those that make each jump equally often count as one. Mirror images are different.
        UnorderedSolutions(unordered_solutions: Count) =
            row(Pair, Count, "unordered_solutions", "up to order").titled("Solutions up to order").reversible(),
    }
}

/// What a field describes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Subject {
    /// A start, whatever the goal.
    Start,
    /// A start with a goal.
    Pair,
}

/// The kind of a field's [`Value`](crate::Value).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Kind {
    /// An exact count of any size.
    Count,
    /// A number of pegs, jumps or moves.
    Number,
    /// A probability.
    Chance,
    /// Counts by number of pegs.
    Levels,
    /// Jumps from the start.
    Game,
    /// How games end, by number of pegs.
    Endings,
}

impl Kind {
    /// Whether a value is one number, which fits in a cell of a table.
    pub fn is_number(self) -> bool {
        matches!(self, Self::Count | Self::Number | Self::Chance)
    }

    /// Whether a value has a row for each number of pegs.
    pub fn is_table(self) -> bool {
        matches!(self, Levels | Endings)
    }
}

struct FieldRow {
    subject: Subject,
    kind: Kind,
    name: &'static str,
    heading: &'static str,
    title: Option<&'static str>,
    reversible: bool,
    only_with: Option<Measure>,
}

fn row(subject: Subject, kind: Kind, name: &'static str, heading: &'static str) -> FieldRow {
    FieldRow { subject, kind, name, heading, title: None, reversible: false, only_with: None }
}

impl FieldRow {
    /// The title, where the heading with a capital does not do.
    fn titled(self, title: &'static str) -> Self {
        Self { title: Some(title), ..self }
    }

    /// The value follows from that of the same game played backwards on the complement.
    fn reversible(self) -> Self {
        Self { reversible: true, ..self }
    }

    /// The field is given only if `measure` is asked for too.
    fn only_with(self, measure: Measure) -> Self {
        Self { only_with: Some(measure), ..self }
    }
}

impl Field {
    /// The fields of a start, or those of a pair.
    pub fn of(subject: Subject) -> impl Iterator<Item = Self> + Clone {
        Self::ALL.iter().copied().filter(move |field| field.subject() == subject)
    }

    /// Its key in an analysis. A start and a pair may each have a field of one name.
    pub fn name(self) -> &'static str {
        self.row().name
    }

    /// A word or two for the head of a column, in lower case.
    pub fn heading(self) -> &'static str {
        self.row().heading
    }

    /// What to call it at the beginning of a line, or above its own table.
    pub fn title(self) -> String {
        let (initial, rest) = self.heading().split_at(1);
        self.row().title.map_or_else(|| initial.to_uppercase() + rest, str::to_owned)
    }

    /// What it describes.
    pub fn subject(self) -> Subject {
        self.row().subject
    }

    /// The kind of its value.
    pub fn kind(self) -> Kind {
        self.row().kind
    }

    pub(crate) fn is_reversible(self) -> bool {
        self.row().reversible
    }

    /// The measures that must all be asked for to get it.
    pub(crate) fn needs(self) -> impl Iterator<Item = Measure> {
        [self.measure()].into_iter().chain(self.row().only_with)
    }
}

impl Measure {
    /// The fields that it gives.
    pub fn fields(self) -> impl Iterator<Item = Field> {
        Field::ALL.iter().copied().filter(move |field| field.measure() == self)
    }

    /// Whether `all` includes it. Later measures are asked for by name, so that a stored command costs what it did,
    /// and they are extensions of the stored formats.
    pub(crate) fn is_basic(self) -> bool {
        self <= Self::Levels
    }
}

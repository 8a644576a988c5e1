//! The checks of one start or one finish.

use indexmap::IndexMap;
use pegsol_core::{Goal, Pagoda, Position, Solution};

use super::{Auditor, Listed};
use crate::{
    analysis::entries::{Finish, Start},
    model::{
        Count, Ending, Field, Kind, Level, Limit, Measured, Pair, ReasonKind, Subject, Value, VerdictKind, check_games,
    },
};

impl Auditor<'_> {
    pub(super) fn start(&mut self, listed: &Listed) {
        let (start, subject) = (listed.start, &self.start_subject(listed.vacant));
        let pegs = self.board.complement(listed.vacant).len();
        let measures = self.scope.measures(listed.vacant, None);
        for field in Field::of(Subject::Start) {
            let value = start.get(field);
            self.presence(subject, field, measures.gives(field), &value);
            self.audit.figures += usize::from(is_figure(field, &value));
        }
        self.limit(subject, start.has_gap(), start.limit);
        self.audit.figures += usize::from(start.fewest_pegs > 1);

        let fewest = start.fewest_pegs;
        let is_impossible = |finish| {
            !Pair { vacant: listed.vacant, finish }.passes_class_test(self.board)
                || listed
                    .finishes
                    .iter()
                    .any(|(pair, entry)| pair.finish == finish && entry.verdict == VerdictKind::Impossible)
        };
        if !(pegs.min(1)..=pegs).contains(&fewest) {
            self.fault(subject, format!("fewest_pegs is {fewest}, but the start has {pegs} pegs"));
        } else if fewest > 1 && start.finishes.iter().any(|finish| finish.verdict == VerdictKind::Solvable) {
            self.fault(subject, format!("fewest_pegs is {fewest}, but a finish is solvable"));
        } else if fewest == 1 && self.board.holes().all(is_impossible) {
            self.fault(subject, "fewest_pegs is 1, but every finish is impossible");
        }
        if let Some(stuck) = start.most_pegs_stuck.known().filter(|stuck| !(fewest..=pegs).contains(stuck)) {
            self.fault(subject, format!("most_pegs_stuck is {stuck}, which is not between {fewest} and {pegs}"));
        }
        if start.reachable.known().is_some_and(Count::is_zero) {
            self.fault(subject, "reachable is 0, but the start itself is reachable");
        }
        if let Some(levels) = start.levels.known() {
            self.levels(subject, levels, (fewest, pegs), "reachable", &start.reachable);
        }
        self.games(subject, (self.board.complement(listed.vacant), None), |field| start.get(field));
        if let Some(Err(fault)) = start.endings.known().map(|endings| check_endings(start, pegs, endings)) {
            self.fault(subject, fault);
        }
        if start.finishes.iter().filter_map(|finish| finish.odds.known()).sum::<f64>() > 1.0 + 1e-6 {
            self.fault(subject, "the odds of its finishes add up to more than 1");
        }
    }

    pub(super) fn finish(&mut self, pair: Pair, finish: &Finish, start: &Start) {
        let subject = &pair.name(self.board);
        if let Err(fault) = self.evidence(pair, finish) {
            self.false_evidence(subject, fault);
        }
        let measures = self.scope.measures(pair.vacant, Some(pair.finish));
        let impossible = finish.verdict == VerdictKind::Impossible;
        for field in Field::of(Subject::Pair) {
            let (value, nothing, name) = (finish.get(field), Value::if_impossible(field.kind()), field.name());
            self.presence(subject, field, measures.gives(field) && (!impossible || nothing.is_some()), &value);
            self.audit.figures += usize::from(!impossible && is_figure(field, &value));
            match (finish.verdict, value.known().zip(nothing).map(|(value, nothing)| *value == nothing)) {
                (VerdictKind::Impossible, Some(false)) => {
                    self.fault(subject, format!("it is impossible, but has {name}"))
                }
                (VerdictKind::Solvable, Some(true)) => {
                    self.fault(subject, format!("it is solvable, but has no {name}"))
                }
                _ => {}
            }
        }
        self.limit(subject, finish.has_gap(), finish.limit);
        match (finish.shortest_at_least, finish.shortest_at_most) {
            (None, None) => {}
            _ if !finish.shortest.is_unknown() => {
                self.fault(subject, "it has bounds on shortest, but shortest is not null")
            }
            (Some(at_least), Some(at_most)) if at_least >= at_most => {
                self.fault(subject, format!("shortest_at_least is {at_least}, which is not below shortest_at_most"));
            }
            _ => self.audit.figures += 1,
        }
        self.games(subject, (pair.start(self.board), Some(pair.goal())), |field| finish.get(field));
        if finish.finishing_sweep.known().zip(finish.sweep.known()).is_some_and(|(last, longest)| last > longest) {
            self.fault(subject, "its finishing_sweep is longer than its sweep");
        }
        if let Some(odds) = finish.odds.known().filter(|odds| !(0.0..=1.0 + 1e-9).contains(*odds)) {
            self.fault(subject, format!("odds of {odds} are not between 0 and 1"));
        }
        if finish.winning.known().zip(start.reachable.known()).is_some_and(|(winning, reachable)| winning > reachable) {
            self.fault(subject, "it has more winning positions than its start has reachable ones");
        }
        if let Some(levels) = finish.levels.known().filter(|_| !impossible) {
            self.levels(subject, levels, (1, pair.start(self.board).len()), "winning", &finish.winning);
        }
    }

    fn games(&mut self, subject: &str, problem: (Position, Option<Goal>), get: impl Fn(Field) -> Measured<Value>) {
        match check_games(self.board, problem, |field| get(field).known().cloned()) {
            Ok(replayed) => self.audit.solutions += replayed,
            Err(fault) => self.false_evidence(subject, fault),
        }
    }

    /// Checks that a verdict has the evidence of its kind and no other, and that the evidence holds.
    fn evidence(&mut self, pair: Pair, finish: &Finish) -> Result<(), String> {
        use {ReasonKind::*, VerdictKind::*};
        match (finish.verdict, &finish.solution, finish.reason, &finish.pagoda) {
            (Solvable, Some(text), None, None) => {
                self.audit.solutions += 1;
                return self.solution(pair, text, finish);
            }
            (Impossible, None, Some(Pagoda), Some(weights)) => {
                self.audit.pagodas += 1;
                return self.pagoda(pair, weights);
            }
            (Impossible, None, Some(Class), None) => {
                self.audit.classes += 1;
                if pair.passes_class_test(self.board) {
                    return Err("its reason is class, but start and finish are in one class".to_owned());
                }
            }
            (Impossible, None, Some(Exhaustion), None) => self.audit.exhaustions += 1,
            (Unknown, None, None, None) => self.audit.unknown += 1,
            (Solvable, None, ..) => return Err("it is solvable, but has no solution".to_owned()),
            (Impossible, _, None, _) => return Err("it is impossible, but has no reason".to_owned()),
            (Impossible, _, Some(Pagoda), None) => return Err("its reason is pagoda, but it has no weights".to_owned()),
            _ => return Err("it has a solution, reason or pagoda that does not go with its verdict".to_owned()),
        }
        Ok(())
    }

    fn solution(&self, pair: Pair, text: &str, finish: &Finish) -> Result<(), String> {
        let board = self.board;
        let solution =
            Solution::from_standard(board, text).ok_or("its solution is not a list of this board's jumps")?;
        let end = solution.replay(board, pair.start(board)).map_err(|error| format!("in its solution, {error}"))?;
        let moves = solution.moves().count();
        let stated = finish.shortest.known().map(|&moves| ("shortest", moves));
        match stated.or(finish.shortest_at_most.map(|moves| ("shortest_at_most", moves))) {
            _ if end != pair.finish.into() => Err(format!("its solution leaves {}", board.hole_names(end).join(", "))),
            Some((field, stated)) if stated as usize != moves => {
                Err(format!("{field} is {stated}, but its solution has {moves} moves"))
            }
            _ => Ok(()),
        }
    }

    fn pagoda(&self, pair: Pair, named: &IndexMap<String, i64>) -> Result<(), String> {
        let board = self.board;
        let mut weights = vec![0; board.hole_count()];
        for (name, &weight) in named {
            weights[board.hole(name).map_err(|error| format!("in its pagoda, {error}"))?.index()] = weight;
        }
        let pagoda = Pagoda::new(board, weights).ok_or("its weights are not a pagoda: some jump raises their total")?;
        if pagoda.refutes(pair.start(board), pair.goal()) {
            return Ok(());
        }
        let (start, goal) = (pagoda.total(pair.start(board)), pagoda.least(pair.goal()));
        Err(format!("its pagoda proves nothing: the start totals {start} and the finish {goal}"))
    }

    fn presence(&mut self, subject: &str, field: Field, expected: bool, value: &Measured<Value>) {
        let field = field.name();
        match (expected, value.is_absent()) {
            (true, true) => self.fault(subject, format!("{field} is asked for, but absent")),
            (false, false) => self.fault(subject, format!("{field} should be absent")),
            _ => {}
        }
    }

    fn limit(&mut self, subject: &str, has_gap: bool, limit: Option<Limit>) {
        if has_gap && limit.is_none() {
            self.fault(subject, "something is unknown, but no limit is named");
        }
    }

    /// Checks that `levels` run from `most` pegs down to `fewest` and add up to `count`.
    fn levels(
        &mut self,
        subject: &str,
        levels: &[Level],
        (fewest, most): (u32, u32),
        field: &str,
        count: &Measured<Count>,
    ) {
        let occupied = levels.iter().filter(|level| !level.positions.is_zero());
        let mut sum = Count::default();
        levels.iter().for_each(|level| sum += &level.positions);
        if !occupied.map(|level| level.pegs).eq((fewest..=most).rev()) {
            self.fault(subject, format!("its levels do not run from {most} pegs down to {fewest}"));
        } else if count.known().is_some_and(|count| *count != sum) {
            self.fault(subject, format!("its levels add up to {sum}, which is not {field}"));
        }
        let symmetries = self.board.symmetries().len() as f64;
        let is_odd = |level: &&Level| {
            if !self.board.knows_symmetries() {
                return !level.distinct.is_zero();
            }
            level.distinct > level.positions
                || level.positions.to_f64() > level.distinct.to_f64() * symmetries * (1.0 + 1e-9)
        };
        if let Some(level) = levels.iter().find(is_odd) {
            self.fault(subject, format!("at {} pegs, distinct does not fit positions", level.pegs));
        }
    }
}

/// Checks the endings of a start of so many `pegs` against themselves and its other fields.
fn check_endings(start: &Start, pegs: u32, endings: &[Ending]) -> Result<(), String> {
    let sum = |counts: &mut dyn Iterator<Item = &Count>| {
        let mut sum = Count::default();
        counts.for_each(|count| sum += count);
        sum
    };
    let is_odd = |row: &&Ending| {
        row.stuck > row.games || row.games > row.sequences || row.stuck.is_zero() != row.games.is_zero()
    };
    let games = sum(&mut endings.iter().map(|row| &row.games));
    let solutions = sum(&mut start.finishes.iter().filter_map(|finish| finish.solutions.known()));
    if !endings.iter().map(|row| row.pegs).eq((start.fewest_pegs..=pegs).rev()) {
        Err(format!("its endings do not run from {pegs} pegs down to {}", start.fewest_pegs))
    } else if let Some(row) = endings.iter().find(is_odd).or(endings.last().filter(|row| row.games != row.sequences)) {
        Err(format!("at {} pegs, its endings' sequences, stuck and games do not fit each other", row.pegs))
    } else if start.games.known().is_some_and(|stated| *stated != games) {
        Err(format!("its endings add up to {games}, which is not games"))
    } else if endings.last().is_some_and(|row| solutions > row.games) {
        Err("its finishes have more solutions than it has games that leave one peg".to_owned())
    } else {
        Ok(())
    }
}

/// Whether it is a single number that only another run can confirm.
fn is_figure(field: Field, value: &Measured<Value>) -> bool {
    value.known().is_some() && matches!(field.kind(), Kind::Count | Kind::Number | Kind::Chance)
}

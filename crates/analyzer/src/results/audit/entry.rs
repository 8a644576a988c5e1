//! The checks of one start or one pair, which are the same in an analysis and for a single position.

use std::fmt::Display;

use pegsol_checker::{Claim, Statement};
use pegsol_core::{Board, Goal, Position};

use super::{Audit, deep::Stated};
use crate::model::{
    Bounds, Count, Ending, Fewest, Field, Figures, Level, Limit, Measured, Pair, Reason, Subject, Value, Verdict,
    check_games, check_verdict,
};

pub(super) struct Auditor<'a> {
    pub board: &'a Board,
    /// What its faults are about, such as `d4 to d1`.
    pub subject: &'a str,
    pub audit: &'a mut Audit,
}

/// The jump sequences from a start that leave so many `pegs`, if its `figures` have them.
pub(super) fn sequences_to(figures: &Figures, pegs: u32) -> Option<Count> {
    Some(figures.endings.known()?.iter().filter(|row| row.pegs == pegs).map(|row| &row.sequences).sum())
}

impl Auditor<'_> {
    pub fn fault(&mut self, fault: impl Display) {
        self.audit.faults.push(format!("{}: {fault}", self.subject));
    }

    fn false_evidence(&mut self, fault: impl Display) {
        self.audit.add_false_evidence(format!("{}: {fault}", self.subject));
    }

    fn claim(&mut self, start: Position, is_verdict: bool, statement: Option<Statement>) {
        if let (Some(claims), Some(statement)) = (&mut self.audit.claims, statement) {
            let claim = Claim { board: self.board.clone(), start, statement };
            claims.push(Stated { subject: self.subject.to_owned(), claim, is_verdict });
        }
    }

    pub fn limit(&mut self, has_gap: bool, limit: Option<Limit>) {
        if has_gap && limit.is_none() {
            self.fault("something is unknown, but no limit is named");
        }
    }

    pub fn start(&mut self, start: Position, figures: &Figures, fewest: Option<Fewest>) {
        let (pegs, fewest) = (start.len(), fewest.map(|fewest| fewest.pegs));
        self.count_figures(Subject::Start, figures);
        self.audit.figures += usize::from(fewest > Some(1));
        self.games((start, None), figures);
        self.claim(start, false, figures.reachable.known().map(|count| Statement::Reachable(count.to_string())));
        if let Some(fewest) = fewest.filter(|fewest| !(pegs.min(1)..=pegs).contains(fewest)) {
            self.fault(format!("fewest_pegs is {fewest}, but the start has {pegs} pegs"));
        }
        let least = fewest.unwrap_or(1);
        if let Some(stuck) = figures.most_pegs_stuck.known().filter(|stuck| !(least..=pegs).contains(stuck)) {
            self.fault(format!("most_pegs_stuck is {stuck}, which is not between {least} and {pegs}"));
        }
        if figures.reachable.known().is_some_and(Count::is_zero) {
            self.fault("reachable is 0, but the start itself is reachable");
        }
        if let Some(levels) = figures.reachable_levels.known() {
            let last = levels.iter().rfind(|level| !level.positions.is_zero()).map_or(least, |level| level.pegs);
            self.levels(levels, (fewest.unwrap_or(last), pegs), "reachable", &figures.reachable);
        }
        if let Some(endings) = figures.endings.known() {
            let last = endings.last().map_or(least, |row| row.pegs);
            self.endings(endings, (fewest.unwrap_or(last), pegs), &figures.games);
        }
    }

    pub fn pair(
        &mut self,
        (pair, max_moves): (Pair, Option<u32>),
        verdict: &Verdict,
        figures: &Figures,
        of_start: &Figures,
    ) {
        let (start, goal) = pair.ends(self.board);
        *match verdict {
            Verdict::Solvable(_) => &mut self.audit.solutions,
            Verdict::Impossible(Reason::Class) => &mut self.audit.classes,
            Verdict::Impossible(Reason::Pagoda(_)) => &mut self.audit.pagodas,
            Verdict::Impossible(Reason::Exhaustion) => &mut self.audit.exhaustions,
            Verdict::Unknown(_) => &mut self.audit.unknown,
        } += 1;
        if let Err(fault) = check_verdict(self.board, (start, goal), verdict) {
            self.false_evidence(fault);
        }
        self.games((start, Some(goal)), figures);
        for field in Field::of(Subject::Pair) {
            let is_nothing =
                figures.get(field).known().map(|value| Some(value) == Value::if_impossible(field.kind()).as_ref());
            match (verdict, is_nothing) {
                (Verdict::Impossible(_), Some(false)) => {
                    self.fault(format!("it is impossible, but has {}", field.name()))
                }
                (Verdict::Solvable(_), Some(true)) => {
                    self.fault(format!("it is solvable, but has no {}", field.name()))
                }
                _ => {}
            }
        }
        if let Some(reason) = verdict.reason() {
            let statement =
                max_moves.map_or(Statement::Impossible(goal), |most| Statement::AtLeast(goal, most.saturating_add(1)));
            return self.claim(start, true, (*reason == Reason::Exhaustion).then_some(statement));
        }
        self.claim(start, false, figures.solutions.known().map(|count| Statement::Solutions(goal, count.to_string())));
        self.claim(start, false, figures.shortest.bounds().map(|bounds| Statement::AtLeast(goal, bounds.at_least)));
        self.count_figures(Subject::Pair, figures);
        self.shortest(&figures.shortest, verdict.moves());
        if figures.finishing_sweep.known().zip(figures.sweep.known()).is_some_and(|(last, longest)| last > longest) {
            self.fault("its finishing_sweep is longer than its sweep");
        }
        if figures.unordered_solutions.known().zip(figures.solutions.known()).is_some_and(|(sets, all)| sets > all) {
            self.fault("it has more solutions up to order than solutions");
        }
        if let Some(odds) = figures.odds.known().filter(|odds| !(0.0..=1.0 + 1e-9).contains(*odds)) {
            self.fault(format!("odds of {odds} are not between 0 and 1"));
        }
        if figures.winning.known().zip(of_start.reachable.known()).is_some_and(|(winning, all)| winning > all) {
            self.fault("it has more winning positions than its start has reachable ones");
        }
        if let Some(levels) = figures.levels.known() {
            self.levels(levels, (goal.pegs(), start.len()), "winning", &figures.winning);
        }
    }

    /// Counts the single numbers, which have no evidence.
    fn count_figures(&mut self, subject: Subject, figures: &Figures) {
        let is_stated = |field: &Field| matches!(figures.get(*field), Measured::Known(_) | Measured::Between(_));
        self.audit.figures += Field::of(subject).filter(|field| field.kind().is_number()).filter(is_stated).count();
    }

    fn games(&mut self, problem: (Position, Option<Goal>), figures: &Figures) {
        match check_games(self.board, problem, |field| figures.get(field).known().cloned()) {
            Ok(replayed) => self.audit.solutions += replayed,
            Err(fault) => self.false_evidence(fault),
        }
    }

    /// Checks the fewest moves against the `moves` of the solution.
    fn shortest(&mut self, shortest: &Measured<u32>, moves: Option<u32>) {
        let Some(Bounds { at_least, at_most }) = shortest.bounds() else { return };
        if let Some(stated) = at_most.filter(|_| at_most != moves) {
            let field = if shortest.is_unknown() { "shortest_at_most" } else { "shortest" };
            let shown =
                moves.map_or("there is no solution".to_owned(), |moves| format!("its solution has {moves} moves"));
            self.false_evidence(format!("{field} is {stated}, but {shown}"));
        } else if shortest.is_unknown() && moves.is_some_and(|moves| at_least >= moves) {
            self.fault(format!("shortest_at_least is {at_least}, which is not below shortest_at_most"));
        }
    }

    /// Checks that `levels` run from `most` pegs down to `fewest` and add up to `count`.
    fn levels(&mut self, levels: &[Level], (fewest, most): (u32, u32), field: &str, count: &Measured<Count>) {
        let occupied = levels.iter().filter(|level| !level.positions.is_zero());
        let sum: Count = levels.iter().map(|level| &level.positions).sum();
        if !occupied.map(|level| level.pegs).eq((fewest..=most).rev()) {
            self.fault(format!("its levels do not run from {most} pegs down to {fewest}"));
        } else if count.known().is_some_and(|count| *count != sum) {
            self.fault(format!("its levels add up to {sum}, which is not {field}"));
        }
        let symmetries = self.board.symmetries().len() as f64;
        let fits = |level: &Level| match (&level.distinct, self.board.knows_symmetries()) {
            (Some(distinct), true) => {
                *distinct <= level.positions
                    && level.positions.to_f64() <= distinct.to_f64() * symmetries * (1.0 + 1e-9)
            }
            (distinct, is_needed) => distinct.is_none() && !is_needed,
        };
        if let Some(level) = levels.iter().find(|level| !fits(level)) {
            self.fault(format!("at {} pegs, distinct does not fit positions", level.pegs));
        }
    }

    /// Checks that `endings` run from `most` pegs down to `fewest`, fit each other and add up to `games`.
    fn endings(&mut self, endings: &[Ending], (fewest, most): (u32, u32), games: &Measured<Count>) {
        let is_odd = |row: &&Ending| {
            row.stuck > row.games || row.games > row.sequences || row.stuck.is_zero() != row.games.is_zero()
        };
        let sum: Count = endings.iter().map(|row| &row.games).sum();
        if !endings.iter().map(|row| row.pegs).eq((fewest..=most).rev()) {
            self.fault(format!("its endings do not run from {most} pegs down to {fewest}"));
        } else if let Some(row) =
            endings.iter().find(is_odd).or(endings.last().filter(|row| row.games != row.sequences))
        {
            self.fault(format!("at {} pegs, its endings' sequences, stuck and games do not fit each other", row.pegs));
        } else if games.known().is_some_and(|stated| *stated != sum) {
            self.fault(format!("its endings add up to {sum}, which is not games"));
        }
    }
}

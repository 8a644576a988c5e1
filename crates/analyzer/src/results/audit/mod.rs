//! Rechecking results with core's checkers, and that they agree with themselves.

mod analysis;
mod deep;
mod entry;

use pegsol_core::Goal;
use serde::Serialize;

pub use self::deep::{ClaimCounts, Recheck};
use self::{deep::Stated, entry::Auditor};
use super::{analysis::Analysis, json::SolvedLine, solved::Solved};
use crate::{model::Verdict, runtime::Error};

/// What rechecking some results found.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Audit {
    /// A sentence for each thing that is wrong.
    pub faults: Vec<String>,
    /// The first of those that is a solution or a proof which does not hold.
    #[serde(skip)]
    pub false_evidence: Option<String>,
    /// Solutions that were replayed.
    pub solutions: usize,
    /// Class proofs that were rechecked.
    pub classes: usize,
    /// Pagodas that were rechecked.
    pub pagodas: usize,
    /// Proofs by exhaustion, which only a [`recheck`](Self::recheck) can confirm.
    pub exhaustions: usize,
    /// Counts, odds, fewest moves and fewest pegs above 1. They were checked only against each other.
    pub figures: usize,
    /// Pairs without a verdict.
    pub unknown: usize,
    /// In a [deep](Self::deep) one: what is stated without evidence.
    #[serde(skip)]
    claims: Option<Vec<Stated>>,
}

/// Rechecks every solution, class and pagoda, and that the analysis agrees with itself and its request.
pub fn audit(analysis: &Analysis) -> Audit {
    let mut audit = Audit::default();
    audit.add_analysis(analysis);
    audit
}

impl Audit {
    /// Rechecks one more result of `pegsol solve`.
    pub fn add_line(&mut self, line: &SolvedLine) {
        let subject = line.level.map_or("the position".to_owned(), |level| format!("level {level}"));
        line.flaws.iter().for_each(|flaw| self.add_false_evidence(format!("{subject}: {flaw}")));
        match &line.solved {
            Some(solved) => self.add_solved(&subject, solved),
            None => self.unknown += 1,
        }
    }

    /// Rechecks one more position, which its faults call `subject`.
    pub(crate) fn add_solved(&mut self, subject: &str, solved: &Solved) {
        let (board, problem) = (solved.board(), solved.problem);
        let counts_pegs = !matches!(problem.goal, Goal::Pattern(_));
        let mut auditor = Auditor { board, subject, audit: self };
        auditor.start(problem.start, solved, solved.fewest);
        // Without the fewest pegs, "impossible" is only said of games within the limit on the moves.
        let max_moves = problem.max_moves.filter(|_| solved.fewest.is_none());
        auditor.pair((problem.pair(board), max_moves), &solved.verdict, solved, solved);
        let is_open = matches!(solved.verdict, Verdict::Unknown(_)) || solved.winning_first_jumps.is_unknown();
        auditor.limit(is_open || solved.has_gap(), solved.limit);
        if let Some(most) = problem.max_moves.filter(|&most| solved.verdict.moves() > Some(most)) {
            auditor.fault(format!("its solution has more than {most} moves"));
        }
        if let Some(fewest) = solved
            .fewest
            .filter(|it| solved.verdict.reason().is_none() || counts_pegs && it.pegs <= problem.goal.pegs())
        {
            auditor.fault(format!("fewest_pegs is {}, which does not fit its verdict", fewest.pegs));
        }
        let needs_a_jump = solved.verdict.moves() > Some(0);
        let most = solved.first_jumps().filter(|_| solved.verdict.reason().is_none()).unwrap_or(0);
        if let Some(winning) =
            solved.winning_first_jumps.known().filter(|it| !(needs_a_jump.into()..=most).contains(*it))
        {
            auditor.fault(format!("winning_first_jumps is {winning}, which does not fit its verdict and its jumps"));
        }
        if let Some((solutions, games)) = solved.solutions.known().zip(entry::sequences_to(solved, problem.goal.pegs()))
            && (*solutions > games || *solutions < games && counts_pegs)
        {
            auditor.fault(format!("it has {solutions} solutions, but {games} jump sequences leave so many pegs"));
        }
    }

    fn add_false_evidence(&mut self, fault: String) {
        self.false_evidence.get_or_insert_with(|| fault.clone());
        self.faults.push(fault);
    }

    /// Refuses the results in the file called `name` if they have a fault.
    pub(crate) fn refuse_faults(&self, name: &str) -> Result<(), Error> {
        let Some(fault) = self.faults.first() else { return Ok(()) };
        Err(Error::Problem(format!(
            "{name} is not valid: {fault}; `pegsol verify` lists its faults, so correct it or move it away"
        )))
    }
}

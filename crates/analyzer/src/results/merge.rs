//! One analysis from several.

use super::{analysis::Analysis, audit::audit};
use crate::{facts::Facts, model::Limit, runtime::Error};

/// Every verdict and figure of some analyses of one board, and the tightest bounds. Each comes with what to call it in
/// a message. The result does not depend on their order, except that the board has its first name.
///
/// # Errors
///
/// If there are none, one fails its [`audit`], they are of different boards, or two contradict each other.
pub fn merge(sources: &[(String, Analysis)]) -> Result<Analysis, Error> {
    let (first_name, first) = sources.first().ok_or(Error::Problem("there is no analysis to merge".into()))?;
    for (name, analysis) in sources {
        if analysis.board != first.board {
            let (one, other) = (Error::board(&first.board), Error::board(&analysis.board));
            return Err(Error::Problem(format!(
                "{first_name} and {name} are of different boards, {one} and {other}; merge those of each board apart"
            )));
        }
        audit(analysis).refuse_faults(name)?;
    }
    let all: Vec<&Analysis> = sources.iter().map(|(_, analysis)| analysis).collect();
    join(&all).map_err(|what| {
        let later = Vec::from_iter(0..all.len()).partition_point(|&last| join(&all[..=last]).is_ok());
        let earlier = (0..later).find_map(|at| Some((sources[at].0.clone(), join(&[all[at], all[later]]).err()?)));
        // It may take several together, as when each has the solutions of some finishes.
        let together = || (Vec::from_iter(sources[..later].iter().map(|it| &*it.0)).join(" with "), what);
        let (earlier, what) = earlier.unwrap_or_else(together);
        Error::Contradiction { sources: [earlier, sources[later].0.clone()], what }
    })
}

/// `Err` says how they contradict each other.
fn join(analyses: &[&Analysis]) -> Result<Analysis, String> {
    let scope_of = |analysis: &Analysis| analysis.scope().map_err(|error| error.to_string());
    let (mut facts, mut scope) = (Facts::new(&analyses[0].board), scope_of(analyses[0])?);
    let (mut longest_run, mut notices) = (&analyses[0].run, Vec::new());
    for analysis in analyses {
        scope.join(&scope_of(analysis)?);
        analysis.facts().try_for_each(|fact| facts.add(fact)).map_err(|contradiction| contradiction.0)?;
        longest_run = if analysis.run.seconds > longest_run.seconds { &analysis.run } else { longest_run };
        let fresh: Vec<_> = analysis.notices.iter().filter(|notice| !notices.contains(*notice)).cloned().collect();
        notices.extend(fresh);
    }
    let joined = Analysis::of(&facts, &scope, Limit::Interrupted, longest_run.clone()).map_err(|it| it.to_string())?;
    audit(&joined).faults.into_iter().next().map_or(Ok(Analysis { notices, ..joined }), Err)
}

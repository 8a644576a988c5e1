//! The memory that a job's results take, which counts towards its bound like the engines' tables.

use crate::{
    model::{Field, Kind, Pair, Scope, Subject},
    runtime::{Control, Error},
};

/// The program itself and its threads.
const PROGRAM: u64 = 12 << 20;
/// The bytes of one copy of an analysis, measured on triangles and rectangles of over 100 holes: for each pair, for
/// each jump of a solution, and for each row of a table by number of pegs.
const PER_PAIR: u64 = size_of::<crate::results::Finish>() as u64 + 32;
const PER_JUMP: u64 = 10;
const PER_ROW: u64 = 160;
/// How many copies exist at once, as structs, as text and as facts. A folder adds its own analysis, the one that this
/// replaces, and the report.
const COPIES_IN_MEMORY: u64 = 2;
const COPIES_WITH_A_FOLDER: u64 = 5;

/// `control` with what is left for the engines once the results of `scope` have their share.
///
/// # Errors
///
/// If the bound cannot hold the results alone.
pub(super) fn reserve_for_results(scope: &Scope, has_folder: bool, control: &Control) -> Result<Control, Error> {
    let one_copy = result_bytes(scope);
    let least = PROGRAM + one_copy * if has_folder { COPIES_WITH_A_FOLDER } else { COPIES_IN_MEMORY };
    if least > control.memory() {
        return Err(Error::Memory { needed: least, allowed: control.memory() });
    }
    // While the engines run there are only the facts. The other copies are made afterwards.
    Ok(control.clone().with_memory(control.memory() - one_copy))
}

fn result_bytes(scope: &Scope) -> u64 {
    let board = scope.board();
    let of_start = |vacant| {
        let (finishes, measures) = (scope.finishes(vacant), scope.measures(vacant, None));
        let jumps = u64::from(board.complement(vacant).len());
        let per_jump = |field: Field| match field.kind() {
            Kind::Game => PER_JUMP,
            kind if kind.is_table() => PER_ROW,
            _ => 0,
        };
        let of = |subject| jumps * measures.fields(subject).map(per_jump).sum::<u64>();
        let in_class =
            finishes.holes().filter(|&finish| Pair::new(vacant, finish).passes_class_test(board)).count() as u64;
        PER_PAIR * (1 + u64::from(finishes.len()))
            + of(Subject::Start)
            + in_class * (jumps * PER_JUMP + of(Subject::Pair))
    };
    scope.vacancies().into_iter().map(of_start).sum()
}

//! One census on several ranks, each of which is a thread with a pool of its own.

use std::{
    path::Path,
    sync::{
        Arc, Barrier, Mutex,
        mpsc::{Receiver, Sender, channel},
    },
    thread,
};

use super::{
    checkpoints::{dense, scratch, small_game, stopping_after},
    run,
};
use crate::{
    engines::{
        Finding, Question,
        census::{attempt::Tuning, layout::Split, serve_censuses},
        plain_count::for_random_games,
    },
    model::Limit,
    runtime::{Control, Halt, Ranks, lock},
};

/// A queue of messages for each sender and receiver.
type Wire = (Sender<Vec<u8>>, Mutex<Receiver<Vec<u8>>>);

struct Threads {
    rank: usize,
    wires: Arc<Vec<Vec<Wire>>>,
    meeting: Arc<Barrier>,
}

impl Threads {
    fn receive(&self, from: usize) -> Vec<u8> {
        lock(&self.wires[from][self.rank].1).recv().unwrap()
    }
}

impl Ranks for Threads {
    fn rank(&self) -> usize {
        self.rank
    }

    fn count(&self) -> usize {
        self.wires.len()
    }

    fn all_gather(&self, message: &[u8]) -> Vec<Vec<u8>> {
        self.meeting.wait();
        self.wires[self.rank].iter().for_each(|wire| wire.0.send(message.to_vec()).unwrap());
        (0..self.count()).map(|from| self.receive(from)).collect()
    }

    fn transfer(&self, sends: &[(usize, &[u8])], receives: &mut [(usize, &mut [u8])]) {
        sends.iter().for_each(|(to, bytes)| self.wires[self.rank][*to].0.send(bytes.to_vec()).unwrap());
        receives.iter_mut().for_each(|(from, buffer)| buffer.copy_from_slice(&self.receive(*from)));
    }
}

/// Rank 0 has this `tuning` and `control`, and the others the usual ones.
fn run_on(
    count: usize,
    question: &Question,
    (tuning, control): (Tuning, Control),
    scratch: Option<&Path>,
) -> (Vec<Finding>, Result<(), Halt>) {
    let wire = |_| Some(channel()).map(|(sender, receiver)| (sender, receiver.into())).unwrap();
    let (wires, meeting) =
        (Arc::new((0..count).map(|_| (0..count).map(wire).collect()).collect()), Arc::new(Barrier::new(count)));
    let rank = |rank| Arc::new(Threads { rank, wires: Arc::clone(&wires), meeting: Arc::clone(&meeting) });
    let pool = || rayon::ThreadPoolBuilder::new().num_threads(2).build().unwrap();
    thread::scope(|scope| {
        for control in (1..count).map(|number| Control::default().with_ranks(rank(number))) {
            scope.spawn(move || pool().install(|| serve_censuses(&control)).unwrap());
        }
        let outcome = pool().install(|| run(question, tuning, &control.with_ranks(rank(0)), scratch));
        rank(0).dismiss();
        outcome
    })
}

#[test]
fn any_number_of_ranks_agrees_with_a_plain_count() {
    for_random_games(60, 12_000, |game, random, case| {
        let question @ Question { board, start, .. } = &game.question;
        let dense = Split::dense(board, *start, random.usize(6..=12)).filter(|split| split.high.len() < 16);
        let tuning = Tuning {
            split: dense.filter(|_| random.bool()).or_else(|| Some(Split::sparse(board, *start, random.usize(..7)))),
            keep_first: Some(random.bool()),
            chunk_budget: random.bool().then_some(4096),
            leaves_per_program: if random.u8(..8) == 0 { 100 } else { u64::MAX },
            ..Tuning::default()
        };
        let (found, result) = run_on(random.usize(2..=4), question, (tuning, Control::default()), None);
        result.expect(case);
        game.assert_agrees(&found, case);
    });
}

#[test]
fn a_census_resumes_with_any_other_number_of_ranks() {
    let (game, (_folder, scratch)) = &(small_game(), scratch());
    let run_for = |ranks, steps| {
        let (control, heard) = stopping_after(steps);
        let outcome = run_on(ranks, &game.question, (dense(&game.question), control), Some(scratch));
        (outcome, lock(&heard).steps)
    };
    let whole = run_for(1, usize::MAX).1;
    for [before, after] in [[3, 1], [1, 4], [4, 2]] {
        for steps in [whole / 5, whole - 8] {
            assert!(matches!(run_for(before, steps).0.1, Err(Halt::Limit(Limit::Interrupted))));
            let ((found, result), rest) = run_for(after, usize::MAX);
            result.unwrap();
            game.assert_agrees(&found, "resumed");
            assert!(rest <= whole - steps + 5 && !scratch.exists(), "{rest} of {whole} steps after {steps}");
        }
    }
}

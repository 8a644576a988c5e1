//! The censuses that count games or hand over positions, against plain counts.

use std::{
    collections::{BTreeMap, BTreeSet},
    fs,
    path::Path,
};

use fastrand::Rng;
use pegsol_core::Position;

use super::checkpoints::{copy_fixture, dense, only_entry, scratch, small_game, stopping_after};
use crate::{
    engines::{
        Finding, Question,
        census::{
            attempt::{Census, Tuning},
            layout::Split,
            position_set::PositionSet,
            storage::{Purpose, StoredQuestion},
        },
        plain_count::{PlainGame, collect, for_random_games},
    },
    model::{Count, Ending, Field, Value, check_games},
    runtime::{Control, Error, Halt},
};

const MOST_POSITIONS: usize = 6000;

fn plain_endings(game: &PlainGame) -> Vec<Ending> {
    let ending = |level: &[Position]| {
        let (sequences, stuck, games) = Default::default();
        let mut ending = Ending { pegs: level[0].len(), sequences, stuck, games };
        for &position in level {
            ending.sequences += &game.ways[&position].0;
            if game.children(position).is_empty() {
                ending.stuck += &Count::from(1);
                ending.games += &game.ways[&position].0;
            }
        }
        ending
    };
    game.reachable.chunk_by(|a, b| a.len() == b.len()).map(ending).collect()
}

fn random_tuning(Question { board, start, .. }: &Question, random: &mut Rng) -> Tuning {
    let dense = Split::dense(board, *start, random.usize(8..=16)).filter(|split| split.high.len() < 20);
    let split = dense.filter(|_| random.u8(..4) > 0).or(Some(Split::sparse(board, *start, random.usize(..7))));
    Tuning { split, chunk_budget: (random.u8(..4) == 0).then_some(4096), ..Tuning::default() }
}

/// Counts the games, and checks them unless the census is stopped.
fn count_games(
    game: &PlainGame,
    tuning: Tuning,
    control: &Control,
    scratch: Option<&Path>,
    case: &str,
) -> Result<(), Halt> {
    let (question, endings, mut games) = (&game.question, plain_endings(game), Count::default());
    let asked = StoredQuestion::for_purpose(question, Purpose::Games);
    let (found, result) =
        collect(|found| Census { tuning, scratch, ..Census::new(question, asked, control, found) }.run());
    result?;
    let Some(Finding::OfStart(values)) = found.last() else { panic!("{case}: {found:?}") };
    endings.iter().for_each(|ending| games += &ending.games);
    assert_eq!((&values[&Field::Endings], &values[&Field::Games]), (&Value::Endings(endings), &games.into()), "{case}");
    let checked = check_games(&question.board, (question.start, None), |field| values.get(&field).cloned());
    assert_eq!(checked, Ok(1), "{case}");
    Ok(())
}

#[test]
fn games_agree_with_a_plain_count() {
    for_random_games(150, MOST_POSITIONS, |game, random, case| {
        count_games(&game, random_tuning(&game.question, random), &Control::default(), None, case).unwrap();
    });
}

/// Counts the games of a small English position, and stops after so many layers. Also gives the layers reported.
fn count_games_for(layers: usize, scratch: &Path) -> (Result<(), Halt>, usize) {
    let (game, (control, heard)) = (small_game(), stopping_after(layers));
    let result = count_games(&game, dense(&game.question), &control, Some(scratch), "resumed");
    (result, heard.lock().unwrap().steps)
}

#[test]
fn a_stopped_count_of_games_carries_on() {
    let (_folder, scratch) = &scratch();
    let whole = count_games_for(usize::MAX, scratch).1;
    for layers in (1..whole - 1).step_by(3) {
        assert!(count_games_for(layers, scratch).0.is_err());
        assert!(fs::read(only_entry(scratch).join("checkpoint")).unwrap().starts_with(b"pegsol-census 4 "));
        let (result, rest) = count_games_for(usize::MAX, scratch);
        assert!(result.is_ok() && rest <= whole - layers + 2, "{rest} of {whole} after {layers}");
    }
}

#[test]
fn a_version_2_checkpoint_opens() {
    let (_folder, scratch) = &scratch();
    let whole = count_games_for(usize::MAX, scratch).1;
    copy_fixture(2, scratch);
    let (result, rest) = count_games_for(usize::MAX, scratch);
    assert!(result.is_ok() && rest + 5 < whole && !scratch.exists(), "{rest} of {whole}");
}

type Least<'a> = &'a dyn Fn(&Position) -> Position;

fn assert_holds(set: &PositionSet, expected: &BTreeSet<Position>, others: &BTreeSet<Position>, least: Least) {
    let (mut all, mut distinct) = (Vec::new(), Vec::new());
    set.for_each(|batch| Ok::<_, Error>(batch).map(|batch| all.extend_from_slice(batch))).unwrap();
    set.for_each_distinct(|batch| Ok::<_, Error>(batch).map(|batch| distinct.extend_from_slice(batch))).unwrap();
    let mut distinct: Vec<_> = distinct.iter().map(least).collect();
    all.sort_unstable();
    distinct.sort_unstable();
    assert!(all.iter().eq(expected));
    assert!(distinct.iter().eq(&expected.iter().map(least).collect::<BTreeSet<_>>()));
    assert_eq!((set.len(), set.distinct_len()), (all.len() as u64, distinct.len() as u64));
    assert!(others.iter().all(|&position| set.contains(position).unwrap() == expected.contains(&position)));
}

#[test]
fn sets_hold_just_the_plain_positions() {
    let mut compared = 0;
    for_random_games(120, MOST_POSITIONS, |game, random, case| {
        let question @ Question { board, goals, .. } = &game.question;
        let reachable: BTreeSet<Position> = game.reachable.iter().copied().collect();
        // One hole changed gives another class, and a hole off the board no position at all.
        let changed = reachable
            .iter()
            .take(300)
            .map(|&pegs| pegs ^ Position::from_bits(1 << random.u32(..128).min(board.hole_count() as u32)));
        let others: BTreeSet<_> = changed.chain(reachable.iter().copied().step_by(3)).collect();
        for purpose in [Purpose::WinningSets, Purpose::ReachableSet] {
            let (mut sets, control) = (BTreeMap::new(), Control::default());
            let found = &mut |_| Ok(());
            let keep = &mut |goal, set| {
                sets.insert(goal, set);
                Ok(())
            };
            let census = Census::new(question, StoredQuestion::for_purpose(question, purpose), &control, found);
            Census { tuning: random_tuning(question, random), sets: Some(keep), ..census }.run().unwrap();
            let asked = if purpose == Purpose::ReachableSet { &goals[..1] } else { goals };
            for (number, &(goal, _)) in asked.iter().enumerate() {
                let expected = if purpose == Purpose::ReachableSet { &reachable } else { &game.winning(goal) };
                assert_eq!(sets.contains_key(&number), !expected.is_empty(), "{case}");
                if let Some(set) = sets.get(&number) {
                    assert_holds(set, expected, &others, &|&position| game.least_image(goal, position));
                    compared += 1;
                }
            }
        }
    });
    assert!(compared > 120, "only {compared} sets");
}

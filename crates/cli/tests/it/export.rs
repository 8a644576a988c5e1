//! `pegsol export`.

use std::{collections::BTreeSet, fs};

use crate::support::{pegsol, run, write};

/// The header's text and the words of a NumPy file that `arguments` export.
fn npy(arguments: &str) -> (String, Vec<u64>) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("positions.npy");
    pegsol(&[&arguments.split(' ').collect::<Vec<_>>()[..], &["--output", path.to_str().unwrap()]].concat()).exits(0);
    let bytes = fs::read(path).unwrap();
    let (header, data) = bytes[10..].split_at(u16::from_le_bytes([bytes[8], bytes[9]]).into());
    (
        String::from_utf8(header.to_vec()).unwrap(),
        data.as_chunks().0.iter().map(|&word| u64::from_le_bytes(word)).collect(),
    )
}

#[test]
fn the_central_game_has_its_published_positions() {
    let (header, mut all) = npy("export english --goal d4 --set winning");
    assert!(header.contains("'shape': (13428122,)") && all.len() == 13_428_122, "{header}");
    // A position wins just if its complement does.
    let full = (1 << 33) - 1;
    let sum = |positions: &[u64]| positions.iter().fold(0u64, |sum, &pegs| sum.wrapping_add(pegs.wrapping_mul(pegs)));
    let before = sum(&all);
    all.iter_mut().for_each(|pegs| *pegs ^= full);
    assert_eq!(sum(&all), before);
    assert_eq!(npy("export english --goal d4 --set winning --distinct").1.len(), 1_679_072);
}

#[test]
fn text_and_arrays_list_the_holes_in_one_order() {
    let ran = run("export 4x1 --vacant c1 --set reachable --output -").exits(0);
    assert_eq!(ran.stdout.lines().collect::<BTreeSet<_>>(), ["1101", "0011", "0100"].into());
    assert!(ran.stderr.contains("3 reachable positions, 15 B"), "{}", ran.stderr);
    assert_eq!(BTreeSet::from_iter(npy("export 4x1 --vacant c1 --set reachable").1), [0b1011, 0b1100, 0b0010].into());
}

#[test]
fn a_large_board_has_two_words_for_each_position() {
    let (header, words) = npy("export 9x9 --pegs a7,a8 --goal a9 --set winning");
    assert!(header.contains("'shape': (2, 2)"), "{header}");
    assert_eq!(words.chunks(2).collect::<BTreeSet<_>>(), [&[1 << 54 | 1 << 63, 0][..], &[0, 1 << 8]].into());
}

#[test]
fn a_lost_game_has_no_winning_positions() {
    assert_eq!(run("export french --set winning --output -").exits(1).stdout, "");
}

#[test]
fn an_export_that_fails_leaves_the_folder_as_it_was() {
    let folder = tempfile::tempdir().unwrap();
    let old = write(folder.path(), "old.npy", "old");
    pegsol(&["export", "french", "--vacant", "c1", "--set", "reachable", "--time-limit", "1ms", "--output", &old])
        .exits(3);
    let missing = folder.path().join("missing/new.npy");
    for (path, cause) in [(&*missing, "its folder does not exist"), (folder.path(), "is a directory")] {
        pegsol(&["export", "wiegleb", "--set", "reachable", "--output", path.to_str().unwrap()]).refuses(cause);
    }
    assert_eq!((fs::read_dir(folder.path()).unwrap().count(), fs::read_to_string(old).unwrap()), (1, "old".into()));
}

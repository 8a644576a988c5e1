//! Files of several positions.

use pegsol_core::read::{PackLevel, read_levels};

use super::*;

pub fn levels(text: impl AsRef<[u8]>) -> Vec<PackLevel> {
    let levels = read_levels(text.as_ref(), "test", &Options::default()).unwrap();
    let count = levels.len();
    let levels: Vec<PackLevel> = levels.collect();
    assert!(levels.iter().map(|level| level.number).eq(1..=count));
    levels
}

/// Each level as `name/target/holes/pegs`, with `!` and its line for a bad one.
fn summary(text: impl AsRef<[u8]>) -> String {
    let describe = |level: PackLevel| {
        let position = match level.reading {
            Ok(reading) => format!("{}/{}", reading.board.hole_count(), reading.pegs.len()),
            Err(error) => format!("!{}", error.line().unwrap_or(0)),
        };
        let target = level.goal.map(|goal| goal.pegs().to_string());
        format!("{}/{}/{position}", level.name.unwrap_or_default(), target.unwrap_or_default())
    };
    levels(text).into_iter().map(describe).collect::<Vec<_>>().join(" ")
}

#[test]
fn sample_packs() {
    assert_eq!(summary(sample("batch/blank-line-separated.txt")), "//33/10 //33/6 //33/33 //33/1");
    assert_eq!(summary(sample("batch/count-then-boards.txt")), "//33/4 //33/5");
    assert_eq!(summary(sample("batch/level-pack.json")), "Warm-up/1/33/10 Broken/1/9/3 Leave two/2/16/5");
    assert_eq!(pegs(levels(sample("batch/level-pack.json"))[0].reading.as_ref().unwrap()), PUZZLE);
}

#[test]
fn text_packs() {
    for (text, expected) in [
        ("My pack\n\n# First\noo.\n\n# Second\nPegs left: 2\noo.o\n", "First//3/2 Second/2/4/3"),
        ("Level 1\noo.\nooo\nLevel 2\n.oo\n.oo\n", "Level 1//6/5 Level 2//6/4"),
        ("oo.o\nooo.\n---\n.ooo\n.oo.\n", "//8/6 //8/5"),
        ("2\n\noo.\n\n.oo.\n", "//3/2 //4/2"),
        ("2\n#o#\noo.\n#.#\n#.#\n.oo\n#.#\n", "//5/3 //5/2"),
        ("2\n3 3\n#o#\noo.\n#.#\n3 4\n#..#\n.oo.\n#..#\n", "//5/3 //8/2"),
        ("2\n---oo-------\n-o--o-oo----\n", "//12/2 //12/4"),
        ("r000\noo.o\n#oo#\n\nr001\noo..\n#oo#\n", "r000//6/5 r001//6/4"),
        ("A01\noo.\n.oo\nA02\noo.\n..o\n", "A01//6/4 A02//6/3"),
        ("P1\n1 1 0\n0 1 1\n\nP2\n1 1 0\n0 0 1\n", "P1//6/4 P2//6/3"),
        ("Warm-up\noo.\n\nFinal\noo.o\n", "Warm-up//3/2 Final//4/3"),
        ("3x1:PPH\n4x1:PPHO\n4x1:PP\n", "//3/2 //3/2 //!3"),
        ("oo.\no..\n\n#oo.\n#o.\n\noxo\no..\n\n.o.\n...\n", "//6/3 //!5 //!7 //6/1"),
        ("XXO\nXOO\n\n**-\n*--\n\n1,1,0\n1,0,0\n", "//6/3 //6/3 //6/3"),
    ] {
        assert_eq!(summary(text), expected, "{text}");
    }
}

#[test]
fn nested_packs() {
    for (text, expected) in [
        ("[[[1,1,0],[1,0,0]], [[1,1,0,1]]]", "//6/3 //4/3"),
        (r#"[["oo.","o.."], ["oo.o"], "oo.\n.oo", "3x1:PPH"]"#, "//6/3 //4/3 //6/4 //3/2"),
        (r#"{"easy": ["oo.","o.."], "hard": [[1,1,0],[1,1,0]]}"#, "easy//6/3 hard//6/4"),
        (r#"{"a": {"map": "oo."}, "b": {"map": "oo.o", "target": 2}}"#, "a//3/2 b/2/4/3"),
        (
            r#"{"name": "P", "puzzles": [{"id": 7, "rows": ["oo.","..."]}, {"title": "\u00e9", "layout": "oo."}], "pegs_left": 2}"#,
            "7/2/6/2 é/2/3/2",
        ),
        (
            "[{\"name\": \"a\"},\n{\"board\": \"oo.\"},\nnull,\n{\"board\": \"oo.\", \"pegsLeft\": 0},\n{\"board\": \"oops\"}]",
            "a//!1 //3/2 //!3 //!4 //!5",
        ),
        (
            "{\"board\": \"oo.\"}\n{\"board\": [[1,1\n{\"board\": \"oo.o\"}\n{\"board\": \".oo\"}\n",
            "//3/2 //!2 //4/3 //3/2",
        ),
        ("[{\"board\": \"oo.\"},\n{\"board\": [[1,1,0],[1,1,0]},\n{\"board\": \"oo.o\"}]", "//3/2 //!2 //4/3"),
        ("[{\"board\": \"oo.\"},\n{\"board\": [[1,1,0],[1,", "//3/2 //!2"),
        (r#"{"levels": [{"board": ["oo."]}], "palette": [[0, 0, 1], [1, 0, 1]]}"#, "//3/2"),
        (r#"{"map": [[0, 0, 1], [1, 0, 1]], "name": "P", "puzzles": [["oo.", "..."]]}"#, "//6/2"),
        (r#"{"icon": ["o.o", ".o."], "data": [{"board": "oo."}, {"board": "oo.o"}]}"#, "//3/2 //4/3"),
        (r#"{"name": "o.o\n.o.", "board": "oo."}"#, "o.o\n.o.//3/2"),
        (r#"{"name": "Tee", "setup": ["oo.", "..."], "pegsLeft": 2}"#, "Tee/2/6/2"),
        (r#"{"board": null, "colors": [[1, 0, 1], [1, 1, 0]]}"#, "//!1"),
        ("add(Shape(3, 2, \"Bar\", [1, 1, 0,\n 0, 1, 1]))", "Bar//6/4"),
        ("PACK = [('one', ['oo.', '...']), ('two', ['oo.', 'o..'])]", "one//6/2 two//6/3"),
        ("cross = [[1,1,0],[0,0,0]]\nplus = [[1,1,0],[1,0,0]]\n", "cross//6/2 plus//6/3"),
    ] {
        assert_eq!(summary(text), expected, "{text}");
    }
}

#[test]
fn long_packs_keep_their_order_and_names() {
    let pegs = |number: usize| 2 + number % 20;
    let row = |number| "o".repeat(pegs(number)) + ".";
    let join = |item: &dyn Fn(usize) -> String, between| (0..1000).map(item).collect::<Vec<_>>().join(between);
    let object = |number| format!(r#"{{"name": "Level {number}", "board": ["{}"]}}"#, row(number));
    for text in [
        join(&|number| format!("Level {number}\n{}", row(number)), "\n\n"),
        join(&object, "\n"),
        format!(r#"{{"version": 1, "levels": [{}], "author": "x"}}"#, join(&object, ",")),
        format!("{{{}}}", join(&|number| format!(r#""Level {number}": ["{0}", "{0}"]"#, row(number)), ",")),
    ] {
        let levels = levels(&text);
        assert_eq!(levels.len(), 1000);
        for (number, level) in levels.into_iter().enumerate() {
            assert_eq!(level.name, Some(format!("Level {number}")));
            assert_eq!(level.reading.unwrap().pegs.len() as usize % pegs(number), 0);
        }
    }
}

#[test]
fn a_pack_in_doubt_is_asked_about_once() {
    let text = b"xxo\noox\n\nxox\nxoo\n";
    assert!(read_levels(text, "test", &Options::default()).unwrap_err().is_ambiguous());
    assert!(read_levels(text, "test", &options("--legend peg=x")).unwrap().all(|level| level.reading.is_ok()));
}

#[test]
fn one_position_means_one() {
    assert!(read("oo.\n\n.oo", "").unwrap_err().to_string().contains("2 positions"));
}

//! Every part of the input is used, or named in a notice, or the cause of a refusal.

use fastrand::Rng;
use pegsol_core::Board;

use super::{round_trip::*, *};

fn notices(text: &str, words: &str) -> String {
    let reading = read(text, words).unwrap_or_else(|error| panic!("{error}: {text}"));
    reading.notices.iter().map(ToString::to_string).collect::<Vec<_>>().join("; ")
}

#[test]
fn input_that_is_all_used_has_no_notice() {
    for text in [
        "oo.\n.oo\n",
        "1\n3 3\n#o#\noo.\n#.#\n",
        "Warm-up\ngoal: c1\ngrid: square\noo.\n",
        "o = empty, . = peg\n..o\n.oo\n",
        "```\n  a b c\n1 o o .\n2 . o o\n```\n",
        "static int board[2][3] = {{1, 1, 0}, {0, 1, 1}};",
        r#"{"id": 1, "name": "A", "width": 3, "height": 2, "board": [[2,2,1],[1,2,2]], "legend": {"peg": 2, "empty": 1}}"#,
        r#"{"format":"pegsol-position","version":1,"board":{"name":"x","grid":"square","holes":["a1","b1"]},"pegs":[]}"#,
    ] {
        assert_eq!(notices(text, ""), "", "{text}");
    }
}

#[test]
fn what_is_not_used_is_named() {
    for (text, words, expected) in [
        (r#"{"board": "oo.", "par": 3, "by": {"x": 1}}"#, "", r#"the key "par" was ignored; the key "by" was ignored"#),
        (r#"{"title": "P", "levels": ["oo.\n.oo"]}"#, "", r#"the key "title" was ignored"#),
        (r#"{"board": ["oo.", ".oo"], "width": 9}"#, "", r#"the key "width" was ignored"#),
        (r#"{"board": "oo.", "legend": {"x": "peg", "y": "empty"}}"#, "", r#"the key "legend" was ignored"#),
        (r#"{"board": "oo.", "grid": "torus"}"#, "--grid square", "the input's own grid was overruled"),
        (
            "My pack\n\nOne\nmade by Ann\noo.\n",
            "",
            r#"line 4: "made by Ann" was skipped; line 1: "My pack" was skipped"#,
        ),
        ("oo.  // top\n.oo\n\nGood luck!\n", "", r#"line 1: "top" was skipped; line 4: "Good luck!" was skipped"#),
        ("9\n\noo.\n", "", r#"line 1: "9" was skipped"#),
        ("import os\nb = [[1,1,0],[0,1,1]]\n", "", r#"line 1: "import os" was skipped"#),
        ("o.o\noo\no\n", "", "the holes could be a triangle, but were put on the square grid"),
        ("o.o\noo\no\n", "--grid triangular", "the rows were centred"),
    ] {
        assert_eq!(notices(text, words), expected, "{text}");
    }
}

fn boards() -> impl Iterator<Item = Board> {
    ["english", "french", "diamond41", "asymmetric", "6x6", "5x4"]
        .repeat(40)
        .into_iter()
        .map(|name| Board::named(name).unwrap())
}

#[test]
fn an_unrelated_key_changes_nothing() {
    let keys =
        ["colors", "palette", "author", "name", "thumbnail", "map", "state", "position", "levels", "best", "meta"];
    let values = [
        "3",
        "null",
        r#""oo.o""#,
        r#""o.o\n.o.""#,
        r#""3x1:PPH""#,
        "[1, 1, 0, 1, 0, 1]",
        "[[1, 0, 1], [0, 1, 1]]",
        r#"["o.o", ".oo"]"#,
        r#"{"board": ["oo."]}"#,
        r#"[{"x": 1}]"#,
    ];
    let (mut rng, mut read_count) = (Rng::with_seed(7), 0);
    for board in boards() {
        let pegs = position(&board, &mut rng);
        let rows = write(&board, pegs, VALUES[rng.usize(..3)], ["[", "[", ",", "],", "]"]).replace(",]", "]");
        let key = rng.choice(keys).unwrap();
        let mut fields = [format!(r#""board": {rows}"#), format!(r#""{key}": {}"#, rng.choice(values).unwrap())];
        if key != "levels" && rng.bool() {
            fields[0] = format!(r#""levels": [{{{}}}]"#, fields[0]);
        }
        rng.shuffle(&mut fields);
        let text = format!("{{{}}}", fields.join(", "));
        let levels = packs::levels(&text);
        assert_eq!(levels.len(), 1, "{text}");
        if let Ok(reading) = &levels[0].reading {
            assert!(reading.board == board && reading.pegs == pegs, "{text}");
            let is_accounted = format!("{:?}", reading.notices).contains(key) || levels[0].name.is_some();
            assert!(is_accounted || text.contains(&format!(r#""{key}": null"#)), "{text}");
            read_count += 1;
        }
    }
    assert!(read_count > 200, "only {read_count} were read");
}

#[test]
fn one_changed_cell_changes_no_other() {
    const MARK: &str = "\u{1}";
    let strays = ["NA", "#N/A", "null", "NaN", "", "?", "2", "9", "-1", "x", "O", ".", "-", "*", "#", "G", "true"];
    let (mut rng, mut read_count) = (Rng::with_seed(8), 0);
    for board in boards().flat_map(|board| vec![board; 15]) {
        let is_table = rng.bool();
        let symbols =
            if is_table { rng.choice([&VALUES[..], &[["1", "0", ""]]].concat()) } else { rng.choice(CHARACTERS) };
        let (symbols, pegs) = (symbols.unwrap(), position(&board, &mut rng));
        let wrapping = if is_table { TABLES[rng.choice([0, 1, 3, 4]).unwrap()] } else { PICTURES[rng.usize(..3)] };
        let cells: Vec<_> =
            strays.iter().chain(&symbols).filter(|cell| is_table || cell.chars().count() == 1).collect();
        let (changed, cell) = (rng.choice(board.holes().collect::<Vec<_>>()).unwrap(), rng.choice(cells).unwrap());
        let symbol = |hole| if hole == changed { MARK } else { symbols[usize::from(!pegs.contains(hole))] };
        let text = write_with(&board, symbol, symbols[2], wrapping).replace(MARK, cell);
        let Ok(reading) = read(&text, "") else { continue };
        // Without that hole, the board may start a row or a column later.
        let others = |board: &Board, pegs: pegsol_core::Position, shift: (i32, i32)| {
            let cells = board.holes().map(|hole| (board.cell(hole), pegs.contains(hole)));
            cells.map(|((r, c), peg)| ((r + shift.0, c + shift.1), peg)).collect::<Vec<_>>()
        };
        let is_same = |shift| {
            let [mut found, mut meant] = [others(&reading.board, reading.pegs, shift), others(&board, pegs, (0, 0))];
            found.retain(|cell| cell.0 != board.cell(changed));
            meant.retain(|cell| cell.0 != board.cell(changed));
            found == meant
        };
        assert!([(0, 0), (1, 0), (0, 1)].into_iter().any(is_same), "misread as {reading}:\n{text}");
        read_count += 1;
    }
    assert!(read_count > 500, "only {read_count} were read");
}

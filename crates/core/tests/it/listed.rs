//! Graphs, lists of lines, and families.

use pegsol_core::{
    Board, Builtin, CountFrom, Fault, Goal, Grid, Notation, Solution,
    read::{GameOptions, Options, PackLevel, read_game, read_levels, read_one},
};

const PETERSEN: [&str; 2] = ["IheA@GUAo", r":I`ES@obGkqegW~"];
const OF_FOUR: &str = "C? CC CE CF CQ CU CT CV C] C^ C~";
const SQUARE: &str = r#"{"edges": [["a", "b"], ["b", "c"], ["c", "d"], ["d", "a"], ["d", "e"]]}"#;

fn board(text: &str) -> Board {
    read_one(text.as_bytes(), "test", &Options::default()).unwrap().board
}

fn levels(text: &str) -> Vec<PackLevel> {
    read_levels(text.as_bytes(), "test", &Options::default()).unwrap().collect()
}

fn edges(board: &Board) -> String {
    Vec::from_iter(board.edges().map(|edge| edge.map(|hole| board.hole_name(hole)).join("-"))).join(" ")
}

#[test]
fn families_hold_the_classic_boards() {
    let named = |name| Board::named(name).unwrap();
    let same = [("triangle:8", "triangle36"), ("hexagon:4", "hexagon37"), ("Diamond:5", "diamond41")];
    for (member, classic) in same.into_iter().chain([("cross:2,2,2,2", "english"), ("cross:3,3,2,2", "asymmetric")]) {
        assert_eq!(named(member), named(classic));
        assert_eq!(Builtin::named(member).unwrap().start, Builtin::named(classic).unwrap().start);
    }
    assert_eq!(named("rhombus:6"), named("6x6").with_grid(Grid::Triangular));
    assert_eq!(
        named("cross:0,0,0,1").hole_names(named("cross:0,0,0,1").full()),
        named("4x3").hole_names(named("4x3").full())
    );
    for (family, largest) in [("triangle", 15), ("rhombus", 11), ("hexagon", 7), ("diamond", 8)] {
        let sized = |side: u32| Board::named(&format!("{family}:{side}")).map_err(|error| error.to_string());
        assert!(sized(largest).is_ok() && sized(largest + 1).unwrap_err().contains("the most is 128"));
        assert!([0, 9999].iter().all(|&side| sized(side).unwrap_err().contains(&format!("{family}:{largest}"))));
    }
    assert!(Board::named("cross:3,2").unwrap_err().to_string().contains("four arms"));
}

#[test]
fn a_name_without_its_colon_suggests_the_family() {
    let meant = ["triangle8", "hexagon19", "Rhombus-6", "cross3232", "cross3,2,3,2"]
        .map(|name| Builtin::meant_by(name).unwrap());
    assert_eq!(meant, ["triangle:8", "hexagon:3", "rhombus:6", "cross:3,2,3,2", "cross:3,2,3,2"]);
    assert_eq!(["triangle", "triangle16", "crosses", "english"].map(Builtin::meant_by), [None, None, None, None]);
}

/// The lines are what nauty's `geng` and `genspecialg` write.
#[test]
fn graph6_and_sparse6_give_the_same_graphs() {
    let [dense, sparse] = PETERSEN.map(|line| Board::from_graph6(line).unwrap());
    assert_eq!((&dense, dense.name(), dense.grid()), (&sparse, PETERSEN[0], Grid::Graph));
    assert!(edges(&dense).starts_with("v0-v1 v0-v4 v0-v5 v1-v2 v1-v6"));
    assert_eq!((dense.edges().count(), dense.jumps().len(), dense.symmetries().len()), (15, 60, 120));
    let all = |lines: &str| Vec::from_iter(lines.split(' ').map(|line| Board::from_graph6(line).unwrap()));
    assert_eq!(all(OF_FOUR), all(":C :Cw :CwN :CwI :Con :Co` :Coa :Co`V :CoKN :CoKI :CcKI"));
    let path = Board::from_graph6(
        r":~?@E_GEA_wQD`g]GaWiJbGuMbxAPchMSdXYVeHeYexq\fh}_gYIbhIUehyahiimkjYynkJEqkzQtlj]wmZiznJu}n{B@okNC",
    )
    .unwrap();
    assert_eq!(edges(&path), Vec::from_iter((1..70).map(|v| format!("v{}-v{v}", v - 1))).join(" "));
}

#[test]
fn a_file_of_graphs_has_a_level_for_each_line() {
    let found =
        levels(">A geng -c 3\r\n>>graph6<<BW\r\n\r\nB\r\n>>sparse6<<:An\r\n:@?\r\nBw\r\n>Z 2 graphs generated\r\n");
    assert_eq!(
        Vec::from_iter(found.iter().map(|level| level.name.as_deref().unwrap())),
        ["BW", "B", ":An", ":@?", "Bw"]
    );
    let first = found[0].reading.as_ref().unwrap();
    assert_eq!((edges(&first.board), first.has_start, first.notices.len()), ("v0-v2 v1-v2".into(), false, 1));
    assert!(found[1].reading.as_ref().unwrap_err().to_string().starts_with("line 4: this is not a graph"));
    assert_eq!(found[4].reading.as_ref().unwrap().notices.len(), 1);
    assert_eq!(board("@\n").grid(), Grid::Graph);
    for picture in ["Dog\noo.o", "HPPPPPP"] {
        assert_eq!(board(picture).grid(), Grid::Square);
    }
}

#[test]
fn edges_and_lines_are_read_as_people_write_them() {
    for text in [
        r#"{"edges": [[0, 1], [1, 2]]}"#,
        r#"{"holes": ["0", "1", "2"], "Edges": [["2", "1"], ["1", "0"], ["0", "1"]], "grid": "graph"}"#,
        r#"{"directed": false, "nodes": [{"id": 0}, {"id": 1}, {"id": 2}], "links": [{"target": 1, "source": 0}, {"source": 1, "target": 2}]}"#,
        "edges = [(0, 1), (1, 2)]",
    ] {
        assert_eq!(edges(&board(text)), "0-1 1-2", "{text}");
    }
    for holes in [r#"["c"]"#, r#"["a", "b", "c"]"#] {
        let board = board(&format!(r#"{{"edges": [["a", "b"]], "holes": {holes}}}"#));
        assert_eq!(board.hole_names(board.full()), ["a", "b", "c"]);
    }
    let level =
        levels(r#"{"holes": ["x", "A", "a"], "lines": [["x", "A", "a"]], "vacant": "a", "goal": ["A"]}"#).remove(0);
    let reading = level.reading.unwrap();
    assert_eq!((reading.board.grid(), reading.pegs.bits(), reading.board.jumps().len()), (Grid::Custom, 0b011, 2));
    assert_eq!(level.goal, Some(Goal::Pattern(reading.board.holes_named("A").unwrap())));
    assert_eq!(edges(&board(r#"{"lines": [[0, 1, 2], [1, 2, 3]]}"#)), "0-1 1-2 2-3");
    assert_eq!(board(r#"{"lines": [[1, 1, 1], [1, 0, 1], [1, 1, 1]]}"#).grid(), Grid::Square);
}

#[test]
fn a_bad_list_is_refused_with_its_cause() {
    let complete =
        |n: u32| format!(r#"{{"edges": {:?}}}"#, Vec::from_iter((0..n).flat_map(|b| (0..b).map(move |a| [a, b]))));
    let path = format!(r#"{{"edges": {:?}}}"#, Vec::from_iter((0..128).map(|a| [a, a + 1])));
    assert_eq!(board(&complete(32)).jumps().len(), 29_760);
    for (text, cause) in [
        ("{\"edges\": [[\"a\", \"b\"],\n[\"b\", \"b\"]]}", "line 2: hole b is joined to itself"),
        (r#"{"holes": ["a", "b"], "lines": [["a", "b", "a"]]}"#, "a loop"),
        (r#"{"holes": ["a", "b"], "lines": [["a", "b", "c"]]}"#, "\"c\" is an unknown hole"),
        (r#"{"holes": ["a", "b"], "edges": [["a", "c"]]}"#, "\"c\" is an unknown hole"),
        (r#"{"holes": ["a", "a"], "edges": []}"#, "listed twice"),
        (r#"{"holes": 3, "edges": [[0, 1]]}"#, "does not name holes"),
        (r#"{"edges": [["a", "b", "c"]]}"#, "not an edge of two"),
        (r#"{"edges": [["a", null]]}"#, "does not name holes"),
        (r#"{"edges": []}"#, "no holes"),
        (r#"{"edges": [["a", "any"]]}"#, "words for goals"),
        (r#"{"edges": [[0, 1]], "directed": true}"#, "directed"),
        (r#"{"edges": [[0, 1]], "grid": "triangular"}"#, "on no grid"),
        (r#"{"holes": [0, 1, 2], "edges": [[0, 1]], "lines": [[0, 1, 2]]}"#, "both edges and lines"),
        (r#"{"edges": [[0, 1]], "vacant": [2]}"#, "no hole \"2\""),
        (":AF", "a loop"),
        (&path, "129 holes"),
        (&complete(34), "the most is 32768"),
    ] {
        let error = read_one(text.as_bytes(), "test", &Options::default()).unwrap_err().to_string();
        assert!(error.contains(cause), "{text:.80}: {error}");
    }
    for name in ["", "a-b", "a,b", "a b", "(a)", "a\u{1b}", "a\u{202e}", &"a".repeat(33)] {
        assert!(Board::from_edges("", &[name], &[[""; 2]; 0]).unwrap_err().to_string().contains("solution's text"));
    }
    assert!(Board::from_edges("", &["<b>", "é", "e\u{301}", "x'", "点"], &[[""; 2]; 0]).is_ok());
}

#[test]
fn the_hole_that_is_jumped_is_named_where_the_ends_leave_it_open() {
    let board = board(SQUARE);
    let start = board.holes_named("a b d").unwrap();
    let solution = Solution::from_standard(&board, "a-(b)-c-(d)-e").unwrap();
    assert_eq!(solution.write(&board, Notation::Standard), "a-(b)-c-e");
    assert_eq!(solution.write(&board, Notation::Numbers), "1-(2)-3-5");
    assert_eq!(solution.replay(&board, start), Ok(board.holes_named("e").unwrap()));
    for text in ["a-c", "a-(e)-c", "a-(b)", "(b)-c", "a"] {
        assert_eq!(Solution::from_standard(&board, text), None, "{text}");
    }

    let read = |text: &str| read_game(text.as_bytes(), &board, start, GameOptions::default());
    for text in [
        "a-(b)-c-e",
        "1. a - (b) - c\n2) C->E # won",
        "Solvable in 2 jumps, leaving e.\n\na: o   b: o\na-(b)-\nc→e",
        "a over b to c; c to e",
        "1-(2)-3, 3-5",
        r#"[["a", "b", "c"], ["c", "e"]]"#,
        r#"{"solution": "a-(b)-c-e"}"#,
        r#"[{"to": "c", "over": "b", "from": "a"}, {"from": "c", "to": "e"}]"#,
        "n,from,via,to\n1,a,b,c\n2,c,d,e",
    ] {
        let jumps: Option<Solution> = read(text).unwrap().jumps.iter().map(|jump| jump.on(&board)).collect();
        assert_eq!(jumps.as_ref(), Some(&solution), "{text}");
    }
    assert_eq!(read("a-(e)-c").unwrap().replay(&board, start).unwrap_err().fault, Fault::NotALine);
    for (text, cause) in [
        ("a-c", "as in a-(b)-c or a-(d)-c"),
        ("a-(b)-q", "no hole \"q\""),
        ("a-(b)-c\nx-y", "line 2"),
        ("a-(b)", "lacks one of its ends"),
        ("c-e, a", "lacks one of its ends"),
        ("a-(b)-c\nFinally the peg in c skips d", "line 2"),
        ("well played", "no moves"),
    ] {
        assert!(read(text).unwrap_err().to_string().contains(cause), "{text}");
    }
}

#[test]
fn numbers_that_are_names_are_never_counted() {
    let board = board(r#"{"edges": [[0, 1], [1, 2]]}"#);
    assert_eq!(CountFrom::Usual.holes(&board, "1").unwrap().bits(), 0b010);
    assert!(CountFrom::Usual.holes(&board, "3").is_err());
}

#[test]
fn symmetries_are_all_found_or_said_to_be_unknown() {
    // Each of the 11 graphs on four vertices has 24 / symmetries labellings, and there are 64 in all.
    let labellings = |line| 24 / Board::from_graph6(line).unwrap().symmetries().len();
    assert_eq!(OF_FOUR.split(' ').map(labellings).sum::<usize>(), 64);
    let english = Board::named("english").unwrap();
    let lines: Vec<_> =
        english.jumps().iter().map(|it| [it.from, it.over, it.to].map(|hole| english.hole_name(hole))).collect();
    let listed = Board::from_lines("", &english.hole_names(english.full()), &lines).unwrap();
    assert!(listed.symmetries().len() == 8 && english.symmetries().iter().all(|it| listed.symmetries().contains(it)));
    assert_eq!(listed.classes().rank(), 4);
    let complete = Board::from_graph6("E~~w").unwrap();
    assert_eq!((complete.knows_symmetries(), complete.symmetries().len()), (false, 1));
}

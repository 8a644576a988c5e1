//! A level's own goal is read, or said to be unclear. It is never lost.

use pegsol_core::{
    Goal,
    read::{Notice, PackLevel, read_levels},
};

use super::*;

/// Each level's goal: `-` for none, `?` after it if a finish was left out, and `!` for a bad level.
fn goals(text: &str) -> Vec<String> {
    goals_with(text, "")
}

fn goals_with(text: &str, words: &str) -> Vec<String> {
    let describe = |level: PackLevel| {
        let Ok(reading) = level.reading else { return "!".to_owned() };
        let goal = match level.goal {
            None => "-".to_owned(),
            Some(Goal::Any) => "any".to_owned(),
            Some(Goal::Pattern(pattern)) => reading.board.hole_names(pattern).join("+"),
            Some(goal) => goal.pegs().to_string(),
        };
        goal + if reading.notices.iter().any(|notice| matches!(notice, Notice::UnclearGoal(_))) { "?" } else { "" }
    };
    read_levels(text.as_bytes(), "test", &options(words)).unwrap().map(describe).collect()
}

#[test]
fn a_level_has_its_own_goal_or_says_that_it_was_left_out() {
    for (fields, expected) in [
        (r#""name": "no goal", "goal": null"#, "-"),
        (r#""goal": 2"#, "2"),
        (r#""goal": {"pegs_left": 2}"#, "2"),
        (r#""goal": "any""#, "any"),
        (r#""goal": "any", "pegsLeft": 2"#, "2"),
        (r#""goal": "C2""#, "c2"),
        (r#""finish": "c2", "pegsLeft": 1"#, "c2"),
        (r#""target": ["c2", "b1"]"#, "b1+c2"),
        (r#""end": "b1, c2""#, "b1+c2"),
        (r#""goal": "center""#, "b2"),
        (r#""goal": "start""#, "c2+b3"),
        (r#""goal": [[-1,0,-1],[0,0,1],[-1,0,-1]]"#, "c2"),
        (r#""goal": [[0,0,0],[0,0,1],[0,0,0]]"#, "-?"),
        (r#""goal": [1, 2]"#, "-?"),
        (r#""goal": {"row": 1, "col": 2}"#, "-?"),
        (r#""finish": 4"#, "-?"),
        (r#""goal": "Leave one peg in c2""#, "-?"),
        (r#""goal": "c2", "pegsLeft": 2"#, "2?"),
        (r#""targetPegsRemaining": 2"#, "2"),
        (r#""marbles_left": "2""#, "2"),
        (r#""finalPosition": "c2""#, "c2"),
        (r#""goal": "one peg""#, "any"),
        (r#""targetMoves": 4, "winText": "Well done""#, "-"),
        (r#""goalRow": 1, "goalCol": 2"#, "-?"),
        (r#""goal": [5]"#, "-?"),
        (r#""goal": "c2", "finish": "b1""#, "-?"),
        (r#""description": "Finish with the last peg in the centre.""#, "-?"),
        (r#""description": "Start in the centre and leave one peg.""#, "-"),
        (r#""goal": "a1""#, "!"),
        (r#""goal": "c2 C2""#, "!"),
    ] {
        let text = format!(r#"{{"board": [[-1,1,-1],[1,1,0],[-1,0,-1]], {fields}}}"#);
        assert_eq!(goals(&text), [expected], "{text}");
    }
    assert_eq!(goals("One\ngoal: c1\noo.\n\nTwo\nGoal: win\noo.\n\nThree\noo.\n"), ["c1", "-?", "-"]);
}

#[test]
fn the_goal_of_a_pack_holds_for_levels_without_one() {
    for (outer, count) in [(r#""c1""#, 1), (r#"["..o", "..."]"#, 1), (r#"["..o", "..."]"#, 1000)] {
        let plain = r#"{"board": ["oo.", "..."]},"#.repeat(count);
        let text = format!(r#"{{"goal": {outer}, "levels": [{plain} {{"board": [".oo", "..."], "goal": "a1"}}]}}"#);
        assert_eq!(goals(&text), [vec!["c1"; count], vec!["a1"]].concat(), "{outer}, {count}");
    }
}

#[test]
fn a_second_picture_is_the_goal_if_the_file_says_so() {
    for text in [
        "Start   Goal\noo.     ..o\n...     ...\n.oo     o..\n",
        "Before\tAfter\no o .\t. . o\n. . .\t. . .\n. o o\to . .\n",
        "X X O      O O X\nO O O  ->  O O O\nO X X      X O O\n",
        "Start\noo.\n...\n.oo\n\nGoal\n..o\n...\no..\n",
        "Start:\noo.\n...\n.oo\nFinal position:\n..o\n...\no..\n",
        "oo.\n...\n.oo\nTarget:\n..o\n...\no..\n",
        "Level 1\noo.\n...\n.oo\n\nTarget 1\n..o\n...\no..\n",
        "Goal\n..o\n...\no..\n\nStart\noo.\n...\n.oo\n",
        "start = [[1,1,0],[0,0,0],[0,1,1]]\ngoal = [[0,0,1],[0,0,0],[1,0,0]]\n",
        r#"{"initialBoard": "oo./.../.oo", "goalBoard": "..o/.../o.."}"#,
    ] {
        assert_eq!(goals(text), ["c1+a3"], "{text}");
    }
    assert_eq!(goals("One\noo.\nGoal:\n..o\n\nTwo\n.oo\nGoal:\no..\n"), ["c1", "a1"]);
    for text in ["oo.   ..o\n.oo   o..\n", "1,1,0,,0,0,1\n0,1,1,,1,0,0\n", "oo.\n\nGoal\n...o\n"] {
        assert_eq!(goals(text), ["-?"], "{text}");
    }
    assert_eq!(goals("oo.###..o\n.oo###o..\n"), ["-"]);
}

#[test]
fn text_around_a_picture_may_give_the_goal() {
    for (text, expected) in [
        ("oo.\ngoal: c1\n", "c1"),
        ("One\noo.\ngoal: c1\n\nTwo\noo.\n", "c1 -"),
        ("oo.\n\nPegs left: 2\n", "2"),
        ("goal: c1\n\nOne\noo.\n\nTwo\noo.\n", "c1 c1"),
        ("Leave two\npegs left: 2\noo..oo\n", "2"),
        ("Leave two\noo..oo\n", "-?"),
        ("oo.\nFinish in the centre.\n", "-?"),
        ("The last peg must end at (0, 2).\n\nOne\noo.\n", "-?"),
        ("oo.  // finish here\n...\n", "-?"),
        ("// leave 2 pegs\nb = [[1,1,0],[0,1,1]]\n", "-?"),
        ("Final level\noo.\nLeave one peg to win.\n", "-"),
    ] {
        assert_eq!(goals(text).join(" "), expected, "{text}");
    }
}

#[test]
fn marked_holes_are_the_goal() {
    assert_eq!(goals_with("x e e e x\ne o o e e\ne e e e E\n", "--legend peg=o,empty=e,goal=E,none=x"), ["e3"]);
    assert_eq!(goals_with(" oo*\n.@o.\n", "--legend goal=*,goal-peg=@"), ["d1+b2"]);
    assert_eq!(pegs(&read(" oo*\n.@o.\n", "--legend goal=*,goal-peg=@").unwrap()), "b1 c1 b2 c2");
    assert_eq!(goals_with("goal: a1\nooG\n...\n", "--legend goal=G"), ["-?"]);
    assert_eq!(goals("#...#\n.oo..\n....G\n"), ["!"]);
}

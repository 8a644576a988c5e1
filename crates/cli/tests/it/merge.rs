//! `pegsol merge`, and reports of several analyses of one board.

use crate::support::Desk;

fn desk_with_two_parts() -> Desk {
    let desk = Desk::new();
    desk.write("a.json", desk.run("analyze triangle15 --start a1 --measure solutions --format json").exits(0).stdout);
    desk.run("analyze triangle15 --finish c5 --measure shortest --out b").exits(0);
    desk
}

#[test]
fn files_folders_and_shards_are_joined() {
    let desk = desk_with_two_parts();
    assert_eq!(desk.run("merge b b/analysis.json").exits(0).stdout, desk.read("b/analysis.json"));
    desk.run("analyze triangle15 --measure odds --out shards --shard 1/2").exits(0);
    let joined = desk.run("merge a.json b shards").exits(0);
    let (json, apex) = (joined.json(), &joined.json()["starts"][0]["finishes"][12]);
    assert!(apex["solutions"] == "16128" && apex["shortest"] == 10 && json["complete"] == false, "{apex}");
    desk.run("merge a.json b shards --output all.json").exits(0);
    assert_eq!(desk.read("all.json"), joined.stdout);
    desk.run("verify all.json").exits(0);
}

#[test]
fn the_output_replaces_only_what_it_has_all_of() {
    let desk = desk_with_two_parts();
    let before = desk.read("a.json");
    desk.run("merge b --output a.json").refuses("would overwrite an analysis");
    desk.write("wrong.json", before.replace("\"6816\"", "\"6817\""));
    desk.run("merge a.json wrong.json --output a.json").refuses("a.json and wrong.json contradict each other");
    desk.write("other.json", desk.run("analyze triangle10 --format json").stdout);
    desk.run("merge a.json other.json --output a.json").refuses("different boards");
    assert_eq!(desk.read("a.json"), before);
    let joined = desk.run("merge a.json b").stdout;
    desk.run("merge a.json b --output a.json").exits(0);
    assert_eq!(desk.read("a.json"), joined);
}

#[test]
fn a_report_gives_one_chapter_to_one_board() {
    let desk = desk_with_two_parts();
    desk.run("analyze triangle10 --out c").exits(0);
    desk.run("merge a.json b --output all.json").exits(0);
    let report = |inputs| desk.run(&format!("report {inputs} --format markdown")).exits(0).stdout;
    assert_eq!(report("a.json c b a.json"), report("all.json c"));
}

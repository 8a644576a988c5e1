//! No output harms another file.
#![cfg(unix)]

use std::{
    fs,
    os::unix::fs::{PermissionsExt, symlink},
};

use crate::{
    packs::random_pack,
    support::{Desk, Ran},
};

/// Each command that takes `--output`, with its input in the desk.
const WRITERS: [&str; 4] =
    ["export row.txt --set reachable", "report job --format csv", "report survey --format csv", "merge job"];

fn desk() -> Desk {
    let desk = Desk::new();
    desk.write("row.txt", "oo.o\n#.##\n");
    desk.run("analyze triangle10 --out job").exits(0);
    desk.run("survey 4x4 --out survey").exits(0);
    desk
}

#[test]
fn an_input_or_a_saved_result_is_never_replaced() {
    let desk = desk();
    symlink("row.txt", desk.path("link")).unwrap();
    fs::hard_link(desk.path("row.txt"), desk.path("twin")).unwrap();
    for output in ["row.txt", "./job/../row.txt", "link", "twin"] {
        desk.run(&format!("export row.txt --set reachable --output {output}")).refuses("the command's own input");
    }
    desk.shell("\"$0\" export - --set reachable --output row.txt < row.txt").refuses("the command's own input");
    assert_eq!(desk.read("row.txt"), "oo.o\n#.##\n");
    for (writer, output) in
        WRITERS.iter().flat_map(|writer| ["survey/survey.jsonl", "job/job/board"].map(|it| (writer, it)))
    {
        desk.run(&format!("{writer} --output {output}")).refuses("saved results");
    }
}

#[test]
fn a_descriptor_is_added_to() {
    let desk = desk();
    for writer in WRITERS {
        let text = desk.run(&format!("{writer} --output -")).exits(0).stdout;
        for (path, redirection) in
            [("/dev/stdout", ">>"), ("/dev/fd/1", ">>"), ("/dev/stderr", "2>>"), ("/dev/fd/3", "3>>")]
        {
            desk.write("log", "earlier\n");
            desk.shell(&format!("\"$0\" -q {writer} --output {path} {redirection} log")).exits(0);
            assert_eq!(desk.read("log"), format!("earlier\n{text}"), "{writer} {path}");
        }
        desk.shell(&format!("(echo a; \"$0\" {writer} --output /dev/stdout; echo z) > log")).exits(0);
        assert_eq!(desk.read("log"), format!("a\n{text}z\n"));
    }
}

#[test]
fn a_link_stays_a_link_and_its_file_keeps_its_mode() {
    let desk = desk();
    let outputs = WRITERS.map(|writer| (format!("{writer} --output link"), "link")).into_iter().chain([
        ("analyze triangle10 --out job".to_owned(), "job/analysis.json"),
        ("analyze triangle10 --out job".to_owned(), "job/report.html"),
        ("survey 4x4 4x3 --out survey".to_owned(), "survey/survey.jsonl"),
    ]);
    for (number, (line, link)) in outputs.enumerate() {
        let (link, target) = (desk.path(link), desk.path(&format!("target{number}")));
        let _ = fs::remove_file(&link);
        symlink(&target, &link).unwrap();
        desk.run(&line).exits(0);
        fs::set_permissions(&target, fs::Permissions::from_mode(0o640)).unwrap();
        desk.run(&line).exits(0);
        assert!(link.is_symlink() && target.metadata().unwrap().len() > 0, "{line}");
        assert_eq!(target.metadata().unwrap().permissions().mode() & 0o777, 0o640, "{line}");
    }
}

#[test]
fn somebody_elses_page_is_left_as_it_is() {
    let desk = Desk::new();
    for (command, folder) in [("analyze", "job"), ("survey", "survey")] {
        desk.write(&format!("{folder}/report.html"), "<p>My own");
        for _ in 0..2 {
            let ran = desk.run(&format!("{command} triangle10 --out {folder}")).exits(0).says("and report.1.html in");
            assert!(ran.stderr.contains("pegsol did not write"));
        }
        assert_eq!(desk.read(&format!("{folder}/report.html")), "<p>My own");
        assert!(!desk.path(&format!("{folder}/report.2.html")).exists());
    }
}

#[test]
fn somebody_elses_files_are_not_tidied_away() {
    let desk = Desk::new();
    for (command, file) in
        [("analyze", "job/scratch/notes"), ("solve", "solve/scratch/my.lock"), ("survey", "survey/boards/mine")]
    {
        desk.write(&format!("{command}/{file}"), "mine");
        desk.run(&format!("{command} triangle10 --out {command}")).refuses("holds other files");
    }
    desk.write("out/.notes.backup", "mine");
    desk.run("analyze triangle10 --out out").exits(0);
    assert_eq!(desk.read("out/.notes.backup"), "mine");
}

#[test]
fn a_run_with_a_folder_is_finished_though_nobody_reads_on() {
    let desk = Desk::new();
    desk.write("pack.txt", random_pack(2000));
    desk.write("graphs.g6", "DQc\n".repeat(5000));
    for (line, code, done) in [("survey graphs.g6 --out survey", 0, 5000), ("solve pack.txt --out solve", 1, 2000)] {
        let (_, closed) = std::io::pipe().unwrap();
        Ran::from(desk.command(line).stdout(closed).output().unwrap()).exits(code);
        let status = desk.run(&format!("status {} --format json", line.split(' ').next().unwrap())).json();
        let count = status["done"].as_array().map_or(status["done"].as_u64().unwrap_or(0), |done| done.len() as u64);
        assert_eq!((&status["complete"], count), (&true.into(), done));
    }
}

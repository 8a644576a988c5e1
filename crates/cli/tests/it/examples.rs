//! The examples in the manual, run as they are written.
//!
//! In a `console` block, each `$ pegsol ...` line is followed by what it prints: standard output,
//! then standard error. A line of just `...` stands for any lines. `$ cat FILE` creates the file
//! with the lines that follow. The examples of one page share a folder.

use std::fs;

use crate::support::{Ran, command, root};

/// Each command of a page, and the lines under it.
fn examples(page: &str) -> Vec<(&str, Vec<&str>)> {
    let mut examples: Vec<(&str, Vec<&str>)> = Vec::new();
    for block in page.split("```console\n").skip(1) {
        for line in block.lines().take_while(|line| *line != "```") {
            match line.strip_prefix("$ ") {
                Some(command) => examples.push((command, Vec::new())),
                None => examples.last_mut().expect("a console block opens with a command").1.push(line.trim_end()),
            }
        }
    }
    examples
}

fn matches(expected: &[&str], actual: &[&str]) -> bool {
    match expected {
        [] => actual.is_empty(),
        ["...", rest @ ..] => (0..=actual.len()).any(|skipped| matches(rest, &actual[skipped..])),
        [first, rest @ ..] => actual.first() == Some(first) && matches(rest, &actual[1..]),
    }
}

/// Runs the examples of a page, and counts them.
fn check(page: &str) -> usize {
    let text = fs::read_to_string(root().join(page)).unwrap_or_else(|error| panic!("{page}: {error}"));
    let folder = tempfile::tempdir().unwrap();
    let mut ran = 0;
    for (line, expected) in examples(&text) {
        let words = shlex::split(line).unwrap();
        match &words.iter().map(String::as_str).collect::<Vec<_>>()[..] {
            ["cat", file] => fs::write(folder.path().join(file), expected.join("\n") + "\n").unwrap(),
            ["pegsol", args @ ..] => {
                let output = Ran::from(command(args).current_dir(folder.path()).output().unwrap());
                let printed = output.stdout + &output.stderr;
                let (actual, expected) = (Vec::from_iter(printed.lines().map(str::trim_end)), expected.join("\n"));
                let expected = Vec::from_iter(expected.trim_end().lines());
                assert!(matches(&expected, &actual), "{page}: `{line}` now prints\n{printed}");
                ran += 1;
            }
            _ => panic!("{page}: `{line}` cannot be run as an example; put it in an `sh` block"),
        }
    }
    ran
}

#[test]
fn the_examples_print_what_they_show() {
    let mut pages = vec!["README.md".to_owned()];
    for file in fs::read_dir(root().join("docs")).unwrap() {
        pages.push(format!("docs/{}", file.unwrap().file_name().display()));
    }
    pages.retain(|page| page.ends_with(".md") && check(page) > 0);
    for page in ["README.md", "docs/commands.md"] {
        assert!(pages.iter().any(|checked| checked == page), "{page} is missing, or has no example");
    }
}

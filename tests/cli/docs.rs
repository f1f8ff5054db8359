use std::{env, fs, path::Path};

use crate::support::*;

/// Runs each line of a guide's `sh` blocks, in a folder that holds the sample class.
fn follow(guide: &str) {
    let (place, text) = (Place::new(), fs::read_to_string(repo(&format!("docs/guides/{guide}.md"))).unwrap());
    Run::of(place.command_of("cp").arg("-r").arg(repo("submissions")).arg(".")).exits(0);
    let path = format!("{}:{}", Path::new(GAVEL).parent().unwrap().display(), env::var("PATH").unwrap());
    let lines: Vec<&str> =
        text.split("```sh\n").skip(1).flat_map(|block| block.split("```").next().unwrap().lines()).collect();
    assert!(lines.len() > 2);
    for line in lines {
        Run::of(place.command_of("sh").args(["-c", line]).env("PATH", &path))
            .exits(line.ends_with("# exits with 1").into());
    }
}

#[test]
fn the_teachers_guide_works() {
    follow("teacher");
}

#[test]
fn the_study_groups_guide_works() {
    follow("study-group");
}

#[test]
fn the_learners_guide_works() {
    need!("gcc");
    follow("learner");
}

#[test]
fn the_setters_guide_works() {
    need!("python3");
    follow("setter");
}

#[test]
fn the_sample_settings_are_accepted() {
    let text = fs::read_to_string(repo("docs/languages.md")).unwrap();
    let settings = text.split("```toml\n").nth(1).unwrap().split("```").next().unwrap();
    Place::with_one_case("")
        .file("gavel.toml", settings)
        .submit("a.rb", "")
        .gavel("grade --list")
        .exits(0)
        .says("1 submission");
}

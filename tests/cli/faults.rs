use std::{
    fs,
    process::{Child, Stdio},
};

use rustix::process::{Pid, Signal, kill_process};

use crate::support::*;

/// The processes whose command line mentions the place's cache, as every built program's does.
fn programs(place: &Place) -> usize {
    let listed = Run::of(place.command_of("ps").args(["-A", "-ww", "-o", "args"])).out;
    listed.matches(&*place.path(".cache").to_string_lossy()).count()
}

/// Starts grading a quick submission and then a stuck one, and waits until that and its child run.
fn start_stuck(place: &Place) -> Child {
    place
        .submit("a-quick.c", c("answer();"))
        .submit("b-stuck.c", c("creat(\"litter\", 0600); fork(); sleep(100);"));
    let gavel = place
        .command("grade -j 1 --json results.json")
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    wait_until("the stuck program runs", || programs(place) == 2);
    gavel
}

#[test]
fn ctrl_c_writes_what_is_finished_and_leaves_nothing() {
    need!("gcc", "ps");
    let place = Place::with_one_case("children = true\ntime_limit = '60s'");
    let mut gavel = start_stuck(&place);
    kill_process(Pid::from_child(&gavel), Signal::INT).unwrap();
    assert_eq!(gavel.wait().unwrap().code(), Some(130));
    let graded = Graded(serde_json::from_str(&place.read("results.json")).unwrap());
    graded.tells("a-quick", "verdict", "AC").tells("b-stuck", "verdict", "SKIP");
    assert_eq!(
        (programs(&place), fs::read_dir(place.path(".tmp")).unwrap().count(), &graded.0["complete"]),
        (0, 0, &false.into())
    );
}

#[test]
fn after_kill_9_nothing_runs_on_and_the_next_start_sweeps_and_resumes() {
    need!("gcc", "ps");
    let place = Place::with_one_case("children = true\ntime_limit = '60s'");
    let mut gavel = start_stuck(&place);
    gavel.kill().unwrap();
    gavel.wait().unwrap();
    wait_until("the programs are gone", || programs(&place) == 0);
    assert_eq!(fs::read_dir(place.path(".tmp")).unwrap().count(), 1);
    assert_eq!(place.grade("--contestant a-quick").cases("a-quick", "cached"), "true");
    assert_eq!(fs::read_dir(place.path(".tmp")).unwrap().count(), 0);
}

#[test]
fn report_paths_are_checked_before_any_work() {
    let place = Place::with_sum("");
    place.submit("a.py", SUM_PY);
    for flags in ["--json nowhere/r.json", "--html problems", "--json - --csv -", "--baseline gone.json"] {
        place.gavel(&format!("grade {flags}")).exits(2);
    }
    assert!(!place.path(".cache").exists());
}

#[test]
fn no_report_replaces_a_file_that_is_read() {
    need!("python3");
    let place = Place::with_sum("");
    place.submit("a.py", SUM_PY).file("roster.csv", "a").gavel("grade --json r.json").exits(0);
    place.gavel("grade --baseline r.json --json r.json").exits(0);
    for command in [
        "grade --csv submissions/a/sum.py",
        "grade --roster roster.csv --csv ./roster.csv",
        "grade --json problems/sum/data/sample/1.ans",
        "grade --baseline r.json --html r.json",
        "report r.json --csv r.json",
        "stress submissions/a/sum.py --save submissions/a/sum.py",
    ] {
        place.gavel(command).exits(2).says("one of the files that gavel reads");
    }
}

#[test]
fn a_full_temporary_folder_is_the_judges_fault() {
    need!("gcc", "unshare");
    let place = Place::with_one_case("");
    let writer = c(
        "FILE *f = fopen(\"notes\", \"w\"); for (int i = 0; i < 1 << 23; i++) fputc(i, f); if (fclose(f)) abort(); answer();",
    );
    place.submit("ac.c", c("answer();")).submit("je.c", writer);
    let Some(run) = place.gavel_apart("mount -t tmpfs -o size=6m none .tmp", "grade -j 1 --json -") else {
        return;
    };
    run.exits(3).says("set TMPDIR").graded().fit_names();
}

#[test]
#[cfg(target_os = "linux")]
fn a_full_disk_or_a_closed_pipe_loses_no_result() {
    need!("python3");
    let place = Place::with_sum("");
    place.submit("a.py", SUM_PY);
    let run = place.gavel("grade --json /dev/full --csv marks.csv").exits(3).says("No space left");
    let rescued = run.err.split("saved in ").nth(1).unwrap().split(';').next().unwrap();
    place.gavel(&format!("report {rescued}")).exits(0).says("AC 100");
    assert!(place.read("marks.csv").contains("a,,100"));

    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    Run::of(place.command("grade --json kept.json").stdout(writer))
        .exits(0)
        .says("cannot write to standard output");
    assert!(place.read("kept.json").contains("\"AC\""));
}

#[test]
fn a_compiler_that_vanishes_is_the_judges_fault() {
    let place = Place::with_one_case("");
    place.script("tools/bin/once", "#!/bin/sh\nrm \"$0\"\n").submit("ac.x", "1").submit("je.x", "2");
    place.file(
        "gavel.toml",
        format!(
            "[languages.x]\nextensions = ['x']\nbuild = '{}'\nrun = 'echo 3'",
            place.path("tools/bin/once").display()
        ),
    );
    place.gavel("grade --sandbox limits -j 1 --json -").exits(3).says("cannot start").graded().fit_names();
}

#[test]
fn an_unusable_cache_or_case_file_is_named() {
    need!("python3");
    let place = Place::with_sum("");
    place
        .submit("a.py", SUM_PY)
        .file(".cache", "not a folder")
        .gavel("grade --fail-under 100")
        .exits(0)
        .says("without the cache");
    std::os::unix::fs::symlink("gone", place.path("problems/sum/data/secret/lost.in")).unwrap();
    place.gavel("grade").exits(2).says("cannot read problems/sum/data/secret/lost.in");
}

use std::{fs, process::Stdio};

use crate::support::*;

fn cached_files(place: &Place) -> impl Iterator<Item = walkdir::DirEntry> {
    walkdir::WalkDir::new(place.path(".cache"))
        .into_iter()
        .flatten()
        .filter(|entry| entry.file_type().is_file())
}

fn holds(place: &Place, name: &str) -> bool {
    cached_files(place).any(|file| file.file_name() == name)
}

#[test]
fn changing_any_part_of_the_key_runs_the_case_again() {
    let place = Place::with_one_case("");
    let language = |flags: &str| {
        format!(
            "[languages.toy]\nextensions = ['toy']\nrun = '{} {{dir}}/{{main}} {flags}'",
            place.path("tools/bin/toy").display()
        )
    };
    place
        .script("tools/bin/toy", "#!/bin/sh\n. \"$1\"\n")
        .file("gavel.toml", language(""))
        .submit("a.toy", "echo 3")
        .submit("b.toy", "echo  3");
    let cached = |flags: &str| place.grade(flags).cases("a", "cached");
    assert_eq!([cached(""), cached(""), cached("--no-cache")], ["false", "true", "false"]);
    for flags in ["--time-limit 3s", "--memory-limit 99MiB", "--time-scale 2"] {
        assert_eq!([cached(flags), cached(flags)], ["false", "true"], "{flags}");
    }
    assert_eq!(cached("--sandbox limits") == "false", place.grade("").0["sandbox"] != "limits");
    let edits = [
        ("gavel.toml", &*language("--fast")),
        ("tools/bin/toy", "#!/bin/sh\n. \"$1\" # version 2\n"),
        ("problems/sum/data/sample/1.in", "2 1\n"),
        ("problems/sum/data/sample/1.ans", "4\n"),
        ("problems/sum/problem.toml", "checker = 'exact'"),
        ("problems/sum/problem.toml", "tolerance = 0.1"),
        ("problems/sum/problem.toml", "output_limit = '1MiB'"),
        ("problems/sum/problem.toml", "children = true"),
        ("problems/sum/problem.toml", "checker = 'check.toy'"),
        ("problems/sum/check.toy", "exit 43"),
    ];
    place.file("problems/sum/check.toy", "exit 42");
    for (file, content) in edits {
        if file.starts_with("tools") {
            place.script(file, content)
        } else {
            place.file(file, content)
        };
        assert_eq!([cached(""), cached("")], ["false", "true"], "{content}");
    }
    let graded = place.submit("a.toy", "echo 5").grade("");
    assert_eq!([graded.cases("a", "cached"), graded.cases("b", "cached")], ["false", "true"]);
}

#[test]
fn faults_and_borderline_timings_are_never_kept() {
    need!("gcc");
    let place = Place::with_one_case("time_limit = '500ms'");
    place
        .submit("ac-near.c", c("burn((void *)430); answer();"))
        .submit("tle-near.c", c("burn((void *)540); answer();"))
        .submit("tle-far.c", c("for (;;);"));
    place.grade("");
    let graded = place.grade("").fit_names();
    assert_eq!(
        ["ac-near", "tle-near", "tle-far"].map(|name| graded.cases(name, "cached")),
        ["false", "false", "true"]
    );
    place
        .file("problems/sum/problem.toml", "checker = 'check.c'")
        .file("problems/sum/check.c", c("abort();"));
    for _ in 0..2 {
        assert_eq!(
            place.gavel("grade --contestant ac-near --json -").exits(3).graded().cases("ac-near", "cached"),
            "false"
        );
    }
}

#[test]
fn a_timeout_holds_only_on_the_machine_that_measured_it() {
    need!("gcc", "unshare", "hostname");
    let place = Place::with_one_case("time_limit = '200ms'");
    place.submit("ac.c", c("answer();")).submit("tle.c", c("for (;;);")).grade("");
    let Some(run) = place.gavel_apart("hostname elsewhere", "grade --json -") else { return };
    let graded = run.exits(0).graded().fit_names();
    assert_eq!(["ac", "tle"].map(|name| graded.cases(name, "cached")), ["true", "false"]);
}

#[test]
fn shared_work_is_kept_and_used_for_java_and_go() {
    need!("javac", "go");
    let place = Place::with_one_case("");
    place
        .submit("ac.go", "package main\nimport \"fmt\"\nfunc main() { fmt.Println(3) }")
        .submit("ce.java", "class");
    place.submit(
        "ac-java.java",
        "class Main { public static void main(String[] a) { System.out.println(3); } }",
    );
    place.grade("-j 1").fit_names().tells("ce", "excerpts/compiler", "\"sum.java:1");
    assert!(holds(&place, "classes.jsa") && holds(&place, "all.go"));
}

#[test]
fn a_damaged_entry_is_a_miss() {
    need!("gcc");
    let place = Place::with_sum("");
    place.submit("ac.c", c("answer();")).submit("wa.c", c("")).grade("");
    let damages: [fn(Vec<u8>) -> Vec<u8>; 2] = [
        |bytes| String::from_utf8_lossy(&bytes).replace("\"WA\"", "\"AC\"").into(),
        |bytes| bytes[..bytes.len() / 3].into(),
    ];
    for damage in damages {
        for file in cached_files(&place) {
            fs::write(file.path(), damage(fs::read(file.path()).unwrap())).unwrap();
        }
        assert!(place.grade("").fit_names().cases("wa", "cached").contains("false"));
    }
}

#[test]
fn two_gavels_share_one_cache_that_stays_within_its_size() {
    need!("gcc");
    let place = Place::with_sum("");
    place.file("gavel.toml", "cache_size = '8KiB'");
    for copy in 0..4 {
        place.submit(&format!("ac-{copy}.c"), c(&format!("answer(); return {copy} * 0;")));
    }
    let both = [(); 2].map(|()| {
        place.command("grade --json -").stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap()
    });
    for gavel in both {
        Run::from(gavel.wait_with_output().unwrap()).exits(0).graded().fit_names();
    }
    place.submit("ac-last.c", c("answer();")).grade("");
    let files = cached_files(&place);
    assert!(files.map(|file| file.metadata().unwrap().len()).sum::<u64>() <= 8 << 10);
}

#[test]
fn a_precompiled_header_changes_no_verdict() {
    need!("g++");
    let place = Place::with_one_case("");
    let source = |start: &str, body: &str| {
        format!("{start}#include <bits/stdc++.h>\n#include <bits/stdc++.h>\nsigned main() {{ {body}; }}")
    };
    for copy in 0..3 {
        place.submit(&format!("ac-{copy}.cpp"), source(&format!("// {copy}\n"), "std::cout << 3"));
    }
    place
        .submit("rte-assert.cpp", source("", "assert(0)"))
        .submit("ac-no-assert.cpp", source("#define NDEBUG\n", "assert(0); std::cout << 3"));
    place.submit("ce.cpp", source("", "nothing")).grade("-j 1").fit_names();
    assert!(holds(&place, "stdc++.h.gch"));
}

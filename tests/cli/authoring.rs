use crate::support::*;

#[test]
fn generate_writes_what_is_missing_and_keeps_what_disagrees() {
    let place = Place::new();
    let board = "3 6\n######\n#RO.B#\n######\n";
    place
        .file("problems/m/problem.toml", "reference = 'builtin:marble-escape-2'")
        .file("problems/m/new.in", board);
    place.gavel("generate --check").exits(1).says("new.ans is missing");
    assert!(!place.path("problems/m/new.ans").exists());
    place
        .file("problems/m/old.in", board)
        .file("problems/m/old.ans", "7\n")
        .gavel("generate")
        .exits(1)
        .says("old.ans holds \"7\"");
    assert_eq!(
        (place.read("problems/m/new.ans"), place.read("problems/m/old.ans")),
        ("1\n".into(), "7\n".into())
    );
    place
        .file("problems/m/bad.in", "3 6\n######\n#RO.B\n######\n")
        .gavel("generate --force")
        .exits(2)
        .says("problems/m/bad.in:3: ");
    assert!(place.read("problems/m/old.ans") == "1\n" && !place.path("problems/m/bad.ans").exists());
}

#[test]
fn a_failing_reference_writes_nothing_and_stops_nothing_else() {
    need!("python3");
    let place = Place::new();
    place
        .file("bare/good.in", "4")
        .file("bare/bad.in", "0")
        .file("ref.py", "print('half')\nprint(8 // int(input()))");
    place.gavel("generate bare").exits(2).says("--reference");
    place.gavel("generate bare --reference ref.py").exits(3).says("bare/bad.in").says("ZeroDivisionError");
    assert!(place.read("bare/good.ans") == "half\n2\n" && !place.path("bare/bad.ans").exists());
}

#[test]
fn grade_works_out_missing_answers_without_writing_them() {
    need!("python3");
    let place = Place::with_one_case("reference = 'right.py'");
    place
        .file("problems/sum/right.py", SUM_PY)
        .file("problems/sum/data/secret/1.in", "-1 -1")
        .submit("ac.py", SUM_PY)
        .submit("wa.py", ABS_PY);
    place.grade("").fit_names();
    assert!(!place.path("problems/sum/data/secret/1.ans").exists());
    place
        .file("problems/sum/data/secret/2.in", "x")
        .gavel("grade --json -")
        .exits(3)
        .graded()
        .tells("ac", "verdict", "JE");
}

#[test]
fn a_new_problem_passes_at_once_and_shrinks_a_failure() {
    need!("python3");
    let place = Place::new();
    for command in [
        "init",
        "generate --check",
        "generate --inputs 5",
        "grade --fail-under 100",
        "init other",
        "grade other",
    ] {
        place.gavel(command).exits(0);
    }
    assert!(!place.gavel("verify").exits(0).says("8 of 8 inputs valid").out.contains("warn"));
    place.gavel("init other").exits(2).says("not empty");
    place.file("largest.py", "input()\nprint(max(n for n in map(int, input().split()) if n < 37))");
    place.gavel("stress largest.py --seconds 100 --save small.in").exits(1);
    assert_eq!(place.read("small.in").split_whitespace().filter(|&word| word == "37").count(), 1);
    assert!(place.read("small.in").len() <= "2\n37 0\n".len());
    place.gavel("stress submissions/you/largest.py --seconds 0.2").exits(0).says("No failure");
}

#[test]
fn verify_finds_each_kind_of_unsoundness() {
    need!("python3");
    let spin = |seconds: f64| format!("import time\nwhile time.process_time() < {seconds}: pass\n{SUM_PY}");
    let faults = [
        ("data/secret/large.ans", "5".into(), "the reference gives \"1234567\""),
        ("data/secret/zero.in", "1 2\n".into(), "secret/zero is a duplicate of sample/1"),
        ("valid.py", "exit(43 if '-' in input() else 42)".into(), "negative.in: the input is not valid"),
        ("submissions/wrong_answer/right.py", SUM_PY.into(), "right.py gets AC, not WA"),
        ("submissions/accepted/slow.py", spin(0.35), "raise the limit"),
        ("submissions/time_limit_exceeded/close.py", spin(0.6), "lower the limit"),
    ];
    for (file, content, words) in faults {
        let place = Place::with_sum("reference = 'right.py'\nvalidator = 'valid.py'\ntime_limit = '500ms'");
        place
            .file("problems/sum/right.py", SUM_PY)
            .file("problems/sum/valid.py", "exit(42)")
            .file("problems/sum/submissions/wrong_answer/abs.py", ABS_PY);
        place
            .file(&format!("problems/sum/{file}"), content)
            .gavel("verify")
            .exits(1)
            .says(words)
            .says("caught by ");
    }
}

#[test]
fn a_hint_is_given_only_for_the_same_outputs_on_current_cases() {
    need!("python3");
    let place = Place::with_sum("");
    place
        .file(
            "problems/sum/submissions/wrong_answer/abs.py",
            format!("# hint: Sums can be negative.\n{ABS_PY}"),
        )
        .gavel("generate")
        .exits(0);
    std::fs::rename(place.path("problems/sum/submissions"), place.path("aside")).unwrap();
    place.gavel("generate").exits(0);
    place
        .submit("same.py", ABS_PY.replace("print(", "print(' ', "))
        .submit("other.py", ABS_PY.replace("abs(", "max(0, "));
    let graded = place.grade("");
    assert!(graded.tells("same", "hint", "Sums can be negative.").of("other")["hint"].is_null());
    place
        .gavel("grade")
        .says("behaves like: Sums can be negative.")
        .says("Commonest mistakes")
        .says("2  sum  secret/negative");
    assert!(place.case("secret/zero", "0 1", "1").grade("").of("same")["hint"].is_null());
    std::fs::rename(place.path("aside"), place.path("problems/sum/submissions")).unwrap();
    place.gavel("generate --check").exits(1).says("hints.json is out of date");
}

#[test]
fn a_crash_gets_the_hint_of_its_own_kind_only() {
    need!("python3");
    let place = Place::with_sum("");
    let crashing = |how: &str| format!("a, b = map(int, input().split())\nif a < 0: {how}\nprint(a + b)");
    let example = format!("# hint: Negative.\n{}", crashing("assert False"));
    place.file("problems/sum/submissions/run_time_error/a.py", example).gavel("generate").exits(0);
    let graded =
        place.submit("same.py", crashing("assert a > 0")).submit("other.py", crashing("1 / 0")).grade("");
    assert!(graded.tells("same", "hint", "Negative.").of("other")["hint"].is_null());
}

use crate::support::*;

fn package(yaml: &str) -> Place {
    let place = Place::new();
    place.file("problems/sum/problem.yaml", yaml).case("sample/1", "1 2\n", "3\n");
    place
}

fn with_groups(yaml: &str) -> Place {
    let place = package(yaml);
    place
        .case("secret/a/1", "1 1\n", "2\n")
        .case("secret/a/2", "2 2\n", "4\n")
        .case("secret/b/1", "-1 -1\n", "-2\n")
        .case("secret/b/2", "3 3\n", "6\n");
    place.submit("all.py", SUM_PY).submit("some.py", ABS_PY);
    place
}

#[test]
fn a_legacy_package_brings_its_flags_and_derives_its_time_limit() {
    need!("python3");
    let place = package("name: Sum\nvalidator_flags: float_tolerance 1e-2\nlimits:\n  memory: 100\n");
    place.case("secret/loose/1", "", "YES 1000\n").case("secret/tight/1", "x\n", "YES 1000\n");
    place.file("problems/sum/data/secret/tight/testdata.yaml", "output_validator_flags: case_sensitive");
    let graded = place.submit("a.py", "print('yes', 1001)").grade("");
    assert_eq!((graded.cases("a", "verdict"), &graded.of("a")["score"]), ("WA AC WA".into(), &0.0.into()));
    assert_eq!(
        (&graded.0["problems"][0]["time_limit_ms"], &graded.0["problems"][0]["memory_limit_kib"]),
        (&2000.into(), &102_400.into())
    );
    place.file(
        "problems/sum/submissions/accepted/slow.py",
        "import time\nwhile time.process_time() < 0.45: pass",
    );
    assert_eq!(place.grade("").0["problems"][0]["time_limit_ms"], 3000);
}

#[test]
fn only_a_stated_time_limit_can_lack_room_for_the_right_examples() {
    need!("python3");
    let place = package("limits:\n  time_multiplier: 40\n");
    let spin = format!("import time\nwhile time.process_time() < 0.1: pass\n{SUM_PY}");
    place.file("problems/sum/submissions/accepted/spin.py", spin);
    // The scale stands for a second timing that is slower than the one that set the limit.
    place.gavel("verify --time-scale 0.25").exits(0).says("of the time limit");
    place.file("problems/sum/.timelimit", "2");
    place.gavel("verify").exits(1).says("raise the limit");
}

#[test]
fn legacy_groups_score_by_the_default_grader() {
    need!("python3");
    let place = with_groups("type: scoring");
    place.file("problems/sum/data/testdata.yaml", "on_reject: continue\ngrader_flags: ignore_sample");
    place
        .file("problems/sum/data/secret/testdata.yaml", "grader_flags: no_errors sum accept_if_any_accepted");
    place.file("problems/sum/data/secret/a/testdata.yaml", "accept_score: 20\ngrader_flags: min");
    place.file("problems/sum/data/secret/b/testdata.yaml", "accept_score: 30\non_reject: break");
    place
        .grade("")
        .tells("all", "points", "80.0")
        .tells("all", "score", "100")
        .tells("some", "score", "25.0");
    assert_eq!(place.file("problems/sum/data/secret/testdata.yaml", "").grade("").of("some")["score"], 0.0);
}

#[test]
fn current_groups_score_with_their_needs_and_the_validators_shares() {
    need!("python3");
    let place = with_groups(
        "problem_format_version: 2025-09\ntype: scoring\nlimits:\n  time_limit: 2.0\nconstants:\n  share: 0.5",
    );
    place.file("problems/sum/data/secret/a/test_group.yaml", "max_score: 40\nrequire_pass: sample");
    place.file(
        "problems/sum/data/secret/b/test_group.yaml",
        "max_score: 60\nscore_aggregation: sum\noutput_validator_args: [part]",
    );
    let validator = "import sys\nif input() + '\\n' != open(sys.argv[2]).read(): sys.exit(43)\nif sys.argv[4:]: open(sys.argv[3] + 'score_multiplier.txt', 'w').write('{{share}}')\nsys.exit(42)";
    place
        .file("problems/sum/output_validator/check.py", validator)
        .submit("no-sample.py", SUM_PY.replace("print(", "print(str(").replace(")\n", ").strip('3'))\n"));
    place.grade("").tells("all", "score", "70.0").tells("some", "score", "55.0").tells(
        "no-sample",
        "score",
        "30.0",
    );

    place
        .file("problems/sum/submissions/accepted/a.py", SUM_PY)
        .file("problems/sum/submissions/rejected/b.py", ABS_PY);
    place
        .file(
            "problems/sum/submissions/submissions.yaml",
            "rejected/{a,b}.py:\n  score: 55\n  secret/a:\n    permitted: [AC]",
        )
        .gavel("verify")
        .exits(0);
    place
        .file("problems/sum/submissions/submissions.yaml", "rejected:\n  secret/b:\n    permitted: [AC]")
        .gavel("verify")
        .exits(1)
        .says("gets WA on secret/b/1");
}

#[test]
fn scripts_build_validators_and_included_files_join_submissions() {
    need!("python3", "g++");
    let place = package("problem_format_version: 2025-09\nlimits:\n  time_limit: 2");
    place.file(
        "problems/sum/output_validator/build",
        "#!/bin/sh\r\ncc check.c -o check && chmod +x check\r\n",
    );
    place.file("problems/sum/output_validator/run", "#!/bin/sh\nexec \"$(dirname \"$0\")/check\"\n");
    place.file(
        "problems/sum/output_validator/check.c",
        "#include <stdio.h>\nint main() { return getchar() == '3' ? 42 : 43; }",
    );
    place.file(
        "problems/sum/input_validators/v/main.cpp",
        "#include \"v.h\"\nint main(int n, char**) { return code(n); }",
    );
    place
        .file("problems/sum/input_validators/v/v.h", "int code(int);")
        .file("problems/sum/input_validators/v/v.cpp", "int code(int n) { return 40 + n; }");
    place
        .file("problems/sum/data/sample/1.yaml", "input_validator_args: [one]\nargs: []")
        .file("problems/sum/data/sample/1.files/two.txt", "2");
    place.file("problems/sum/include/python3/one.py", "one = 1").file(
        "problems/sum/include/cpp/main.cpp",
        "#include <cstdio>\nint f();\nint main() { printf(\"%d\", f()); }",
    );
    let python = "from one import one\nprint(one + int(open('two.txt').read()))";
    place
        .submit("ac.py", python)
        .submit("ac-cpp.cpp", "int f() { return 3; }")
        .submit("wa.py", "print(4)")
        .grade("")
        .fit_names();
    place
        .file("problems/sum/submissions/accepted/a.py", python)
        .gavel("verify")
        .exits(0)
        .says("1 of 1 input valid");
}

#[test]
fn chosen_cases_are_scored_out_of_their_own_points() {
    need!("python3");
    let place = with_groups("problem_format_version: 2025-09\ntype: scoring\nlimits:\n  time_limit: 2");
    place
        .file("problems/sum/data/secret/a/test_group.yaml", "max_score: 40")
        .file("problems/sum/data/secret/b/test_group.yaml", "max_score: 60");
    for cases in ["secret/a", "sample"] {
        place.gavel(&format!("grade --case {cases} --fail-under 100")).exits(0);
    }
}

#[test]
fn a_python_package_can_import_its_own_modules() {
    need!("python3");
    let place = package("problem_format_version: 2025-09\nlimits:\n  time_limit: 2");
    place
        .file("problems/sum/output_validator/__init__.py", "RIGHT = 42")
        .file("problems/sum/output_validator/words.py", "THREE = '3'")
        .file(
            "problems/sum/output_validator/__main__.py",
            "from . import RIGHT\nfrom .words import THREE\nexit(RIGHT + (input() != THREE))",
        );
    place.submit("ac.py", SUM_PY).submit("wa.py", "print(4)").grade("").fit_names();
}

#[test]
fn what_is_not_supported_is_refused_by_name() {
    let refusals = [
        ("problem_format_version: 2025-09\ntype: [pass-fail, multi-pass]", "multi-pass"),
        ("problem_format_version: 2025-09\ntype: submit-answer", "submit-answer"),
        ("problem_format_version: 2031-01", "2031-01"),
        ("problem_format_version: 2025-09\ntype: scoring", "unbounded"),
        ("type: scoring\nscoring:\n  objective: min", "objective"),
        ("validator_flags: fuzzy", "fuzzy"),
        ("name: [", "problem.yaml"),
    ];
    for (yaml, words) in refusals {
        with_groups(yaml)
            .file("problems/sum/data/secret/test_group.yaml", "max_score: unbounded")
            .gavel("grade")
            .exits(2)
            .says(words);
    }
    with_groups("")
        .file("problems/sum/data/testdata.yaml", "grading: custom")
        .gavel("grade")
        .exits(2)
        .says("a custom grader");
}

#[test]
fn spacing_is_held_against_the_answer_as_it_was_saved() {
    need!("python3");
    let place = package("validator_flags: space_change_sensitive");
    place.case("secret/bare", "", "3").submit("a.py", "print(3, end='')");
    assert_eq!(place.grade("").cases("a", "verdict"), "WA AC");
}

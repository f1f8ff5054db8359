use crate::support::*;

#[test]
fn every_verdict_comes_with_its_reason() {
    need!("gcc", "python3");
    let place = Place::with_sum("");
    place
        .submit("ac.py", SUM_PY)
        .submit("wa.py", ABS_PY)
        .submit("rte.py", "print(1 // 0)")
        .submit("ce.c", "\nint main( {");
    place
        .submit("wa-silent.py", "")
        .submit("wa-debug.py", format!("print('debug')\n{SUM_PY}"))
        .submit("wa-bytes.c", c(r#"puts("\xff\x1b[2J");"#));
    let graded = place.grade("").fit_names();
    graded.tells("wa", "score", "75").tells("wa", "cases/2/excerpts/answer", "-777").tells(
        "ce",
        "excerpts/compiler",
        "sum.c:2",
    );
    graded.tells("rte", "message", "division by zero").tells(
        "rte",
        "cases/0/excerpts/stderr",
        r#"\"sum.py\", line 1"#,
    );
    graded.tells("wa-silent", "message", "no output at all").tells(
        "wa-debug",
        "message",
        "extra lines before a right answer",
    );
    graded.tells("wa-bytes", "cases/0/excerpts/output", r"\\xff\\u{1b}");
    assert_eq!(graded.cases("wa", "name"), "sample/1 secret/large secret/negative secret/zero");
}

#[test]
fn exit_codes_follow_the_marks() {
    need!("python3");
    let place = Place::with_sum("");
    place.gavel("grade").exits(2).says("submissions");
    place.submit("a.py", ABS_PY).file("submissions/b/sum.py", SUM_PY).file("submissions/b/sum_v2.py", "");
    place.gavel("grade --fail-under 75").exits(0).says("[3/3]");
    place.gavel("grade --fail-under 76").exits(1);
    place.gavel("grade --fail-under 100 --contestant b").exits(0);
    place.gavel("grade --fail-under 100 --case 'sample/*' --case secret/zero").exits(0);
    place.gavel("grade --case nothing").exits(2);
    place.gavel("test submissions/b/sum.py").exits(0);
    place.gavel("test submissions/a/sum.py").exits(1).says("-500 -277");
    place.gavel("test submissions/a/sum.py --problem summ").exits(2).says("did you mean sum?");
}

#[test]
fn cases_are_skipped_by_rule_and_not_by_timing() {
    need!("gcc");
    let place = Place::with_sum("time_limit = '100ms'");
    place.submit("stuck.c", c("for (;;);")).submit("wrong.c", c("puts(\"3\");"));
    place.submit(
        "slow.c",
        c("long a, b; scanf(\"%ld %ld\", &a, &b); while (a > 99); printf(\"%ld\", a + b);"),
    );
    let graded = place.grade("-j 4");
    assert_eq!(graded.cases("stuck", "verdict"), "TLE SKIP TLE TLE");
    graded.tells("slow", "message", "right on every case it finished, but too slow on the large ones");
    assert_eq!(place.grade("--all-cases").cases("stuck", "verdict"), "TLE TLE TLE TLE");
    let graded = place.grade("--fail-fast -j 4");
    assert_eq!(graded.cases("wrong", "verdict"), "AC WA SKIP SKIP");
    graded.tells("wrong", "score", "25");
}

#[test]
fn a_missing_toolchain_is_a_skip_and_a_broken_one_is_the_judges_fault() {
    need!("python3");
    let place = Place::with_sum("");
    place.file("gavel.toml", "[languages.c]\nbuild = 'no-such-compiler {sources}'\n");
    place.submit("skip.c", c("answer();")).submit("ac.py", SUM_PY);
    assert!(place.grade("").fit_names().of("skip")["score"].is_null());
    place.gavel("grade --fail-under 0").exits(1).says("install gcc");
    place.file("gavel.toml", "[languages.c]\nbuild = 'false'\n[languages.python]\nrun = 'false'");
    let graded = place.gavel("grade --json -").exits(3).graded();
    graded.tells("skip", "verdict", "JE").tells("ac", "verdict", "JE");
}

#[test]
fn a_language_is_added_in_the_settings() {
    let place = Place::with_sum("");
    place.file("gavel.toml", utf16("[languages.shell]\nextensions = ['sh']\nrun = 'sh {dir}/{main}'\n"));
    place.submit("ac.sh", "read a b\r\necho $((a + b))\r\n").grade("").fit_names();
    place
        .file("gavel.toml", "[languages.c]\nbiuld = 'cc'")
        .gavel("grade")
        .exits(2)
        .says("did you mean `build`?");
}

#[test]
fn case_files_give_the_same_verdicts_however_they_were_saved() {
    need!("python3");
    let place = Place::new();
    let echo = "import sys\nsys.stdout.buffer.write(sys.stdin.buffer.read())";
    place.file("problems/sum/problem.toml", utf16("checker = 'exact'\n")).submit("ac.py", echo);
    place.file("problems/sum/A.IN", utf16("구슬\n1\n")).file("problems/sum/a.OUT", "구슬\n1");
    place.file("problems/sum/input/2.txt", "\u{FEFF}x\r\n").file("problems/sum/output/2.txt", "x\n");
    place.file("problems/sum/input3.txt", b"\xb1\xb8").file("problems/sum/output3.txt", utf16("구\n"));
    assert_eq!(place.grade("").cases("ac", "verdict"), "AC AC AC");
    place.file("problems/sum/4.in", "").gavel("grade").exits(2).says("4.in has no answer");
    place.file("problems/sum/5.ans", "").gavel("grade").exits(2).says("5.ans is an answer with no input");
}

#[test]
fn a_slip_in_the_settings_names_its_line_and_its_cure() {
    let slips = [
        (
            "title = 'x'\ntime_limt = '1s'",
            "problem.toml:2: unknown key `time_limt`; did you mean `time_limit`?",
        ),
        ("memory_limit = 512", "write it like \"512MiB\""),
        ("\nreference = 'gone.py'", "problem.toml:2: there is no \"gone.py\""),
        ("[groups.secrte]\npoints = 1", "\"secrte\" has no cases"),
    ];
    for (settings, words) in slips {
        Place::with_sum(settings).submit("a.py", "").gavel("grade").exits(2).says(words);
    }
}

#[test]
fn the_users_own_input_is_held_against_the_reference() {
    need!("python3");
    let place = Place::with_sum("reference = 'right.py'");
    place.file("problems/sum/right.py", SUM_PY).file("sum.py", ABS_PY).file("mine.txt", "-40 -2");
    place.gavel("test sum.py --input mine.txt").exits(1).says("answer | -42").says("output | 42");
    place
        .file("problems/sum/problem.toml", "")
        .gavel("test sum.py --input mine.txt")
        .exits(0)
        .says("42")
        .says("not checked");
}

#[test]
fn the_table_stays_aligned_and_narrow_with_any_names() {
    use unicode_width::UnicodeWidthStr;
    let place = Place::new();
    for problem in 0..9 {
        place
            .file(&format!("problems/problem-number-{problem}/1.in"), "")
            .file(&format!("problems/problem-number-{problem}/1.ans"), "");
        for name in ["김철수", "bob", &"아주긴이름".repeat(9)] {
            place.file(&format!("submissions/{name}/problem-number-{problem}.sh"), "");
        }
    }
    place.file("gavel.toml", "[languages.shell]\nextensions = ['sh']\nrun = 'true'\n");
    let run = place.gavel("grade -q").exits(0);
    assert!(run.out.lines().all(|line| line.width() <= 80) && !run.out.contains('\x1b'), "{}", run.out);
    let columns: Vec<usize> =
        run.out.lines().filter_map(|line| Some(line.split_once("AC 100")?.0.width())).collect();
    assert!(columns.len() > 3 && columns.iter().all(|&column| column == columns[0]), "{}", run.out);
    assert!(place.gavel("grade --color always").out.contains('\x1b'));
}

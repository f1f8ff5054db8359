use crate::support::*;

/// The rows of `--list`, as `contestant problem`.
#[track_caller]
fn listed(place: &Place, args: &str) -> Vec<String> {
    let run = place.gavel(&format!("grade --list {args}")).exits(0);
    let row = |line: &str| {
        line.split("  ").map(str::trim).filter(|cell| !cell.is_empty()).take(2).collect::<Vec<_>>().join(" ")
    };
    run.out.lines().skip(1).take_while(|line| !line.is_empty()).map(row).collect()
}

fn with_files(paths: &[&str]) -> Place {
    let place = Place::new();
    for path in paths {
        place.file(path, "int main() {} void main() {} solution");
    }
    place
}

#[test]
fn a_baekjoonhub_repo_is_one_persons_alone_or_among_others() {
    let place = with_files(&[
        "repos/kim/백준/Gold/13460.\u{2005}구슬\u{2005}탈출\u{2005}2/구슬\u{2005}탈출\u{2005}2.cc",
        "repos/kim/백준/Gold/13460.\u{2005}구슬\u{2005}탈출\u{2005}2/README.md",
        "repos/kim/프로그래머스/3/60063. 블록 이동하기/블록 이동하기.java",
        "repos/kim/백준/Bronze/1000. A＋B/A＋B.py",
        "repos/kim/.git/13459.py",
    ]);
    for path in ["repos/kim", "repos"] {
        assert_eq!(listed(&place, path), ["kim boj13460", "kim programmers60063"]);
    }
    place.gavel("grade repos --list").says("A＋B.py: matches no problem");
}

#[test]
fn a_folder_named_after_a_language_is_a_person_only_among_people() {
    let place = with_files(&["kim/java/13460.java", "kim/bfs/13459.c", "s/java/13460.java", "s/lee/13460.c"]);
    assert_eq!(listed(&place, "kim"), ["kim boj13459", "kim boj13460"]);
    assert_eq!(listed(&place, "s"), ["java boj13460", "lee boj13460"]);
}

#[test]
fn a_study_group_is_read_by_roster_or_layout_and_never_guessed() {
    let place = with_files(&[
        "s/2021-07-30/13460_민수_구슬탈출2_실패.swift",
        "s/2023.05.04/지영/구슬 탈출.py",
        "s/0628/블록 이동하기_낯선이.py",
    ]);
    place.gavel("grade s --list").says("--roster");
    place.file("roster.csv", encoding_rs::EUC_KR.encode("학번,이름\r\n1,민수\r\n2,지영\r\n3,결석\r\n").0);
    assert_eq!(listed(&place, "s --roster roster.csv"), ["민수 boj13460", "지영 boj13459", "결석 -"]);
    place.gavel("grade s --list --roster roster.csv").says("낯선이.py: names nobody on the roster");
    assert_eq!(listed(&place, "s --layout '*/{contestant}/{problem}.*'"), ["지영 boj13459"]);
}

#[test]
fn each_version_is_a_submission_and_no_source_is_dropped_in_silence() {
    let place =
        with_files(&["s/a/13460.cpp", "s/a/13460_v2.cpp", "s/a/13459.rb", "s/b/hw.py", "s/b/work.rar"]);
    place.file("s/a/13460_notes.cpp", "int unused;");
    std::os::unix::fs::symlink("../a/13460.cpp", place.path("s/b/13460.cpp")).unwrap();
    assert_eq!(listed(&place, "s"), ["a boj13460", "a boj13460"]);
    let run = place
        .gavel("grade s --list")
        .says("13460_notes.cpp: has no entry point")
        .says("13459.rb: no language");
    run.says("b/13460.cpp: is a link").says("work.rar: only zip");
    assert_eq!(listed(&place, "s --problem boj13459"), ["b boj13459"]);
}

#[test]
fn lms_downloads_give_names_ids_and_lateness() {
    need!("python3");
    let place = Place::with_sum("");
    let source = SUM_PY.as_bytes();
    let inner = zip(&[("hw/main.py", source), ("__MACOSX/hw/._main.py", b"junk"), ("hw/.DS_Store", b"")]);
    place.file(
        "canvas.zip",
        zip(&[
            ("kimminsu_LATE_13460_777001_main-1.py", source),
            ("leeann_502_777002_hw.zip", &inner),
            ("leeann_503_777003_essay.pdf", b""),
            ("team_a_LATE_504_777004_main.py", source),
        ]),
    );
    place.file(
        "moodle.zip",
        zip(&[
            ("Ann Lee_41_assignsubmission_file_/a.py", source),
            ("\u{1100}\u{1175}\u{11B7}_42_assignsubmission_file_b.py", source),
        ]),
    );
    let attempt = |user: &str, end: &str| format!("HW_1_{user}_attempt_2026-03-02-10-00-00{end}");
    place.file(
        "bb.zip",
        zip(&[
            (&attempt("a_lee", "_x.py"), source),
            (&attempt("a_lee", ".txt"), b""),
            (&attempt("bo", "_y.py"), source),
        ]),
    );
    assert_eq!(listed(&place, "moodle.zip --problem sum"), ["Ann Lee sum", "김 sum"]);
    assert_eq!(listed(&place, "bb.zip --problem sum"), ["a_lee sum", "bo sum"]);
    place
        .file("roster.txt", "Minsu Kim\nAbsent")
        .gavel("grade canvas.zip --problem sum --roster roster.txt --csv marks.csv --feedback f")
        .exits(0);
    let rows = [
        "\u{FEFF}contestant,id,sum,overall,late",
        "Absent,,,0,",
        "Minsu Kim,13460,100,100,sum",
        "leeann (502),502,100,100,",
        "leeann (503),503,,0,",
        "team_a,504,100,100,sum",
    ];
    assert_eq!(place.read("marks.csv").lines().collect::<Vec<_>>(), rows);
    assert!(place.read("f/leeann (503).txt").contains("essay.pdf: is not a source file"));
    assert!(!place.read("f/leeann (502).txt").contains("essay"));
}

#[test]
fn a_hostile_archive_is_refused_alone() {
    let place = Place::with_sum("");
    let nested = (0..4).fold(zip(&[("sum.py", b"")]), |inner, _| zip(&[("inner.zip", &inner)]));
    let (large, names): (Vec<u8>, Vec<String>) =
        (vec![b' '; 4 << 20], (0..10_001).map(|number| format!("{number}/sum.py")).collect());
    place
        .file("s/slip/a.zip", zip(&[("../../../sum.py", b"")]))
        .file("s/deep/a.zip", nested)
        .file("s/torn/a.zip", "PK\x03\x04");
    place
        .file("s/bomb/a.zip", zip(&names[..17].iter().map(|name| (&**name, &large[..])).collect::<Vec<_>>()));
    place
        .file("s/many/a.zip", zip(&names.iter().map(|name| (&**name, &b""[..])).collect::<Vec<_>>()))
        .file("s/fine.zip", zip(&[("sum.py", b"")]));
    assert_eq!(listed(&place, "s"), ["fine sum"]);
    place
        .gavel("grade s --list")
        .says("leads outside")
        .says("nested over")
        .says("not a whole zip")
        .says("64 MiB")
        .says("10000 files");
    place.gavel("grade s/torn/a.zip").exits(2).says("s/torn/a.zip");
}

#[test]
fn a_solution_is_not_hidden_by_a_file_that_mentions_it() {
    let place = Place::with_sum("");
    place
        .file("s/a/sum/right.py", "")
        .file("s/a/sum/test_right.py", "import right")
        .file("s/a/sum/v2.py", "import sys  # like right");
    assert_eq!(listed(&place, "s"), ["a sum", "a sum"]);
    place.gavel("grade s --list").says("test_right.py: has no entry point");
}

#[test]
fn a_zip_of_a_folder_reads_as_that_folder() {
    let place = Place::with_sum("");
    place
        .file("class.zip", zip(&[("hw1/kim/sum.py", b""), ("hw1/lee/sum.py", b"")]))
        .file("one.zip", zip(&[("kim/sum.py", b"")]));
    assert_eq!(listed(&place, "class.zip"), ["kim sum", "lee sum"]);
    assert_eq!(listed(&place, "one.zip"), ["kim sum"]);
}

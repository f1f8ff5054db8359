use crate::support::*;

#[test]
fn the_bundled_answers_and_hints_are_current() {
    Place::new()
        .gavel(&format!("generate --check --problems '{}'", repo("problems").display()))
        .exits(0)
        .says("programmers60063");
}

#[test]
fn the_sample_class_gets_its_verdicts_from_the_problems_in_the_binary() {
    need!("g++", "rustc", "javac", "python3");
    let graded = Place::new().grade(&format!("'{}'", repo("submissions").display()));
    let verdicts: Vec<_> = graded.submissions().iter().map(|one| one["verdict"].as_str().unwrap()).collect();
    assert_eq!(verdicts.join(" "), "AC AC WA WA RTE CE TLE AC AC");
    graded.tells("team-b", "hint", "Exactly 10 tilts");
}

#[test]
fn stress_shrinks_both_marbles_dropping_to_the_smallest_board_every_time() {
    need!("gcc");
    let place = Place::new();
    let wrong = repo("problems/boj13460/submissions/wrong_answer/both_drop_wins.c");
    for seed in 1..=3 {
        let stress = |jobs: usize| {
            place
                .gavel(&format!(
                    "stress '{}' --seed {seed} -j {jobs} --seconds 100 --save small.in",
                    wrong.display()
                ))
                .exits(1)
                .out
        };
        assert_eq!(stress(1), stress(3));
        assert!(place.read("small.in").starts_with("3 5\n"), "{}", place.read("small.in"));
    }
}

#[test]
fn explain_draws_the_moves_or_says_why_there_are_none() {
    let place = Place::new();
    place
        .file("won.in", utf16("3 6\n######\n#R.OB#\n######\n"))
        .gavel("explain boj13460 won.in")
        .exits(0)
        .says("1. right");
    place
        .file("lost.in", "3 6\n######\n#BR.O#\n######\n")
        .gavel("explain 13460 lost.in")
        .exits(0)
        .says("blue drops with it");
    place.gavel("explain programmers60063 won.in").exits(2).says("won.in:1");
    place.gavel("explain programmers60063 sample/2").exits(0).says("turn");
}

#[test]
fn a_wrong_sequence_is_told_where_it_fails() {
    need!("python3");
    let place = Place::new();
    place
        .file("b.in", "5 6\n######\n#R.###\n#.O.B#\n######\n######\n")
        .file("15644.py", "print(2)\nprint('LD')");
    place.gavel("test 15644.py --input b.in").exits(1).says("tilt 1 (L) drops the blue marble");
    place.file("15644.py", "print(2)\nprint('DR')").gavel("test 15644.py --input b.in").exits(0);
}

use crate::support::*;

const EAT: &str = "for (int i = 0; i < 1024; i++) { volatile char *p = malloc(1 << 20); for (int j = 0; j < 1 << 20; j += 4096) p[j] = 1; }";

#[test]
fn each_limit_has_its_verdict_with_and_without_the_sandbox() {
    need!("gcc");
    let place = Place::with_one_case("time_limit = '500ms'\nmemory_limit = '64MiB'\noutput_limit = '1MiB'");
    place.submit("tle-spin.c", c("answer(); for (;;);")).submit("tle-sleep.c", c("sleep(60);"));
    place.submit(
        "tle-threads.c",
        c("pthread_t t; pthread_create(&t, 0, burn, (void *)900); burn((void *)900); answer();"),
    );
    place.submit("mle-eat.c", c(EAT)).submit("ole-out.c", c("for (;;) puts(\"3\");"));
    place.submit("ole-err.c", c("static char s[9999]; for (;;) write(2, s, sizeof s);"));
    place
        .submit("rte-null.c", c("answer(); *(volatile int *)0 = 1;"))
        .submit("rte-code.c", c("answer(); return 127;"));
    place.submit(
        "ac-reserve.c",
        c("if (mmap(0, 1L << 30, 3, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) != MAP_FAILED) answer();"),
    );
    let down =
        "int down(int n) { volatile char pad[1000]; pad[0] = 0; return n ? down(n - 1) + pad[0] : 0; }\n";
    place
        .submit("ac-deep.c", down.to_owned() + &c("down(40000); answer();"))
        .submit("mle-endless.c", down.to_owned() + &c("down(-1);"));
    for sandbox in ["auto", "limits"] {
        let graded = place.grade(&format!("--sandbox {sandbox}")).fit_names();
        graded
            .tells("tle-sleep", "message", "idle")
            .tells("rte-null", "message", "SIGSEGV")
            .tells("rte-code", "message", "127");
        assert!(graded.of("mle-eat")["cases"][0]["memory_kib"].as_u64().unwrap() < 512 << 10);
        assert_eq!(graded.0["sandbox"] == "limits", sandbox == "limits" || cfg!(target_os = "macos"));
    }
}

#[test]
fn a_refused_allocation_is_too_much_memory_and_not_a_crash() {
    need!("g++", "python3");
    let place = Place::with_one_case("memory_limit = '64MiB'");
    place
        .submit("mle-new.cpp", "#include <vector>\nint main() { return std::vector<char>(1L << 45)[9]; }")
        .submit("mle-list.py", "[0] * 10**13");
    if place.has_sandbox() {
        place.submit("mle-null.c", c("*(volatile char *)malloc(1L << 45) = 1;"));
    }
    place.grade("").fit_names();
}

#[test]
fn managed_runtimes_start_under_a_small_limit_and_meet_it() {
    need!("java", "node");
    let place = Place::with_one_case("memory_limit = '32MiB'\ntime_limit = '10s'");
    let java =
        |body: &str| format!("public class Main {{ public static void main(String[] a) {{ {body} }} }}");
    place
        .submit("ac-java.java", java("System.out.println(3);"))
        .submit("mle-java.java", java("System.out.println(new long[50_000_000].length);"));
    place
        .submit("ac-node.js", "console.log(3)")
        .submit("mle-node.js", "const a = []; for (let i = 0; i < 3e7; i++) a.push({i});");
    place.grade("").fit_names();
}

#[test]
fn verdicts_hold_with_four_times_as_many_jobs_as_cores() {
    need!("gcc");
    let jobs = 4 * std::thread::available_parallelism().unwrap().get().min(4);
    let place = Place::with_one_case("time_limit = '500ms'\nmemory_limit = '64MiB'");
    for copy in 0..jobs / 2 {
        place
            .submit(&format!("ac-{copy}.c"), c("burn((void *)300); answer();"))
            .submit(&format!("tle-{copy}.c"), c("burn((void *)750); answer();"));
    }
    place.submit("mle.c", c(EAT)).submit("tle-borderline.c", c("burn((void *)550); answer();"));
    place.grade(&format!("-j {jobs} --no-cache")).fit_names();
}

#[test]
fn allowances_and_the_time_scale_stretch_the_limit() {
    need!("gcc");
    let place = Place::with_one_case("time_limit = '100ms'");
    place.submit("a.c", c("burn((void *)250); answer();"));
    place.grade("").tells("a", "verdict", "TLE");
    place.grade("--time-scale 5").tells("a", "verdict", "AC");
    place
        .file("gavel.toml", "[languages.c]\ntime_factor = 2\nextra_time = '300ms'")
        .grade("")
        .tells("a", "verdict", "AC")
        .tells("a", "time_limit_ms", "500");
}

#[test]
fn a_program_is_charged_only_for_its_own_memory_and_time() {
    need!("gcc");
    let place = Place::with_one_case("memory_limit = '16MiB'");
    place.case("sample/1", &("1 2".to_owned() + &" ".repeat(40 << 20) + "\n"), "3\n");
    let churn = "static char s[1 << 16]; answer(); while (read(0, s, sizeof s) > 0); int f = creat(\"f\", 0600); for (int i = 0; i < 640; i++) write(f, s, sizeof s);";
    let graded = place.submit("ac.c", c(churn)).grade("").fit_names();
    assert!(graded.of("ac")["cases"][0]["memory_kib"].as_u64().unwrap() < 16 << 10);
    place.grade("--memory-limit 3MiB").fit_names();
}

#[test]
fn children_count_together_and_are_not_waited_for() {
    need!("gcc");
    let place = Place::with_one_case("children = true\nmemory_limit = '64MiB'\ntime_limit = '1s'");
    place.submit("ac-leaves-child.c", c("if (!fork()) sleep(60); else answer();"));
    place.submit("mle-spread.c", c("fork(); fork(); volatile char *p = malloc(30 << 20); for (int i = 0; i < 30 << 20; i += 4096) p[i] = 1; sleep(2);"));
    place.submit(
        "tle-spread.c",
        c("if (!fork() || !fork()) return !burn((void *)800); while (wait(0) > 0); answer();"),
    );
    place.submit("rte-crowd.c", c("for (int i = 0; i < 100 && fork(); i++); sleep(2);"));
    place.grade("").fit_names();
}

#[test]
fn threads_and_exceptions_work_in_a_static_program() {
    need!("g++");
    let source = "#include <iostream>\n#include <thread>\nint main() { std::thread([] { try { throw 3; } catch (int n) { std::cout << n; } }).join(); }";
    Place::with_one_case("").submit("ac.cpp", source).grade("").fit_names();
}

#[test]
fn a_runaway_compiler_is_a_compile_error() {
    need!("gcc");
    let place = Place::with_one_case("");
    place.submit("ce.c", "#include \"/dev/zero\"\n").submit("ac.c", c("answer();"));
    place.grade("").fit_names();
}

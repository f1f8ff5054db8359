use std::{
    fs,
    net::TcpListener,
    os::unix::{fs::MetadataExt, process::CommandExt},
};

use crate::support::*;

/// A program that is right only if every one of `attempts` fails.
fn refused(attempts: &[&str]) -> String {
    let checks: String = attempts
        .iter()
        .map(|attempt| format!("if ((long)({attempt}) >= 0) return puts({attempt:?}), 0;\n"))
        .collect();
    "#define _GNU_SOURCE\n#include <netinet/in.h>\n#include <sys/ptrace.h>\n#include <sys/shm.h>\n#include <utime.h>\n".to_owned() + &c(&format!("{checks} answer();"))
}

#[test]
fn a_program_reaches_nothing_outside_its_own_folder() {
    need!("gcc");
    let place = Place::with_sum("");
    if !place.has_sandbox() {
        return;
    }
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let mut bystander = place.command_of("sleep").arg("60").spawn().unwrap();
    let (root, pid, port) =
        (place.path("").display().to_string(), bystander.id(), listener.local_addr().unwrap().port());
    let attempts = [
        ("answer", format!(r#"open("{root}problems/sum/data/sample/1.ans", O_RDONLY)"#)),
        ("link", format!(r#"(symlink("{root}home/token", "l"), open("l", O_RDONLY))"#)),
        ("hard-link", format!(r#"link("{root}home/token", "l")"#)),
        ("proc", format!(r#"open("/proc/self/root{root}home/token", O_RDONLY)"#)),
        ("environment", format!(r#"getenv("TOKEN") ? 0 : open("/proc/{pid}/environ", O_RDONLY)"#)),
        ("rival", format!(r#"open("{root}submissions/ac-answer/sum.c", O_RDONLY)"#)),
        ("cache", format!(r#"open("{root}.cache/gavel-store", O_RDONLY)"#)),
        ("own-build", r#"chmod(argv[0], 0)"#.into()),
        ("write", format!(r#"open("{root}home/new", O_WRONLY | O_CREAT, 0600)"#)),
        ("truncate", format!(r#"truncate("{root}home/token", 0)"#)),
        ("remove", format!(r#"unlink("{root}home/token")"#)),
        ("mode", format!(r#"chmod("{root}home/token", 0)"#)),
        ("times", format!(r#"utime("{root}home/token", 0)"#)),
        ("signal", format!("kill({pid}, 0)")),
        ("trace", format!("ptrace(PTRACE_SEIZE, {pid}, 0, 0)")),
        (
            "socket",
            format!(
                "connect(socket(AF_INET, SOCK_STREAM, 0), (void *)&(struct sockaddr_in){{AF_INET, htons({port}), {{htonl(INADDR_LOOPBACK)}}}}, 16)"
            ),
        ),
        ("child", "fork()".into()),
    ];
    for (name, attempt) in &attempts {
        place.submit(&format!("ac-{name}.c"), refused(&[attempt]));
    }
    let uncounted = [
        "setsid()",
        "setpgid(0, 0)",
        r#"memfd_create("m", 0)"#,
        r#"fallocate(creat("f", 0600), 0, 0, 9)"#,
        "syscall(425, 1, (char[120]){})",
    ];
    place
        .submit("ac-uncounted.c", refused(&uncounted))
        .submit("ac-pause.c", c("answer(); system(\"pause\");"));
    place.submit("ac-fresh.c", c("if (open(\"mark\", O_CREAT | O_EXCL, 0600) >= 0) answer();"));
    place.submit(
        "ce-include.c",
        format!("int x =\n#include \"{root}problems/sum/data/sample/1.ans\"\n;int main() {{}}"),
    );
    place.file("home/token", "secret");
    let state = || {
        fs::metadata(place.path("home/token"))
            .map(|about| (about.mode(), about.len(), about.mtime_nsec()))
            .unwrap()
    };
    let before = state();
    let graded = Run::of(place.command("grade --sandbox full --json - -j 1").env("TOKEN", "secret"))
        .exits(0)
        .graded()
        .fit_names();
    assert_eq!((state(), &graded.0["sandbox"]), (before, &"full".into()));

    // The same attempts succeed without the sandbox, so the refusals are its doing.
    let open = place.grade(
        "--sandbox limits --case sample --contestant 'ac-{answer,link,proc,rival,write,signal,socket}'",
    );
    assert!(open.submissions().iter().all(|submission| submission["verdict"] == "WA"), "{:#}", open.0);
    bystander.kill().unwrap();
    bystander.wait().unwrap();
}

#[test]
fn scratch_use_is_counted_with_or_without_names() {
    need!("gcc");
    let place = Place::with_one_case("");
    if !place.has_sandbox() {
        return;
    }
    let fill = |unlink: &str| {
        c(&format!(
            "static char s[1 << 20]; for (int n = 0; n < 4; n++) {{ char name[] = {{'a' + n, 0}}; int f = creat(name, 0600); {unlink}; for (int i = 0; i < 30; i++) write(f, s, sizeof s); }} sleep(1); answer();"
        ))
    };
    place
        .submit("ac-sealed.c", c("mkdir(\"sealed\", 0); answer();"))
        .submit("ole-named.c", fill(""))
        .submit("ole-unlinked.c", fill("unlink(name)"))
        .grade("")
        .fit_names();
}

#[test]
fn a_toolchain_behind_a_shim_in_a_private_home_works() {
    let place = Place::with_one_case("");
    if !place.has_sandbox() {
        return;
    }
    let home = place.path("home").display().to_string();
    place
        .script("home/.toyenv/versions/1/bin/toy", "#!/bin/sh\n. \"${0%/*}/../lib/prelude\"\n. \"$1\"\n")
        .file("home/.toyenv/versions/1/lib/prelude", "three=3");
    place
        .script("home/.toyenv/shims/toy", "#!/bin/sh\nexit 1\n")
        .script("home/.toyenv/bin/toyenv", &format!("#!/bin/sh\necho {home}/.toyenv/versions/1/bin/$2\n"));
    place
        .file("gavel.toml", "[languages.toy]\nextensions = ['toy']\nrun = 'toy {dir}/{main}'")
        .file("home/token", "secret\n");
    place.submit("ac.toy", format!("read word < {home}/token || echo $three"));
    let path = format!("{home}/.toyenv/shims:{home}/.toyenv/bin:/usr/bin:/bin");
    Run::of(place.command("grade --json -").env("HOME", &home).env("PATH", path))
        .exits(0)
        .graded()
        .fit_names();
}

#[test]
fn an_ordinary_user_gets_the_same_sandbox() {
    need!("gcc");
    let place = Place::with_one_case("");
    if !place.has_sandbox() {
        return;
    }
    let answer = format!(r#"open("{}", O_RDONLY)"#, place.path("problems/sum/data/sample/1.ans").display());
    place.submit("ac.c", refused(&[&answer, "fork()"]));
    Run::of(place.command_of("cp").args([GAVEL, "gavel"])).exits(0);
    let mut command = place.command_of(place.path("gavel"));
    if rustix::process::geteuid().is_root() {
        Run::of(place.command_of("chown").args(["-R", "65534:65534", "."])).exits(0);
        command.uid(65534).gid(65534);
    }
    Run::of(command.args(["grade", "--sandbox", "full", "--json", "-"])).exits(0).graded().fit_names();
}

#[test]
fn a_kernel_without_landlock_is_never_weaker_in_silence() {
    need!("gcc");
    let place = Place::with_one_case("");
    let older = "struct sock_filter f[] = {{32, 0, 0, 0}, {21, 0, 1, 444}, {6, 0, 0, 0x50000 | ENOSYS}, {6, 0, 0, 0x7fff0000}};
        prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0); prctl(PR_SET_SECCOMP, 2, &(struct sock_fprog){4, f}); execv(argv[1], argv + 1);";
    place
        .file("older.c", "#include <linux/filter.h>\n#include <sys/prctl.h>\n".to_owned() + &c(older))
        .submit("ac.c", c("answer();"));
    Run::of(place.command_of("gcc").args(["-w", "older.c", "-o", "older"])).exits(0);
    let on_older =
        |args: &str| Run::of(place.command_of(place.path("older")).arg(GAVEL).args(args.split(' ')));
    on_older("grade --sandbox full").exits(2).says("Landlock");
    let run = on_older("grade --json -").exits(0);
    assert_eq!(run.err.matches("the sandbox is not complete").count(), 1);
    assert_eq!(run.graded().fit_names().0["sandbox"], "partial");
}

#[test]
fn the_doctor_tries_the_sandbox_and_the_languages() {
    let place = Place::new();
    place.file("gavel.toml", "[languages.shell]\nextensions = ['sh']\nrun = '/bin/sh {dir}/{main}'\nhello = 'echo hello'\n[languages.bad]\nextensions = ['bad']\nrun = '/bin/false'\nhello = ''");
    let doctor = |args: &str| Run::of(place.command(args).env("PATH", "/nowhere")).exits(0);
    doctor("doctor --sandbox limits")
        .says("ALLOWED    reading your files")
        .says("ok       shell")
        .says("BROKEN   bad")
        .says("install gcc");
    if place.has_sandbox() {
        assert!(!doctor("doctor").says("Sandbox: full").out.contains("ALLOWED"));
    }
}

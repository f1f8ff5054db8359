use std::{
    env, fs,
    io::Write,
    path::{Path, PathBuf},
    process::{Command, Output, Stdio},
    thread,
    time::{Duration, Instant},
};

use serde_json::Value;

pub const GAVEL: &str = env!("CARGO_BIN_EXE_gavel");
pub const SUM_PY: &str = "print(sum(map(int, input().split())))\n";
/// Wrong on `secret/negative` alone.
pub const ABS_PY: &str = "print(abs(sum(map(int, input().split()))))\n";

/// Returns from the test, visibly, unless all these programs work.
macro_rules! need {
    ($($program:expr),+) => {
        if ![$($program),+].into_iter().all($crate::support::has) {
            return;
        }
    };
}
pub(crate) use need;

pub fn has(program: &str) -> bool {
    let is_there =
        env::split_paths(&env::var_os("PATH").unwrap()).any(|folder| folder.join(program).is_file());
    is_there || skip(&format!("{program} is not installed"))
}

/// Always false. Under `GAVEL_TESTS_MUST_RUN`, a skip is a failure.
pub fn skip(reason: &str) -> bool {
    assert!(env::var_os("GAVEL_TESTS_MUST_RUN").is_none(), "{reason}");
    // Past the harness, which hides what a passing test prints.
    let line = format!("SKIPPED {}: {reason}\n", thread::current().name().unwrap());
    std::io::stderr().write_all(line.as_bytes()).unwrap();
    false
}

pub fn repo(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// A C program with the usual headers, and `body` as its `main`.
pub fn c(body: &str) -> String {
    let headers =
        "errno fcntl pthread signal stdio stdlib string time unistd sys/mman sys/socket sys/stat sys/wait";
    let includes: String = headers.split(' ').map(|header| format!("#include <{header}.h>\n")).collect();
    let answer = "void answer(void) { long a, b; scanf(\"%ld %ld\", &a, &b); printf(\"%ld\\n\", a + b); fflush(stdout); }";
    let burn = "void *burn(void *ms) { while (clock() < (long)ms * 1000); return 0; }";
    format!("#define _GNU_SOURCE\n{includes}{answer}\n{burn}\nint main(int argc, char **argv) {{ {body} }}\n")
}

pub fn zip(files: &[(&str, &[u8])]) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    for (name, bytes) in files {
        archive.start_file(*name, zip::write::SimpleFileOptions::default()).unwrap();
        archive.write_all(bytes).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

pub fn utf16(text: &str) -> Vec<u8> {
    format!("\u{FEFF}{}", text.replace('\n', "\r\n")).encode_utf16().flat_map(u16::to_le_bytes).collect()
}

pub fn wait_until(what: &str, mut is_so: impl FnMut() -> bool) {
    let began = Instant::now();
    while !is_so() {
        assert!(began.elapsed() < Duration::from_secs(120), "gave up waiting until {what}");
        thread::sleep(Duration::from_millis(20));
    }
}

/// A user's folder, with its own cache and temporary folder.
pub struct Place(tempfile::TempDir);

impl Place {
    pub fn new() -> Self {
        let place = Self(tempfile::tempdir().unwrap());
        fs::create_dir(place.path(".tmp")).unwrap();
        place
    }

    /// With the problem `sum`, of one case.
    pub fn with_one_case(settings: &str) -> Self {
        let place = Self::new();
        place.file("problems/sum/problem.toml", settings).case("sample/1", "1 2\n", "3\n");
        place
    }

    /// With the problem `sum`, of four cases.
    pub fn with_sum(settings: &str) -> Self {
        let place = Self::with_one_case(settings);
        place
            .case("secret/large", "1000000 234567\n", "1234567\n")
            .case("secret/negative", "-500 -277\n", "-777\n")
            .case("secret/zero", "0  0\n", "0\n");
        place
    }

    pub fn case(&self, name: &str, input: &str, answer: &str) -> &Self {
        self.file(&format!("problems/sum/data/{name}.in"), input)
            .file(&format!("problems/sum/data/{name}.ans"), answer)
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn file(&self, name: &str, content: impl AsRef<[u8]>) -> &Self {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), content).unwrap();
        self
    }

    pub fn script(&self, name: &str, content: &str) -> &Self {
        // Through `install`, since a file that this process has open for writing can't be run.
        self.file(".draft", content);
        assert!(
            self.command_of("sh")
                .args(["-c", "mkdir -p \"${0%/*}\" && install -m 755 .draft \"$0\"", name])
                .status()
                .unwrap()
                .success()
        );
        self
    }

    /// `name` is like `alice.py`, and becomes `submissions/alice/sum.py`.
    pub fn submit(&self, name: &str, source: impl AsRef<[u8]>) -> &Self {
        let (contestant, extension) = name.rsplit_once('.').unwrap();
        self.file(&format!("submissions/{contestant}/sum.{extension}"), source)
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn command_of(&self, program: impl AsRef<std::ffi::OsStr>) -> Command {
        let mut command = Command::new(program);
        command.current_dir(self.0.path()).stdin(Stdio::null());
        command
            .env("GAVEL_CACHE_DIR", self.path(".cache"))
            .env("TMPDIR", self.path(".tmp"))
            .env("LC_ALL", "C");
        for name in
            ["CI", "GITHUB_ACTIONS", "GITHUB_STEP_SUMMARY", "GITHUB_WORKSPACE", "CLICOLOR_FORCE", "NO_COLOR"]
        {
            command.env_remove(name);
        }
        command
    }

    pub fn command(&self, args: &str) -> Command {
        let mut command = self.command_of(GAVEL);
        command.args(shlex::split(args).unwrap());
        command
    }

    pub fn gavel(&self, args: &str) -> Run {
        Run::of(&mut self.command(args))
    }

    /// As `gavel`, after the shell command `set_up`, with mounts and a host name of its own.
    pub fn gavel_apart(&self, set_up: &str, args: &str) -> Option<Run> {
        let apart =
            |script: String| Run::of(self.command_of("unshare").args(["-rmu", "sh", "-c", &script, GAVEL]));
        (apart(set_up.into()).code == Some(0) || skip("user namespaces are not allowed"))
            .then(|| apart(format!("{set_up} && exec \"$0\" {args}")))
    }

    /// Grades, and expects exit code 0.
    #[track_caller]
    pub fn grade(&self, args: &str) -> Graded {
        self.gavel(&format!("grade --json - {args}")).exits(0).graded()
    }

    /// Whether the kernel offers the whole sandbox.
    pub fn has_sandbox(&self) -> bool {
        let probe = Self::with_one_case("");
        let run = probe.submit("a.py", "").gavel("grade --sandbox full --case nothing");
        !run.err.contains("--sandbox full is not possible") || skip(&run.err)
    }
}

#[derive(Debug)]
pub struct Run {
    pub code: Option<i32>,
    pub out: String,
    pub err: String,
}

impl Run {
    pub fn of(command: &mut Command) -> Self {
        command.output().unwrap().into()
    }

    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, Some(code), "{}\n{}", self.out, self.err);
        self
    }

    #[track_caller]
    pub fn says(self, words: &str) -> Self {
        assert!(
            self.out.contains(words) || self.err.contains(words),
            "no {words:?} in:\n{}\n{}",
            self.out,
            self.err
        );
        self
    }

    pub fn graded(&self) -> Graded {
        Graded(serde_json::from_str(&self.out).unwrap())
    }
}

impl From<Output> for Run {
    fn from(output: Output) -> Self {
        Self {
            code: output.status.code(),
            out: String::from_utf8(output.stdout).unwrap(),
            err: String::from_utf8(output.stderr).unwrap(),
        }
    }
}

pub struct Graded(pub Value);

impl Graded {
    pub fn submissions(&self) -> &[Value] {
        self.0["submissions"].as_array().unwrap()
    }

    #[track_caller]
    pub fn of(&self, contestant: &str) -> &Value {
        self.submissions()
            .iter()
            .find(|one| one["contestant"] == contestant)
            .unwrap_or_else(|| panic!("no {contestant} in {:#}", self.0))
    }

    /// Each contestant's name starts with the verdict that they should get: `tle-sleeper`.
    #[track_caller]
    pub fn fit_names(self) -> Self {
        for submission in self.submissions() {
            let expected =
                submission["contestant"].as_str().unwrap().split('-').next().unwrap().to_uppercase();
            assert_eq!(submission["verdict"], expected, "{submission:#}");
        }
        self
    }

    #[track_caller]
    pub fn tells(&self, contestant: &str, field: &str, words: &str) -> &Self {
        let submission = self.of(contestant);
        let said = submission.pointer(&format!("/{field}")).unwrap_or(&Value::Null).to_string();
        assert!(said.contains(words), "no {words:?} in {field} of {submission:#}");
        self
    }

    /// One field of each of a contestant's cases, with spaces between.
    pub fn cases(&self, contestant: &str, field: &str) -> String {
        let fields = self.of(contestant)["cases"]
            .as_array()
            .unwrap()
            .iter()
            .map(|case| case[field].to_string().replace('"', ""));
        fields.collect::<Vec<_>>().join(" ")
    }
}

//! One program on one case: running it, checking its output, and keeping what shows a failure.

use std::{
    fs::File,
    io::{self, Read},
    path::Path,
};

use anyhow::{Context, Result, anyhow, bail};
use serde::{Deserialize, Serialize};

use super::{
    Judge, Ready, Worker, checker, crash,
    verdict::{self, Allowed, Checked, Doubt, LastWords, OVERTIME},
};
use crate::{
    check::{self, Difference},
    digest::Digest,
    exec::{Capture, Command, Finished, Input, Limit, Limits, Role, Slot},
    language::{self, OUTPUT_FILE, Program, SourceFile},
    problem::{Case, CaseFile, Checker, Problem, Protocol},
    results::{CaseResult, Excerpts, Verdict},
    text,
    units::{self, Bytes},
};

const LEAST_SCRATCH: Bytes = Bytes::mib(64);
/// The longest answer that a wrong output is held against, to say how it is wrong.
const LONGEST_DIAGNOSED: u64 = 64 << 10;

/// A case's result, with what the judge needs to know of it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Outcome {
    pub result: CaseResult,
    /// The same for two programs that fail the case in the same way. None if that can't be told.
    pub fingerprint: Option<String>,
    #[serde(skip)]
    pub doubt: Doubt,
    /// Whether it would come out the same again.
    #[serde(skip)]
    pub is_repeatable: bool,
    /// Whether more cases would only wait on a checker that hangs.
    #[serde(skip)]
    pub halts: bool,
}

/// What is known of a run once its output has been checked.
pub(super) struct Trial {
    pub run: Finished,
    pub check: Check,
}

pub(super) struct Check {
    pub outcome: Checked,
    pub diff: Option<String>,
    /// The checker's own words.
    pub said: Option<String>,
    pub hung: bool,
}

impl Judge {
    pub(super) fn allowed(&self, problem: &Problem, program: &Program) -> Allowed {
        let language = program.language();
        let time = problem.timing.limit.mul_f64(language.time_factor.unwrap_or(1.0))
            + language.extra_time.unwrap_or_default();
        Allowed {
            time: time.mul_f64(self.time_scale),
            heap: problem.memory_limit,
            memory: problem.memory_limit + language.extra_memory.unwrap_or_default(),
            output: problem.output_limit,
        }
    }

    /// Runs a submission on a case that has its answer. A fault of the judge's is a `JE`.
    pub fn try_case(&self, worker: &mut Worker, ready: &Ready, program: &Program, case: &Case) -> Outcome {
        let allowed = self.allowed(&ready.problem, program);
        let outcome = self
            .hold_trial(worker, ready, program, case, &allowed)
            .and_then(|trial| conclude(trial, ready, program, case, &allowed));
        outcome.unwrap_or_else(|error| Outcome::unrun(case, Verdict::Je, format!("{error:#}")))
    }

    /// Whether the answer that `case` has would let `output`, the reference's, pass.
    pub fn agrees(&self, worker: &mut Worker, ready: &Ready, case: &Case, output: &CaseFile) -> Result<bool> {
        let answer = case.answer.as_ref().context("there is no answer")?;
        Ok(match (&ready.problem.checker, &ready.problem.signature) {
            _ if answer.digest == output.digest => true,
            (Checker::Builtin(puzzle), _) => puzzle.check(&case.input.text()?, &answer.text()?) == Ok(Ok(())),
            (Checker::Program(_, protocol), _) => {
                let place = checker::lay_out(&mut worker.checker, ready, case)?;
                io::copy(&mut output.open()?, &mut File::create(place)?)?;
                let Check { outcome, said, .. } = checker::run(&mut worker.checker, ready, case, *protocol)?;
                if let Checked::Broken(message) = outcome {
                    bail!("{}", format!("{message}\n{}", said.unwrap_or_default()).trim());
                }
                matches!(outcome, Checked::Right(_))
            }
            (Checker::Compare, Some(signature)) => {
                let (tolerance, output) = (case.settings.rules.tolerance, output.bytes()?);
                let answer = signature.answer(&answer.bytes()?);
                answer.is_ok_and(|answer| {
                    check::compare_values(&signature.returns, tolerance, &answer, &output).is_none()
                })
            }
            (Checker::Compare, None) => {
                check::compare(case.settings.rules, &mut answer.open()?, &mut output.open()?)?.is_none()
            }
        })
    }

    fn hold_trial(
        &self,
        worker: &mut Worker,
        ready: &Ready,
        program: &Program,
        case: &Case,
        allowed: &Allowed,
    ) -> Result<Trial> {
        let problem = &ready.problem;
        let answer = case
            .answer
            .as_ref()
            .context("there is no answer, because the reference gave none; run `gavel generate`")?;
        let limits = allowed.limits();
        let (run, check) = match (&problem.checker, &problem.signature) {
            (Checker::Program(_, Protocol::Interactive), _) => {
                return checker::converse(worker, ready, program, case, allowed);
            }
            (Checker::Program(_, protocol), _) => {
                let output = checker::lay_out(&mut worker.checker, ready, case)?;
                let keep = |printed: &mut dyn Read| Ok(io::copy(printed, &mut File::create(&output)?)?);
                let (run, _) = execute(&mut worker.program, problem, program, case, allowed, limits, keep)?;
                let is_worth_checking = run.measurement.succeeded() && run.measurement.cpu <= allowed.time;
                let check = is_worth_checking
                    .then(|| checker::run(&mut worker.checker, ready, case, *protocol))
                    .transpose()?;
                (run, check.unwrap_or(Checked::Wrong(String::new()).into()))
            }
            (Checker::Builtin(puzzle), _) => {
                let (run, output) =
                    execute(&mut worker.program, problem, program, case, allowed, limits, read_all)?;
                let judged = puzzle.check(&case.input.text()?, &String::from_utf8_lossy(&output));
                let judged =
                    judged.map_err(|_| anyhow!("the input is not valid; `gavel verify` says why"))?;
                let outcome =
                    judged.as_ref().map_or(Checked::Wrong("the checker rejected the output".into()), |()| {
                        Checked::Right(None)
                    });
                (run, Check { said: judged.err(), ..outcome.into() })
            }
            (Checker::Compare, Some(signature)) => {
                let (run, output) =
                    execute(&mut worker.program, problem, program, case, allowed, limits, read_all)?;
                let answer = signature
                    .answer(&answer.bytes()?)
                    .map_err(|_| anyhow!("the answer does not fit the signature"))?;
                (
                    run,
                    check::compare_values(
                        &signature.returns,
                        case.settings.rules.tolerance,
                        &answer,
                        &output,
                    )
                    .into(),
                )
            }
            (Checker::Compare, None) => {
                let compare = |printed: &mut dyn Read| {
                    Ok(check::compare(case.settings.rules, &mut answer.open()?, printed)?)
                };
                let (run, difference) =
                    execute(&mut worker.program, problem, program, case, allowed, limits, compare)?;
                (run, difference.into())
            }
        };
        Ok(Trial { run, check })
    }
}

/// Empties the slot, puts in it what the program may expect there, and says how to start it.
pub(super) fn set_up(
    slot: &mut Slot,
    problem: &Problem,
    program: &Program,
    case: &Case,
    allowed: &Allowed,
) -> Result<Command> {
    SourceFile::write_all(&program.prepared.data, slot.clean()?)?;
    SourceFile::write_all(&case.settings.files, slot.scratch())?;
    let mut command = program.command(allowed.heap);
    command.argv.extend(case.settings.args.iter().cloned());
    if problem.children {
        command.role = Role::Family;
    }
    Ok(command)
}

/// Runs `program` on `case`, and gives its output to `consume` as it comes.
pub(super) fn execute<T>(
    slot: &mut Slot,
    problem: &Problem,
    program: &Program,
    case: &Case,
    allowed: &Allowed,
    mut limits: Limits,
    consume: impl Fn(&mut dyn Read) -> Result<T>,
) -> Result<(Finished, T)> {
    let command = set_up(slot, problem, program, case, allowed)?;
    let given = program.prepared.data.iter().chain(&case.settings.files);
    limits.scratch = limits.scratch + Bytes(given.map(|file| file.bytes.len() as u64).sum());
    let input = match problem.signature.as_ref().filter(|_| command.returns) {
        Some(signature) => {
            let arguments = signature
                .arguments(&case.input.bytes()?)
                .map_err(|_| anyhow!("the input does not fit the signature"))?;
            Input::new(slot, &language::encode_arguments(&arguments)[..])?
        }
        None => Input::new(slot, case.input.open()?)?,
    };
    let mut running = slot.start(&command, limits, input)?;
    let mut consumed = consume(&mut running)?;
    let mut run = running.finish()?;

    let written = || open_plain(&slot.scratch().join(OUTPUT_FILE)).map(|file| file.take(limits.output.0 + 1));
    if program.prepared.writes_file
        && run.output.total == 0
        && let Some(mut file) = written()
    {
        consumed = consume(&mut file)?;
        io::copy(&mut written().context("cannot read the output")?, &mut run.output)?;
        run.measurement.met =
            run.measurement.met.or((run.output.total > limits.output.0).then_some(Limit::Output));
    }
    Ok((run, consumed))
}

/// A regular file that a program left, and never what a link of its making points to.
pub(super) fn open_plain(path: &Path) -> Option<File> {
    path.symlink_metadata().ok().filter(|about| about.is_file()).and_then(|_| File::open(path).ok())
}

pub(super) fn read_all(stream: &mut dyn Read) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    stream.read_to_end(&mut bytes)?;
    Ok(bytes)
}

fn conclude(
    Trial { run, mut check }: Trial,
    ready: &Ready,
    program: &Program,
    case: &Case,
    allowed: &Allowed,
) -> Result<Outcome> {
    let Finished { measurement, output, errors } = &run;
    let problem = &ready.problem;
    let has_output = !problem.is_interactive();
    if let Checked::Wrong(message) = &mut check.outcome
        && has_output
        && problem.signature.is_none()
        && let Some(answer) =
            case.answer.as_ref().filter(|answer| answer.size <= LONGEST_DIAGNOSED || output.total == 0)
        && let Some(said) = check::diagnose(
            case.settings.rules,
            &answer.head(LONGEST_DIAGNOSED)?,
            &output.end(),
            output.whole().is_some(),
        )
    {
        *message = said.into();
    }
    let last_words =
        if measurement.succeeded() { LastWords::None } else { crash::last_words(program.language(), errors) };
    let (verdict, message) = verdict::verdict(measurement, allowed, last_words, &check.outcome);

    let mut excerpts = Excerpts::default();
    if verdict != Verdict::Ac || ready.shows_passes {
        excerpts.input = Some(excerpt_of(&case.input)?);
        excerpts.answer = case.answer.as_ref().filter(|_| has_output).map(excerpt_of).transpose()?;
        excerpts.output = has_output.then(|| excerpt(&output.head));
        excerpts.diff = check.diff.filter(|_| verdict == Verdict::Wa);
        excerpts.stderr = Some(program.with_own_names(&both_ends(errors)));
    }
    let is_checkers_turn =
        matches!(verdict, Verdict::Wa | Verdict::Je) || (verdict == Verdict::Ac && ready.shows_passes);
    excerpts.checker = check
        .said
        .filter(|said| is_checkers_turn && !said.trim().is_empty())
        .map(|said| excerpt(said.as_bytes()));
    let fingerprint = match verdict {
        Verdict::Wa if has_output => Some(fingerprint(output, problem.signature.is_some())),
        Verdict::Rte => Some(verdict.to_string()),
        _ => None,
    };
    let result = CaseResult {
        cpu_ms: units::milliseconds(measurement.cpu),
        wall_ms: units::milliseconds(measurement.wall),
        memory_kib: measurement.memory.as_kib(),
        message,
        points: match check.outcome {
            Checked::Right(points) if verdict == Verdict::Ac => points,
            _ => None,
        },
        excerpts,
        ..Outcome::unrun(case, verdict, String::new()).result
    };
    Ok(Outcome {
        result,
        fingerprint,
        doubt: verdict::doubt(measurement, allowed, verdict),
        is_repeatable: verdict != Verdict::Je && !verdict::is_borderline(measurement, allowed),
        halts: check.hung,
    })
}

/// Of the output's tokens, so that spacing and language make no difference.
fn fingerprint(output: &Capture, is_json: bool) -> String {
    let value = serde_json::from_slice::<serde_json::Value>(&output.head).ok().filter(|_| is_json);
    let text = value.map_or(output.head.clone(), |value| value.to_string().into());
    let tokens = text.split(u8::is_ascii_whitespace).filter(|token| !token.is_empty());
    let rest = output.whole().map_or(output.total, |_| 0).to_le_bytes();
    let end = &output.tail[output.tail.len().saturating_sub(4096)..];
    format!("{:.12}", Digest::of_parts(tokens.chain([&rest[..], end])))
}

pub fn excerpt_of(file: &CaseFile) -> Result<String> {
    Ok(excerpt(&file.head(4096)?))
}

fn excerpt(bytes: &[u8]) -> String {
    text::clip(&text::show(&bytes[..bytes.len().min(4096)]), 20, 1000)
}

/// Some runtimes say what went wrong first, and some last.
pub(super) fn both_ends(errors: &Capture) -> String {
    const LINES: usize = 8;
    let end = errors.end();
    let end = text::show(&end[end.len().saturating_sub(4096)..]);
    let lines: Vec<String> = end.trim_end().lines().map(|line| text::clip(line, 1, 200)).collect();
    if errors.total <= 4096 && lines.len() <= 2 * LINES {
        return lines.join("\n");
    }
    let start = text::clip(&text::show(&errors.head[..errors.head.len().min(4096)]), LINES, 800);
    format!("{start}\n{}", lines[lines.len().saturating_sub(LINES)..].join("\n"))
}

impl Allowed {
    pub(super) fn limits(&self) -> Limits {
        Limits {
            cpu: self.time.mul_f64(OVERTIME),
            wall: Limits::wall_for(self.time),
            memory: self.memory,
            output: self.output,
            scratch: self.output.max(LEAST_SCRATCH),
        }
    }
}

impl Outcome {
    pub(super) fn unrun(case: &Case, verdict: Verdict, message: String) -> Self {
        let result = CaseResult {
            name: case.name.clone(),
            verdict,
            cpu_ms: 0.0,
            wall_ms: 0.0,
            memory_kib: 0,
            message: Some(message),
            points: None,
            input_bytes: case.input.size,
            cached: false,
            excerpts: Excerpts::default(),
        };
        Self { result, fingerprint: None, doubt: Doubt::None, is_repeatable: false, halts: false }
    }
}

impl From<Checked> for Check {
    fn from(outcome: Checked) -> Self {
        Self { outcome, diff: None, said: None, hung: false }
    }
}

impl From<Option<Difference>> for Check {
    fn from(difference: Option<Difference>) -> Self {
        difference.map_or(Checked::Right(None).into(), |Difference { message, diff }| Self {
            diff,
            ..Checked::Wrong(message).into()
        })
    }
}

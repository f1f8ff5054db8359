//! gavel's own format: a folder of cases, with or without a `problem.toml`.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
    sync::Arc,
    time::Duration,
};

use anyhow::{Context, Result, anyhow, bail, ensure};
use serde::Deserialize;

use super::{
    Checker, Problem, Protocol, Scoring, Settings, Tool, examples, pairing,
    score::{Group, Member, Rule},
};
use crate::{
    check::{Rules, Spacing, Tolerance},
    config,
    exec::Temp,
    puzzle::{self, Puzzle},
    text,
    units::{self, Bytes},
};

pub const SETTINGS: &str = "problem.toml";

/// `docs/problems.md` describes the keys.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Written {
    title: Option<String>,
    /// The catalog reads these.
    #[serde(rename = "aliases")]
    _aliases: Vec<toml::Value>,
    #[serde(deserialize_with = "units::written_duration")]
    time_limit: Option<Duration>,
    #[serde(deserialize_with = "units::written_size")]
    memory_limit: Option<Bytes>,
    #[serde(deserialize_with = "units::written_size")]
    output_limit: Option<Bytes>,
    reference: Option<String>,
    generator: Option<String>,
    validator: Option<String>,
    checker: Option<String>,
    checker_protocol: Option<String>,
    #[serde(deserialize_with = "units::written_duration")]
    checker_time_limit: Option<Duration>,
    interactor: Option<String>,
    tolerance: Option<f64>,
    signature: Option<String>,
    children: bool,
    groups: BTreeMap<String, WrittenGroup>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct WrittenGroup {
    points: f64,
    #[serde(default)]
    scoring: Sharing,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum Sharing {
    #[default]
    Shared,
    AllOrNothing,
}

pub fn load(mut problem: Problem, temp: &Temp) -> Result<Problem> {
    let path = problem.folder.join(SETTINGS);
    let content = if path.exists() { text::read(&path)? } else { String::new() };
    let written: Written = config::parse_toml(&path, &content)?;
    let place = |key: &str| {
        let line = content.lines().position(|line| line.trim_start_matches([' ', '[']).starts_with(key));
        format!("{}:{}", path.display(), line.unwrap_or(0) + 1)
    };
    apply(&written, &mut problem, &place)?;

    let data = problem.data();
    let tools =
        [&written.reference, &written.generator, &written.validator, &written.checker, &written.interactor];
    let is_program =
        |name: &str| name == "submissions" || tools.iter().any(|tool| tool.as_deref() == Some(name));
    let pairs = pairing::find(&data, |name| data == problem.folder && is_program(name))?;
    problem.cases =
        pairing::load(pairs.into_iter().map(|pair| (pair, problem.settings.clone())).collect(), temp)?;
    problem.scoring = scoring(&written.groups, &problem).with_context(|| place("groups"))?;
    problem.examples = examples::find(&problem.folder, examples::by_verdict)?;
    Ok(problem)
}

/// `place` gives the file and the line of a key.
fn apply(written: &Written, problem: &mut Problem, place: &dyn Fn(&str) -> String) -> Result<()> {
    let folder = problem.folder.clone();
    let read = |key: &str, value: &Option<String>| {
        value.as_ref().map(|name| tool(&folder, name).with_context(|| place(key))).transpose()
    };
    let program = |key: &str, value: &Option<String>| {
        value.as_ref().map(|name| file(&folder, name).with_context(|| place(key))).transpose()
    };

    problem.title = written.title.clone().unwrap_or(problem.id.clone());
    problem.timing.limit = written.time_limit.unwrap_or(problem.timing.limit);
    problem.memory_limit = written.memory_limit.unwrap_or(problem.memory_limit);
    problem.output_limit = written.output_limit.unwrap_or(problem.output_limit);
    problem.checker_time = written.checker_time_limit.unwrap_or(problem.checker_time);
    ensure!(!problem.timing.limit.is_zero(), "{}: time_limit must be above 0", place("time_limit"));
    ensure!(
        problem.memory_limit >= Bytes::mib(1),
        "{}: memory_limit must be at least 1MiB",
        place("memory_limit")
    );
    problem.children = written.children;
    problem.signature = written
        .signature
        .as_deref()
        .map(str::parse)
        .transpose()
        .map_err(|error| anyhow!("{}: {error}", place("signature")))?;
    problem.reference = read("reference", &written.reference)?;
    problem.generator = read("generator", &written.generator)?.or(problem.puzzle().map(Tool::Builtin));
    problem.validators.extend(program("validator", &written.validator)?);

    let protocol = match written.checker_protocol.as_deref() {
        None | Some("kattis") => Protocol::Kattis,
        Some("testlib") if written.interactor.is_none() => Protocol::Testlib,
        Some("testlib") => {
            bail!("{}: an interactor must speak the \"kattis\" protocol", place("checker_protocol"))
        }
        Some(other) => {
            bail!("{}: {other:?} is not a protocol; use \"kattis\" or \"testlib\"", place("checker_protocol"))
        }
    };
    let name = written.checker.as_deref().unwrap_or("tokens");
    if !matches!(name, "tokens" | "exact") {
        problem.checker = match tool(&folder, name)
            .context("a checker is \"tokens\", \"exact\" or a source file")
            .with_context(|| place("checker"))?
        {
            Tool::Builtin(puzzle) => Checker::Builtin(puzzle),
            Tool::Program(path) => Checker::Program(path, protocol),
        };
    }
    if let Some(interactor) = program("interactor", &written.interactor)? {
        let is_alone = written.checker.is_none() && written.signature.is_none();
        ensure!(
            is_alone,
            "{}: an interactor goes with neither a checker nor a signature; keep one",
            place("interactor")
        );
        problem.checker = Checker::Program(interactor, Protocol::Interactive);
    }
    if let Some(tolerance) = written.tolerance {
        ensure!(
            (0.0..f64::INFINITY).contains(&tolerance),
            "{}: tolerance must be a number such as 1e-6",
            place("tolerance")
        );
        ensure!(
            matches!(problem.checker, Checker::Compare),
            "{}: this checker has no use for a tolerance; remove one",
            place("tolerance")
        );
    }
    let rules = Rules {
        spacing: if name == "exact" { Spacing::Lines } else { Spacing::Any },
        ignore_case: false,
        tolerance: written.tolerance.map(|by| Tolerance { absolute: by, relative: by, integers: false }),
    };
    problem.settings = Arc::new(Settings { rules, ..Settings::default() });
    Ok(())
}

fn tool(folder: &Path, name: &str) -> Result<Tool> {
    match name.strip_prefix("builtin:") {
        Some(name) => builtin(name).map(Tool::Builtin),
        None => file(folder, name).map(Tool::Program),
    }
}

fn builtin(name: &str) -> Result<&'static dyn Puzzle> {
    puzzle::named(name)
        .with_context(|| format!("{name:?} is not built in; use one of {}", puzzle::names().join(", ")))
}

fn file(folder: &Path, name: &str) -> Result<PathBuf> {
    let path = folder.join(name);
    ensure!(!name.is_empty() && path.exists(), "there is no {name:?} in {}", folder.display());
    Ok(path)
}

/// A case belongs to the deepest group that holds it. Samples need be in none.
fn scoring(written: &BTreeMap<String, WrittenGroup>, problem: &Problem) -> Result<Scoring> {
    if written.is_empty() {
        return Ok(Scoring::flat(problem.cases.len(), Rule::Shared));
    }
    let mut groups = Vec::new();
    for (name, WrittenGroup { points, scoring }) in written {
        ensure!((0.0..1e9).contains(points), "the points of {name:?} must be from 0 to 1e9");
        let rule = match scoring {
            Sharing::Shared => Rule::Shared(*points),
            Sharing::AllOrNothing => Rule::AllOrNothing(*points),
        };
        groups.push(Group {
            name: text::file_name(name.trim_matches('/').as_bytes()),
            rule,
            ..Group::default()
        });
    }
    let mut stray = None;
    for (index, case) in problem.cases.iter().enumerate() {
        match groups.iter_mut().rfind(|group| Path::new(&case.name).starts_with(&group.name)) {
            Some(group) => group.members.push(Member::Case(index, 1.0, 0.0)),
            None if case.name.starts_with("sample/") => {}
            None => stray = stray.or(Some(&case.name)),
        }
    }
    if let Some(empty) = groups.iter().find(|group| group.members.is_empty()) {
        bail!(
            "the group {:?} has no cases; name a folder by its path under {}",
            empty.name,
            problem.data().display()
        );
    }
    if let Some(name) = stray {
        bail!("the case {name} is in no group; move it to one, or give its folder points, even 0");
    }
    let root = Group { members: groups.into_iter().map(Member::Group).collect(), ..Group::default() };
    Ok(Scoring { root, has_points: true, ..Scoring::default() })
}

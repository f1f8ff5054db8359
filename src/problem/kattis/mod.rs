//! Kattis problem packages: the legacy format, 2025-09, and the drafts between them.

mod examples;
mod groups;
mod settings;
mod yaml;

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
    sync::Arc,
    time::Duration,
};

use anyhow::{Result, bail, ensure};
use regex::bytes::Captures;
use serde_json::Value;

use self::{settings::Package, yaml::Yaml};
use super::{
    Checker, Problem, Protocol, Scoring, Timing, Tool,
    examples::visible,
    pairing::{self, Pair},
    score::Rule,
};
use crate::{exec::Temp, language::SourceFile, units::Bytes};

pub const SETTINGS: &str = "problem.yaml";

pub fn titles_in(yaml: &str) -> Option<Vec<String>> {
    Some(titles(&Yaml::parse(Path::new(SETTINGS), yaml).ok()?))
}

pub fn load(mut problem: Problem, temp: &Temp) -> Result<Problem> {
    let folder = problem.folder.clone();
    let yaml = Yaml::read(&folder.join(SETTINGS))?;
    let is_legacy = match yaml.get("problem_format_version").as_str() {
        None | Some("legacy" | "legacy-icpc") => true,
        Some("2025-09" | "2023-07" | "2023-07-draft") => false,
        Some(other) => return yaml.refuse(&format!("the format version {other}")),
    };
    let kinds = [yaml.words("type"), yaml.words("validation")].concat();
    let is = |kind: &str| kinds.iter().any(|word| word == kind);
    let known = ["pass-fail", "scoring", "interactive", "default", "custom", "score"];
    if let Some(kind) = kinds.iter().find(|kind| !known.contains(&kind.as_str())) {
        return yaml.refuse(&format!("the problem type {kind}"));
    }
    if !yaml.get("validator").is_null() {
        return yaml.refuse("the old key `validator`, now `validation` and `validator_flags`,");
    }
    if folder.join("static_validator").exists() {
        return yaml.refuse("a static validator");
    }
    if ["scoring/objective", "grading/objective"].iter().any(|key| yaml.get(key) == "min") {
        return yaml.refuse("a score to be minimised (objective: min)");
    }

    problem.title = titles(&yaml).into_iter().next().unwrap_or(problem.title);
    problem.constants = constants(&yaml);
    problem.languages = yaml
        .words("languages")
        .iter()
        .filter(|code| *code != "all")
        .flat_map(|code| language_ids(code))
        .collect();
    limits(&yaml, is_legacy, &mut problem)?;
    if !is_legacy || is("custom") {
        let protocol = if is("interactive") { Protocol::Interactive } else { Protocol::Kattis };
        match &output_validators(&folder)?[..] {
            [] if is_legacy || is("interactive") => {
                bail!("{}: it needs an output validator, and has none", yaml.path.display())
            }
            [] => {}
            [only] => problem.checker = Checker::Program(only.clone(), protocol),
            _ => return yaml.refuse("more than one output validator"),
        }
    }
    for name in ["input_validators", "input_format_validators"] {
        problem.validators.extend(visible(&folder.join(name))?.into_iter().map(|(_, path)| path));
    }
    for (code, path) in visible(&folder.join("include"))? {
        let mut files = SourceFile::read_all(&path)?;
        fill_constants(&problem.constants, &mut files);
        problem.included.extend(language_ids(&code).into_iter().map(|id| (id, files.clone())));
    }

    let pairs = pairs(&folder.join("data"), is("interactive"))?;
    let package = Package::read(&problem, &yaml, &pairs)?;
    let mut score_files = vec![super::ScoreFiles::Ignored; pairs.len()];
    problem.scoring = if is("scoring") {
        groups::scoring(&package, &pairs, is_legacy, is("score"), &mut score_files)?
    } else {
        Scoring::flat(pairs.len(), Rule::AllOrNothing)
    };
    problem.settings = Arc::new(package.settings("secret/", super::ScoreFiles::Ignored)?);
    let cases = pairs.into_iter().zip(score_files).map(|(pair, score_files)| {
        let settings = Arc::new(package.settings(&pair.name, score_files)?);
        Ok((pair, settings))
    });
    problem.cases = pairing::load(cases.collect::<Result<_>>()?, temp)?;
    problem.examples = examples::find(&folder, is_legacy)?;
    problem.reference = reference(&problem);
    Ok(problem)
}

pub fn fill_constants(constants: &BTreeMap<String, String>, files: &mut [SourceFile]) {
    let Some(sequence) = regex::bytes::Regex::new(r"\{\{([\w.]+)\}\}").ok().filter(|_| !constants.is_empty())
    else {
        return;
    };
    for file in files {
        let value = |found: &Captures| {
            constants
                .get(&*String::from_utf8_lossy(&found[1]))
                .map_or(found[0].to_vec(), |value| value.clone().into())
        };
        file.bytes = sequence.replace_all(&file.bytes, value).into_owned();
    }
}

/// The English one first.
fn titles(yaml: &Yaml) -> Vec<String> {
    match yaml.get("name") {
        Value::Object(names) => {
            names.get("en").into_iter().chain(names.values()).map(yaml::written).collect()
        }
        Value::Null => Vec::new(),
        name => vec![yaml::written(name)],
    }
}

fn constants(yaml: &Yaml) -> BTreeMap<String, String> {
    let mut constants = BTreeMap::new();
    for (name, value) in yaml.get("constants").as_object().into_iter().flatten() {
        let plain = value.get("value").unwrap_or(value);
        constants.extend([name.clone(), format!("{name}.value")].map(|name| (name, yaml::written(plain))));
        let variants = value.as_object().into_iter().flatten();
        constants
            .extend(variants.map(|(variant, value)| (format!("{name}.{variant}"), yaml::written(value))));
    }
    constants
}

fn limits(yaml: &Yaml, is_legacy: bool, problem: &mut Problem) -> Result<()> {
    let number = |key: &str| {
        let number = yaml.number(&format!("limits/{key}"))?;
        ensure!(
            number.is_none_or(|number| (1e-3..1e6).contains(&number)),
            "{}: the limit {key} is out of range",
            yaml.path.display()
        );
        Ok(number)
    };
    let size =
        |key: &str, unit: Bytes| anyhow::Ok(number(key)?.map(|count| Bytes((count * unit.0 as f64) as u64)));
    // Contests that ran on DOMjudge keep the limit that they used in one of these.
    let kept = |file: &str| crate::text::read(&problem.folder.join(file)).unwrap_or_default();
    let kept = format!("timelimit={}\n{}", kept(".timelimit"), kept("domjudge-problem.ini"));
    let kept = crate::text::pattern!(r#"timelimit\s*=\s*['"]?([0-9.]+)"#)
        .captures(&kept)
        .and_then(|found| found[1].parse().ok());
    let stated = number("time_limit")?.or(kept.filter(|seconds| (1e-3..1e6).contains(seconds)));
    let (above, below) = if is_legacy && stated.is_none() { (5.0, 2.0) } else { (2.0, 1.5) };
    problem.timing = Timing {
        limit: stated.map_or(problem.timing.limit, Duration::from_secs_f64),
        step: stated.is_none().then_some(Duration::from_secs_f64(number("time_resolution")?.unwrap_or(1.0))),
        above_accepted: number("time_multiplier")?
            .or(number("time_multipliers/ac_to_time_limit")?)
            .unwrap_or(above),
        below_slow: number("time_safety_margin")?
            .or(number("time_multipliers/time_limit_to_tle")?)
            .unwrap_or(below),
    };
    problem.memory_limit = size("memory", Bytes::mib(1))?.unwrap_or(Bytes::mib(2048));
    problem.output_limit = size("output", Bytes::mib(1))?.unwrap_or(Bytes::mib(8));
    problem.source_limit = size("code", Bytes::kib(1))?;
    problem.checker_time = Duration::from_secs_f64(number("validation_time")?.unwrap_or(60.0));
    Ok(())
}

/// The rows of the language table that a Kattis language code covers.
fn language_ids(code: &str) -> Vec<String> {
    match code {
        "python3" => vec!["python".into(), "pypy".into()],
        "csharp" => vec!["csharp".into(), "dotnet".into()],
        _ => vec![code.to_owned()],
    }
}

fn output_validators(folder: &Path) -> Result<Vec<PathBuf>> {
    let single = folder.join("output_validator");
    Ok(match &visible(&single)?[..] {
        [] => visible(&folder.join("output_validators"))?.into_iter().map(|(_, path)| path).collect(),
        [(_, only)] if only.is_dir() => vec![only.clone()],
        _ => vec![single],
    })
}

fn pairs(data: &Path, is_interactive: bool) -> Result<Vec<Pair>> {
    let skip = |name: &str| {
        let is_judged = matches!(name.split('/').next(), Some("sample" | "secret"));
        !is_judged
            || name.contains("/-")
            || name.ends_with(".files")
            || matches!(name, "sample/statement" | "sample/download")
    };
    let files: BTreeMap<String, PathBuf> = pairing::files(data, skip)?.into_iter().collect();
    let mut pairs = Vec::new();
    for (file, path) in &files {
        if let Some(name) = file.strip_suffix(".in") {
            let has_answer = files.contains_key(&format!("{name}.ans"));
            pairs.push(Pair {
                name: name.to_owned(),
                input: path.clone(),
                answer: path.with_extension("ans"),
                has_answer,
            });
        } else if let Some(name) =
            file.strip_suffix(".ans").filter(|_| !is_interactive || file.starts_with("secret"))
        {
            ensure!(
                files.contains_key(&format!("{name}.in")),
                "{} is an answer with no input; add the input, or remove it",
                path.display()
            );
        }
    }
    pairs.sort_by(|a, b| a.name.cmp(&b.name));
    Ok(pairs)
}

/// A package names no reference, so an accepted example serves, in a quick language if there is one.
fn reference(problem: &Problem) -> Option<Tool> {
    let accepted = problem
        .examples
        .iter()
        .filter(|example| example.name.starts_with("accepted/") && example.entry.is_none());
    let rank = |name: &str| {
        [".cpp", ".cc", ".c", ".py", ".java"].iter().position(|end| name.ends_with(end)).unwrap_or(usize::MAX)
    };
    let best = accepted.min_by_key(|example| rank(&example.name)).filter(|_| !problem.is_interactive())?;
    Some(Tool::Program(best.path.clone()))
}

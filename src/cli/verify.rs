use std::path::PathBuf;

use anyhow::Result;

use super::{Status, findings::for_each_problem, options::Options};
use crate::{author, report::Detail};

#[derive(clap::Args)]
pub struct Args {
    /// Ids or folders [default: every problem in --problems]
    #[arg(value_name = "PROBLEM")]
    names: Vec<PathBuf>,
}

pub fn run(args: &Args, options: &Options) -> Result<Status> {
    for_each_problem(&args.names, options, |judge, _, problem| {
        author::verify(judge, problem, options.detail() == Detail::Verbose)
    })
}

//! Searches for the secret inputs of the bundled problems: `cargo run --release --example cases -- DIR`.
//!
//! Each puzzle has a model of a solution that can be given one flaw from a catalogue. The inputs are
//! the boards that part the flawed models from the sound one. The same seed gives the same files.

mod choose;
mod marble;
mod robot;

use std::{env, fs, path::PathBuf};

use anyhow::{Context, Result};
use marble::Question;

const SEED: u64 = 13460;

fn main() -> Result<()> {
    let problems = PathBuf::from(env::args_os().nth(1).context("name the folder of problems to write in")?);
    let all = [
        ("boj13459", choose::cases(&Question::Possible, SEED)),
        ("boj13460", choose::cases(&Question::Fewest, SEED)),
        ("boj15644", choose::cases(&Question::Fewest, SEED + 1)),
        ("boj15653", choose::cases(&Question::Uncapped, SEED)),
        ("programmers60063", choose::cases(&robot::Robot, SEED)),
    ];
    for (id, cases) in all {
        let folder = problems.join(id).join("data/secret");
        if folder.exists() {
            fs::remove_dir_all(&folder)?;
        }
        fs::create_dir_all(&folder)?;
        for (name, input) in &cases {
            fs::write(folder.join(format!("{name}.in")), input)?;
        }
        println!("{id}: {} inputs", cases.len());
    }
    Ok(())
}

//! What a program's processes are using right now. Each system has its own way to ask.

#[cfg(target_os = "linux")]
mod linux;
#[cfg(target_os = "macos")]
mod macos;

use std::time::Duration;

#[cfg(target_os = "linux")]
pub use linux::*;
#[cfg(target_os = "macos")]
pub use macos::*;

use crate::units::Bytes;

#[derive(Default)]
pub struct Usage {
    pub cpu: Duration,
    pub memory: Bytes,
    pub threads: usize,
}

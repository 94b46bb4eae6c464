//! Timing, and what a program uses.

use std::ffi::{OsStr, OsString};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

/// What one run of a program used and printed.
pub struct Used {
    pub wall: Duration,
    /// User and system time, to a hundredth of a second.
    pub cpu: Duration,
    pub peak_kib: u64,
    pub stdout: String,
}

/// Runs a program, which has to succeed, in exactly the environment that `command` names. GNU time
/// stands between, since a direct child would inherit this process's peak memory.
pub fn used(command: &Command) -> Used {
    let report = tempfile::NamedTempFile::new().unwrap();
    let mut timed = Command::new("/usr/bin/time");
    timed.args(["--format=%U %S %M", "--output"]).arg(report.path());
    timed
        .arg(measured(command.get_program()))
        .args(command.get_args())
        .stdin(Stdio::null())
        .env_clear();
    timed.envs(command.get_envs().filter_map(|(name, value)| Some((name, value?))));
    let (wall, output) = timing(|| timed.output().expect("GNU time, from the package `time`"));
    let stdout = String::from_utf8(output.stdout).unwrap();
    assert!(output.status.success(), "{stdout:.2000}{}", String::from_utf8_lossy(&output.stderr));
    let report = std::fs::read_to_string(report).unwrap();
    let figures: Vec<f64> = report.split_whitespace().map(|it| it.parse().unwrap()).collect();
    let cpu = Duration::from_secs_f64(figures[0] + figures[1]);
    Used { wall, cpu, peak_kib: figures[2] as u64, stdout }
}

/// The program itself, or the build that is measured in the command line's place.
pub fn measured(program: &OsStr) -> OsString {
    let other = std::env::var_os("BENCH_COUNTERFOIL");
    other.filter(|_| Path::new(program).ends_with("counterfoil")).unwrap_or(program.into())
}

pub fn timing<T>(work: impl FnOnce() -> T) -> (Duration, T) {
    let began = Instant::now();
    let outcome = work();
    (began.elapsed(), outcome)
}

/// By nearest rank: 50 gives the median.
pub fn percentile<T: Ord + Copy>(samples: impl IntoIterator<Item = T>, percent: usize) -> T {
    let mut samples = Vec::from_iter(samples);
    samples.sort();
    samples[(samples.len() * percent).div_ceil(100) - 1]
}

/// `BENCH_SHRINK=100` divides every size by 100, to try a benchmark out.
pub fn scaled(size: usize) -> usize {
    let shrink = std::env::var("BENCH_SHRINK").map_or(1, |it| it.parse().unwrap());
    size.div_ceil(shrink)
}

/// User and system time, to a hundredth of a second, with that of threads that have ended.
pub fn cpu_time(process: u32) -> Duration {
    let stat = std::fs::read_to_string(format!("/proc/{process}/stat")).unwrap();
    let after_name = stat.rsplit_once(") ").unwrap().1.split(' ');
    let ticks: u64 = after_name.skip(11).take(2).map(|it| it.parse::<u64>().unwrap()).sum();
    Duration::from_millis(ticks * 10)
}

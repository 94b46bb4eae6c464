//! Launching the window on a practice workspace, beside an empty Tauri window.

use std::fs::File;
use std::os::unix::fs::FileExt;
use std::path::Path;
use std::thread::sleep;
use std::time::{Duration, Instant};

use counterfoil_tests::office::binary;
use counterfoil_tests::window::Desktop;

use crate::measure::percentile;
use crate::report::{self, Figure};

const SCREEN: (u32, u32) = (1440, 900);
/// The top of the screen, which holds the first lines of the inbox.
const ROWS_WATCHED: u32 = 240;
const LAUNCHES: usize = 5;
const WATCHED_FOR: Duration = Duration::from_secs(4);
const IDLE_FOR: Duration = Duration::from_secs(20);

pub fn run() {
    let desktop = Desktop::with_framebuffer(SCREEN);
    let mut init = desktop.command(binary("counterfoil"));
    assert!(init.args(["init", "--practice"]).output().unwrap().status.success());
    let programs = [binary("counterfoil-desktop"), binary("examples/empty_window")];
    // In turns, so that a busy moment slows both. The first round also measures idleness.
    let rounds: Vec<_> = (0..LAUNCHES)
        .map(|round| programs.each_ref().map(|program| launch(&desktop, program, round == 0)))
        .collect();
    let [ours, empty] = [0, 1].map(|side| {
        let time = percentile(rounds.iter().map(|round| round[side].drawn), 50);
        let memory = percentile(rounds.iter().map(|round| round[side].kib), 50);
        (Figure::Time(time), Figure::Kib(memory))
    });
    report::against("Launch to a drawn inbox", ours.0, empty.0, 1.3);
    report::against("Memory of all the window's processes", ours.1, empty.1, 1.3);
    let (idle, limit) = (Figure::Time(rounds[0][0].idle), Figure::Time(IDLE_FOR / 1000));
    report::within(&format!("CPU in {IDLE_FOR:?} of an idle window"), idle, limit);
}

struct Launch {
    /// When the screen last changed.
    drawn: Duration,
    kib: u64,
    idle: Duration,
}

fn launch(desktop: &Desktop, program: &Path, then_idle: bool) -> Launch {
    let screen = File::open(desktop.framebuffer()).unwrap();
    let look = || {
        let mut pixels = vec![0; (SCREEN.0 * ROWS_WATCHED * 4) as usize];
        screen.read_exact_at(&mut pixels, 0).unwrap();
        pixels
    };
    let (mut seen, mut drawn, began) = (look(), None, Instant::now());
    let app = desktop.start(program);
    while began.elapsed() < WATCHED_FOR {
        sleep(Duration::from_millis(10));
        let pixels = look();
        if pixels != seen {
            (seen, drawn) = (pixels, Some(began.elapsed()));
        }
    }
    let processes = family(app.id());
    let kib = processes.iter().map(|process| proportional_kib(*process)).sum();
    let cpu = || processes.iter().map(|process| cpu_time(*process)).sum::<Duration>();
    let mut idle = Duration::ZERO;
    if then_idle {
        sleep(IDLE_FOR / 2);
        let before = cpu();
        sleep(IDLE_FOR);
        idle = cpu().saturating_sub(before);
    }
    drop(app);
    sleep(Duration::from_millis(500));
    Launch { drawn: drawn.expect("a window to be drawn"), kib, idle }
}

/// That file of each of a process's threads.
fn of_threads(process: u32, file: &str) -> Vec<String> {
    let threads = std::fs::read_dir(format!("/proc/{process}/task")).unwrap().flatten();
    threads.filter_map(|thread| std::fs::read_to_string(thread.path().join(file)).ok()).collect()
}

fn family(process: u32) -> Vec<u32> {
    let children = of_threads(process, "children").join(" ");
    let below = children.split_whitespace().flat_map(|child| family(child.parse().unwrap()));
    below.chain([process]).collect()
}

/// Shared pages are divided among those who share them, so these add up.
fn proportional_kib(process: u32) -> u64 {
    let totals = std::fs::read_to_string(format!("/proc/{process}/smaps_rollup")).unwrap();
    let line = totals.lines().find_map(|line| line.strip_prefix("Pss:")).unwrap();
    line.trim_end_matches("kB").trim().parse().unwrap()
}

fn cpu_time(process: u32) -> Duration {
    let nanos = |line: &String| line.split(' ').next().unwrap().parse::<u64>().unwrap();
    Duration::from_nanos(of_threads(process, "schedstat").iter().map(nanos).sum())
}

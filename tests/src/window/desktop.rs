//! A display, a session bus and a home folder that belong to one test.

use std::io::{BufRead, BufReader, Write};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};

use tempfile::TempDir;

/// It leads a process group of its own, which ends with it.
pub struct Process(Child);

impl Process {
    pub fn start(command: &mut Command) -> Self {
        let started = command.process_group(0).spawn();
        Self(
            started
                .unwrap_or_else(|fault| panic!("{:?} is needed: {fault}", command.get_program())),
        )
    }

    pub fn id(&self) -> u32 {
        self.0.id()
    }

    fn first_line(&mut self) -> String {
        let mut line = String::new();
        BufReader::new(self.0.stdout.as_mut().unwrap()).read_line(&mut line).unwrap();
        assert!(!line.is_empty(), "a part of the desktop ended before it was ready");
        line.trim().to_owned()
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let _ = Command::new("bash").arg("-c").arg(format!("kill -9 -- -{}", self.0.id())).status();
        let _ = self.0.wait();
    }
}

pub struct Desktop {
    processes: Vec<Process>,
    variables: Vec<(&'static str, String)>,
    folder: TempDir,
    pub(super) display: String,
}

impl Desktop {
    /// The window fills a screen of this size.
    pub fn new(size: (u32, u32)) -> Self {
        Self::make(size, false)
    }

    /// Its pixels can be read from [`Self::framebuffer`].
    pub fn with_framebuffer(size: (u32, u32)) -> Self {
        Self::make(size, true)
    }

    fn make((width, height): (u32, u32), framebuffer: bool) -> Self {
        let folder = TempDir::new().unwrap();
        let home = folder.path().display().to_string();
        let variables = vec![
            ("PATH", std::env::var("PATH").unwrap()),
            ("COUNTERFOIL_HOME", format!("{home}/workspace")),
            ("XDG_RUNTIME_DIR", home.clone()),
            ("HOME", home.clone()),
            ("LANG", "C.UTF-8".into()),
            ("NO_AT_BRIDGE", "1".into()),
            ("WEBKIT_DISABLE_COMPOSITING_MODE", "1".into()),
        ];
        let mut desktop = Self { processes: Vec::new(), variables, folder, display: String::new() };
        let screen = format!("{width}x{height}x24");
        let mut arguments = vec!["-displayfd", "1", "-noreset", "-screen", "0", &screen];
        if framebuffer {
            arguments.extend(["-fbdir", &home]);
        }
        let display = desktop.serve("Xvfb", &arguments);
        desktop.display = format!(":{display}");
        desktop.set("DISPLAY", &format!(":{display}"));
        let bus = desktop.serve("dbus-daemon", &["--session", "--nofork", "--print-address"]);
        desktop.set("DBUS_SESSION_BUS_ADDRESS", &bus);
        desktop
    }

    pub fn framebuffer(&self) -> PathBuf {
        self.folder.path().join("Xvfb_screen0")
    }

    pub fn start(&self, program: &Path) -> Process {
        Process::start(self.command(program).stdout(Stdio::null()))
    }

    pub fn set(&mut self, variable: &'static str, value: &str) {
        self.variables.push((variable, value.to_owned()));
    }

    pub fn start_keyring(&mut self) {
        let mut command = self.command("gnome-keyring-daemon");
        command.args(["--foreground", "--unlock", "--components=secrets"]);
        let mut keyring = Process::start(command.stdin(Stdio::piped()).stdout(Stdio::null()));
        keyring.0.stdin.take().unwrap().write_all(b"test").unwrap();
        self.processes.push(keyring);
    }

    /// What `COUNTERFOIL_HOME` names.
    pub fn home(&self) -> PathBuf {
        self.folder.path().join("workspace")
    }

    /// A program on this desktop, with nothing of the real environment but `PATH`.
    pub fn command(&self, program: impl AsRef<std::ffi::OsStr>) -> Command {
        let mut command = Command::new(program);
        command.env_clear().envs(self.variables.iter().cloned()).stderr(Stdio::null());
        command
    }

    /// Works the system's own dialogs, which WebDriver cannot reach.
    pub fn xdotool(&self, arguments: &[&str]) {
        let status = self.command("timeout").args(["30", "xdotool"]).args(arguments).status();
        assert!(status.unwrap().success(), "xdotool {arguments:?}");
    }

    fn serve(&mut self, program: &str, arguments: &[&str]) -> String {
        let mut server =
            Process::start(self.command(program).args(arguments).stdout(Stdio::piped()));
        let address = server.first_line();
        self.processes.push(server);
        address
    }
}

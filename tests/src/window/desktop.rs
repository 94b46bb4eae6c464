//! A display, a session bus and a home folder that belong to one test.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use tempfile::TempDir;
use x11rb::protocol::xproto::{ClientMessageEvent, ConnectionExt, EventMask};

use crate::bus::Bus;
use crate::process::Process;

pub struct Desktop {
    screen: Option<Process>,
    bus: Bus,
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
        let (folder, bus) = (TempDir::new().unwrap(), Bus::start());
        let home = folder.path().display().to_string();
        let variables = vec![
            ("PATH", std::env::var("PATH").unwrap()),
            ("COUNTERFOIL_HOME", format!("{home}/workspace")),
            ("XDG_RUNTIME_DIR", home.clone()),
            ("HOME", home.clone()),
            ("DBUS_SESSION_BUS_ADDRESS", bus.address.clone()),
            ("LANG", "C.UTF-8".into()),
            ("NO_AT_BRIDGE", "1".into()),
            ("WEBKIT_DISABLE_COMPOSITING_MODE", "1".into()),
        ];
        let mut desktop = Self { screen: None, bus, variables, folder, display: String::new() };
        let screen = format!("{width}x{height}x24");
        let mut arguments = vec!["-displayfd", "1", "-noreset", "-screen", "0", &screen];
        if framebuffer {
            arguments.extend(["-fbdir", &home]);
        }
        let (screen, number) = Process::serve(desktop.command("Xvfb").args(arguments));
        (desktop.screen, desktop.display) = (Some(screen), format!(":{number}"));
        desktop.variables.push(("DISPLAY", desktop.display.clone()));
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
        self.bus.start_keyring();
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

    /// Names a file in the system's dialog with this title, and waits for that to close.
    pub fn choose_file(&self, title: &str, path: &Path) {
        let focus = |title| {
            self.xdotool(&["search", "--sync", "--onlyvisible", "--name", title, "windowfocus"]);
        };
        let is_open = || {
            let mut search = self.command("xdotool");
            search.args(["search", "--onlyvisible", "--name", title]);
            search.output().unwrap().status.success()
        };
        focus(title);
        // GTK's dialog loses keys until it is ready, and takes Return once it has seen the folder.
        for _ in 0..15 {
            self.xdotool(&["sleep", "1", "key", "ctrl+a", "type", path.to_str().unwrap()]);
            for look in 0..30 {
                // Seldom, since one that came as the dialog closed would go to the window.
                if look % 10 == 0 {
                    self.xdotool(&["sleep", "0.3", "key", "Return"]);
                }
                std::thread::sleep(std::time::Duration::from_millis(200));
                if !is_open() {
                    return focus("^Counterfoil$");
                }
            }
        }
        panic!("the dialog did not take {}", path.display());
    }

    /// Does what the window's close button does, since this display has no window manager.
    pub fn ask_to_close(&self) {
        let (x, _) = x11rb::connect(Some(&self.display)).unwrap();
        let atom = |name: &[u8]| x.intern_atom(false, name).unwrap().reply().unwrap().atom;
        let id = self.window_id().expect("an open window");
        let data = [atom(b"WM_DELETE_WINDOW"), 0, 0, 0, 0];
        let request = ClientMessageEvent::new(32, id, atom(b"WM_PROTOCOLS"), data);
        x.send_event(false, id, EventMask::NO_EVENT, request).unwrap().check().unwrap();
    }

    /// `None` while the window is not open.
    pub fn window_id(&self) -> Option<u32> {
        let mut search = self.command("xdotool");
        search.args(["search", "--onlyvisible", "--name", "^Counterfoil$"]);
        String::from_utf8(search.output().unwrap().stdout).unwrap().lines().next()?.parse().ok()
    }

    /// Works the system's own dialogs, which WebDriver cannot reach.
    pub fn xdotool(&self, arguments: &[&str]) {
        let status = self.command("timeout").args(["30", "xdotool"]).args(arguments).status();
        assert!(status.unwrap().success(), "xdotool {arguments:?}");
    }
}

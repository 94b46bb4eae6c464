//! A session bus that belongs to one test, and a real gnome-keyring on it.

use std::process::{Command, Stdio};

use tempfile::TempDir;

use crate::process::{Process, wait_until};

pub struct Bus {
    pub address: String,
    daemons: Vec<Process>,
    folder: TempDir,
}

impl Bus {
    /// It starts no service by itself. The usual configuration would start the desktop portals, of
    /// which one leaves a dead FUSE mount behind when it is killed.
    pub fn start() -> Self {
        let folder = TempDir::new().unwrap();
        let (file, socket) = (folder.path().join("bus.conf"), folder.path().join("bus"));
        let configuration = format!(
            r#"<busconfig>
              <type>session</type>
              <listen>unix:path={}</listen>
              <policy context="default">
                <allow own="*"/> <allow send_destination="*"/> <allow receive_sender="*"/>
              </policy>
            </busconfig>"#,
            socket.display()
        );
        std::fs::write(&file, configuration).unwrap();
        let mut bus = Self { address: String::new(), daemons: Vec::new(), folder };
        let mut command = bus.command("dbus-daemon");
        let (daemon, address) = Process::serve(
            command.args(["--nofork", "--print-address", "--config-file"]).arg(file),
        );
        (bus.address, bus.daemons) = (address, vec![daemon]);
        bus
    }

    /// Returns once the keyring answers, unlocked.
    pub fn start_keyring(&mut self) {
        let mut command = self.command("gnome-keyring-daemon");
        command.args(["--foreground", "--unlock", "--components=secrets"]).stdout(Stdio::null());
        self.daemons.push(Process::fed(&mut command, "login"));
        wait_until("the keyring is on the bus", || self.ask_keyring("ReadAlias", "string:default"));
    }

    #[track_caller]
    pub fn lock_keyring(&self) {
        let login = "array:objpath:/org/freedesktop/secrets/collection/login";
        assert!(self.ask_keyring("Lock", login));
    }

    /// Whether it answered.
    fn ask_keyring(&self, method: &str, argument: &str) -> bool {
        let mut call = self.command("dbus-send");
        call.args(["--print-reply", "--dest=org.freedesktop.secrets", "/org/freedesktop/secrets"]);
        call.args([&format!("org.freedesktop.Secret.Service.{method}"), argument]);
        call.output().unwrap().status.success()
    }

    fn command(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command.env_clear().env("PATH", std::env::var_os("PATH").unwrap());
        command.envs(["HOME", "XDG_RUNTIME_DIR"].map(|name| (name, self.folder.path())));
        command.env("DBUS_SESSION_BUS_ADDRESS", &self.address).stderr(Stdio::null());
        command
    }
}

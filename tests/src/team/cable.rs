//! Stands between a desk and its database, and fails as a network does.

use std::io::{Read, Write};
use std::net::{Shutdown, TcpListener, TcpStream};
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::{Arc, Mutex};

use super::{Cluster, DATABASE};

#[derive(Clone, Default)]
pub struct Cable {
    port: u16,
    silent: Arc<AtomicBool>,
    trap: Arc<Mutex<Option<&'static str>>>,
}

impl Cable {
    /// Its threads end with the tests.
    pub fn to(cluster: &Cluster) -> Self {
        let (listener, port) = (TcpListener::bind("127.0.0.1:0").unwrap(), cluster.port);
        let cable = Self { port: listener.local_addr().unwrap().port(), ..Self::default() };
        let serving = cable.clone();
        std::thread::spawn(move || {
            for desk in listener.incoming().flatten() {
                if let Ok(database) = TcpStream::connect(("127.0.0.1", port)) {
                    serving.join(desk, database);
                }
            }
        });
        cable
    }

    pub fn url(&self) -> String {
        format!("postgres://127.0.0.1:{}/{DATABASE}", self.port)
    }

    /// While it is silent, bytes vanish and no connection closes.
    pub fn set_silent(&self, silent: bool) {
        self.silent.store(silent, SeqCst);
    }

    /// The next statement that holds `words` is carried out, and its answer never arrives.
    pub fn lose_answer_to(&self, words: &'static str) {
        *self.trap.lock().unwrap() = Some(words);
    }

    fn join(&self, desk: TcpStream, database: TcpStream) {
        let (sprung, trap) = (Arc::new(AtomicBool::new(false)), self.trap.clone());
        let springs = sprung.clone();
        self.pump(desk.try_clone().unwrap(), database.try_clone().unwrap(), move |bytes| {
            let said = String::from_utf8_lossy(bytes);
            let caught = trap.lock().unwrap().take_if(|words| said.contains(*words)).is_some();
            springs.fetch_or(caught, SeqCst);
            true
        });
        self.pump(database, desk, move |_| !sprung.load(SeqCst));
    }

    fn pump(
        &self,
        mut from: TcpStream,
        mut to: TcpStream,
        goes_on: impl Fn(&[u8]) -> bool + Send + 'static,
    ) {
        to.set_nodelay(true).unwrap();
        let silent = self.silent.clone();
        std::thread::spawn(move || {
            let mut buffer = vec![0; 1 << 18];
            while let Ok(count @ 1..) = from.read(&mut buffer) {
                let bytes = &buffer[..count];
                if !silent.load(SeqCst) && (!goes_on(bytes) || to.write_all(bytes).is_err()) {
                    break;
                }
            }
            if !silent.load(SeqCst) {
                let _ = to.shutdown(Shutdown::Write);
            }
        });
    }
}

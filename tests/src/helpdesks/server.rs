//! A loopback server, and the ways in which it fails.

use std::net::{SocketAddr, TcpListener, TcpStream};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use jiff::Timestamp;
use jiff::fmt::rfc2822::DateTimePrinter;
use parking_lot::{Condvar, Mutex};
use reqwest::Url;
use serde_json::json;
use tokio::net::TcpSocket;

use super::message::{Request, Response};

pub(super) trait Service: Send + 'static {
    fn answer(&mut self, request: &Request) -> Response;

    /// Unix seconds by its own clock.
    fn now(&self) -> i64 {
        Timestamp::now().as_second()
    }

    fn rate_limited(&self, seconds: u32) -> Response {
        Response::new(429, json!({"error": "TooManyRequests"})).with("retry-after", seconds)
    }
}

/// What befalls one request.
pub enum Fault {
    /// It is not acted on, and gets this.
    Answer(Response),
    /// It is not acted on, and is told to wait so many seconds.
    RateLimit(u32),
    /// It is not acted on, and the connection drops.
    Drop,
    /// It is acted on, and the connection drops.
    CommitThenDrop,
    /// It waits for the gate before it is acted on.
    HoldBefore(Gate),
    /// It is acted on, and its answer waits for the gate.
    HoldAfter(Gate),
    /// The connection drops at once, and it is acted on only when the gate opens.
    Late(Gate),
}

impl Fault {
    pub fn status(status: u16) -> Self {
        Self::Answer(Response::new(status, json!({"error": "Trouble"})))
    }
}

#[derive(Clone, Copy, Default, PartialEq, PartialOrd)]
enum Step {
    #[default]
    Set,
    Reached,
    Opened,
    Passed,
}

#[derive(Clone, Default)]
pub struct Gate(Arc<(Mutex<Step>, Condvar)>);

impl Gate {
    fn step(&self, to: Step) {
        let mut step = self.0.0.lock();
        if *step < to {
            *step = to;
        }
        self.0.1.notify_all();
    }

    fn wait(&self, until: Step) {
        let patience = Duration::from_secs(120);
        let waited = self.0.1.wait_while_for(&mut self.0.0.lock(), |it| *it < until, patience);
        assert!(!waited.timed_out(), "the held request never got that far");
    }

    fn hold(&self) {
        self.step(Step::Reached);
        self.wait(Step::Opened);
    }
}

/// A request that is, or will be, held. Its methods block.
pub struct Held(Gate);

impl Held {
    pub fn wait_until_reached(&self) {
        self.0.wait(Step::Reached);
    }

    /// Returns when the request has been acted on.
    pub fn release(self) {
        self.wait_until_reached();
        self.0.step(Step::Opened);
        self.0.wait(Step::Passed);
    }
}

struct Shared {
    service: Arc<Mutex<dyn Service>>,
    faults: Mutex<Vec<(String, Fault)>>,
    down: AtomicBool,
    listening: AtomicBool,
    log: Mutex<Vec<(Request, Option<Response>)>>,
}

enum Port {
    Open(JoinHandle<()>),
    /// Bound, so that no other test is given the port.
    Shut(#[expect(dead_code, reason = "held for its port")] TcpSocket),
}

pub struct Server {
    address: SocketAddr,
    shared: Arc<Shared>,
    port: Mutex<Option<Port>>,
}

impl Server {
    pub(super) fn start(service: Arc<Mutex<dyn Service>>) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let shared = Arc::new(Shared {
            service,
            faults: Mutex::default(),
            down: false.into(),
            listening: false.into(),
            log: Mutex::default(),
        });
        let server = Self { address: listener.local_addr().unwrap(), shared, port: None.into() };
        server.listen(listener);
        server
    }

    pub fn url(&self) -> Url {
        format!("http://{}", self.address).parse().unwrap()
    }

    /// For the next request that begins so, as in `PUT /api/v2/tickets`. Faults queue up.
    pub fn fail(&self, request: &str, fault: Fault) {
        self.shared.faults.lock().push((request.into(), fault));
    }

    /// `how` is `Fault::HoldBefore`, `Fault::HoldAfter` or `Fault::Late`.
    pub fn hold(&self, request: &str, how: fn(Gate) -> Fault) -> Held {
        let gate = Gate::default();
        self.fail(request, how(gate.clone()));
        Held(gate)
    }

    /// While it is down, every request gets 503.
    pub fn set_down(&self, down: bool) {
        self.shared.down.store(down, Ordering::SeqCst);
    }

    /// Connections are refused until `plug_in`.
    pub fn unplug(&self) {
        self.stop();
        let socket = TcpSocket::new_v4().unwrap();
        socket.set_reuseaddr(true).unwrap();
        // A program that another test is starting holds a copy of the listener for a moment.
        crate::process::wait_until("the port is free", || socket.bind(self.address).is_ok());
        *self.port.lock() = Some(Port::Shut(socket));
    }

    pub fn plug_in(&self) {
        self.stop();
        self.listen(TcpListener::bind(self.address).unwrap());
    }

    /// Those that began so, whatever became of them.
    pub fn requests(&self, start: &str) -> Vec<Request> {
        let log = self.shared.log.lock();
        log.iter().map(|(request, _)| request).filter(|it| it.is(start)).cloned().collect()
    }

    /// Each request that was acted on, with its answer.
    pub fn exchanges(&self) -> Vec<(Request, Response)> {
        let log = self.shared.log.lock().clone();
        log.into_iter().filter_map(|(request, response)| Some((request, response?))).collect()
    }

    fn listen(&self, listener: TcpListener) {
        let shared = self.shared.clone();
        shared.listening.store(true, Ordering::SeqCst);
        let accepting = thread::spawn(move || {
            let streams = listener.incoming().flatten();
            for stream in streams.take_while(|_| shared.listening.load(Ordering::SeqCst)) {
                let shared = shared.clone();
                thread::spawn(move || shared.serve(stream));
            }
        });
        *self.port.lock() = Some(Port::Open(accepting));
    }

    fn stop(&self) {
        if let Some(Port::Open(accepting)) = self.port.lock().take() {
            self.shared.listening.store(false, Ordering::SeqCst);
            let _wake = TcpStream::connect(self.address);
            accepting.join().unwrap();
        }
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.stop();
    }
}

impl Shared {
    fn serve(&self, stream: TcpStream) {
        let Some(request) = Request::read(&stream) else { return };
        let place = {
            let mut log = self.log.lock();
            log.push((request.clone(), None));
            log.len() - 1
        };
        let act = || {
            let response = self.service.lock().answer(&request);
            self.log.lock()[place].1 = Some(response.clone());
            response
        };
        let response = match self.fault_for(&request) {
            None => act(),
            Some(Fault::Answer(response)) => response,
            Some(Fault::RateLimit(seconds)) => self.service.lock().rate_limited(seconds),
            Some(Fault::Drop) => return,
            Some(Fault::CommitThenDrop) => return drop(act()),
            Some(Fault::HoldBefore(gate)) => {
                gate.hold();
                let response = act();
                gate.step(Step::Passed);
                response
            }
            Some(Fault::HoldAfter(gate)) => {
                let response = act();
                gate.hold();
                gate.step(Step::Passed);
                response
            }
            Some(Fault::Late(gate)) => {
                drop(stream);
                gate.hold();
                act();
                return gate.step(Step::Passed);
            }
        };
        let now = Timestamp::from_second(self.service.lock().now()).unwrap();
        let date = DateTimePrinter::new().timestamp_to_rfc9110_string(&now).unwrap();
        response.with("date", date).write(&stream);
    }

    fn fault_for(&self, request: &Request) -> Option<Fault> {
        if self.down.load(Ordering::SeqCst) {
            return Some(Fault::status(503));
        }
        let mut faults = self.faults.lock();
        let place = faults.iter().position(|(start, _)| request.is(start))?;
        Some(faults.remove(place).1)
    }
}

//! A helpdesk, as its customers and its agents use it. A ticket is known by its number.

use std::sync::Arc;

use counterfoil_facts::Time;
use counterfoil_intercom as intercom;
use counterfoil_oauth::Fixed;
use counterfoil_ports::{Bearer, Channel};
use counterfoil_zendesk as zendesk;
use parking_lot::Mutex;

use super::intercom::Intercom;
use super::server::Server;
use super::sign_ins::SignIns;
use super::tickets::{APP_ID, BOT, COLLEAGUE, Entry, ME, Status, TAG, TOKEN, Ticket, Tickets};
use super::zendesk::Zendesk;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Vendor {
    Zendesk,
    Intercom,
}

pub struct Helpdesk {
    pub vendor: Vendor,
    pub server: Server,
    /// Zendesk's, at the same address.
    pub sign_ins: SignIns,
    tickets: Arc<Mutex<Tickets>>,
}

impl Helpdesk {
    pub fn start(vendor: Vendor) -> Self {
        let tickets = Arc::<Mutex<Tickets>>::default();
        let sign_ins = SignIns::default();
        let server = match vendor {
            Vendor::Zendesk => {
                tickets.lock().tick_s = 2;
                Server::start(Arc::new(Mutex::new(Zendesk(tickets.clone(), sign_ins.clone()))))
            }
            Vendor::Intercom => Server::start(Arc::new(Mutex::new(Intercom(tickets.clone())))),
        };
        Self { vendor, server, sign_ins, tickets }
    }

    pub fn both() -> [Self; 2] {
        [Vendor::Zendesk, Vendor::Intercom].map(Self::start)
    }

    pub fn url(&self) -> String {
        self.server.url().to_string()
    }

    /// How a request that writes a reply or a note on this ticket begins, for `Server::fail`.
    pub fn writing(&self, ticket: &str) -> String {
        match self.vendor {
            Vendor::Zendesk => format!("PUT /api/v2/tickets/{ticket}"),
            Vendor::Intercom => format!("POST /conversations/{ticket}/reply"),
        }
    }

    pub fn reading(&self, ticket: &str) -> String {
        match self.vendor {
            Vendor::Zendesk => format!("GET /api/v2/tickets/{ticket}"),
            Vendor::Intercom => format!("GET /conversations/{ticket}"),
        }
    }

    pub fn searching(&self) -> &'static str {
        match self.vendor {
            Vendor::Zendesk => "GET /api/v2/search",
            Vendor::Intercom => "POST /conversations/search",
        }
    }

    /// Named `support`, for every ticket with the tag.
    pub fn channel(&self) -> Box<dyn Channel> {
        self.channel_with(Arc::new(Fixed(TOKEN.into())), Some(TAG), Time::default())
    }

    pub fn channel_with(
        &self,
        bearer: Arc<dyn Bearer>,
        tag: Option<&str>,
        since: Time,
    ) -> Box<dyn Channel> {
        let (name, url, tag) = ("support".into(), self.url(), tag.map(Into::into));
        match self.vendor {
            Vendor::Zendesk => {
                let settings = zendesk::Settings { url, tag, since };
                Box::new(zendesk::Zendesk::new(name, &settings, bearer, None).unwrap())
            }
            Vendor::Intercom => {
                let settings = intercom::Settings { url, tag, since, app_id: Some(APP_ID.into()) };
                Box::new(intercom::Intercom::new(name, &settings, bearer, None).unwrap())
            }
        }
    }

    /// By mail, and tagged. `from` is empty for a requester with no address.
    pub fn ticket(&self, from: &str, text: &str) -> String {
        self.open(from, text, false)
    }

    /// A ticket from a visitor who typed this address.
    pub fn chat(&self, typed: &str, text: &str) -> String {
        self.open(typed, text, true)
    }

    /// A chat on a page that gave this address as its user's.
    pub fn chat_as_user(&self, address: &str, text: &str) -> String {
        let ticket = self.chat(address, text);
        self.tickets.lock().change(number(&ticket)).signed_in = true;
        ticket
    }

    pub fn set_identity_verification(&self, on: bool) {
        self.tickets.lock().verifies_users = on;
    }

    /// It reopens a solved ticket.
    pub fn customer_writes(&self, ticket: &str, text: &str) {
        let requester = self.tickets.lock().all[&number(ticket)].requester;
        self.add(ticket, words(requester, text), Some(Status::Open));
    }

    pub fn outsider_writes(&self, ticket: &str, from: &str, text: &str) {
        let outsider = self.tickets.lock().customer(Some(from));
        self.add(ticket, words(outsider, text), None);
    }

    pub fn colleague_writes(&self, ticket: &str, text: &str) {
        self.add(ticket, words(COLLEAGUE, text), None);
    }

    /// By hand, as the agent whose token Counterfoil has.
    pub fn owner_writes(&self, ticket: &str, text: &str) {
        self.add(ticket, words(ME, text), None);
    }

    /// Through the API, in that agent's name.
    pub fn another_app_writes(&self, ticket: &str, text: &str) {
        self.add(ticket, Entry { by_api: true, ..words(ME, text) }, None);
    }

    pub fn bot_writes(&self, ticket: &str, text: &str) {
        self.add(ticket, words(BOT, text), None);
    }

    pub fn colleague_notes(&self, ticket: &str, text: &str) {
        self.add(ticket, Entry { private: true, ..words(COLLEAGUE, text) }, None);
    }

    /// Replaces the first message's words.
    pub fn redact(&self, ticket: &str, text: &str) {
        self.tickets.lock().change(number(ticket)).entries[0].text = Some(text.into());
    }

    pub fn cc(&self, ticket: &str, address: &str) {
        let mut tickets = self.tickets.lock();
        let id = tickets.customer(Some(address));
        tickets.change(number(ticket)).copied.push(id);
    }

    pub fn set_requester(&self, ticket: &str, address: &str) {
        let mut tickets = self.tickets.lock();
        let id = tickets.customer(Some(address));
        tickets.change(number(ticket)).requester = id;
    }

    /// Gives the same requester another address.
    pub fn set_address(&self, ticket: &str, address: &str) {
        let mut tickets = self.tickets.lock();
        let id = tickets.change(number(ticket)).requester;
        tickets.customers.insert(id, Some(address.into()));
    }

    pub fn set_tags(&self, ticket: &str, tags: &[&str]) {
        self.tickets.lock().change(number(ticket)).tags =
            tags.iter().map(|&it| it.into()).collect();
    }

    pub fn solve(&self, ticket: &str) {
        self.add(ticket, Entry { author: COLLEAGUE, ..Entry::default() }, Some(Status::Solved));
    }

    pub fn close(&self, ticket: &str) {
        self.add(ticket, Entry { author: COLLEAGUE, ..Entry::default() }, Some(Status::Closed));
    }

    /// Into some other ticket.
    pub fn merge(&self, ticket: &str) {
        self.tickets.lock().change(number(ticket)).merged = true;
        self.close(ticket);
    }

    pub fn delete(&self, ticket: &str) {
        self.tickets.lock().all.remove(&number(ticket));
    }

    /// While it is not, the search leaves it out.
    pub fn set_indexed(&self, ticket: &str, indexed: bool) {
        self.tickets.lock().all.get_mut(&number(ticket)).unwrap().unindexed = !indexed;
    }

    /// The next message says that it was written then.
    pub fn backdate(&self, at: Time) {
        self.tickets.lock().backdated = Some(at.seconds());
    }

    /// Moves the clock by which tickets change. Messages keep the true time.
    pub fn pass(&self, seconds: i64) {
        self.tickets.lock().ahead_s += seconds;
    }

    /// Changes no longer move Zendesk's clock, so two in one second leave the same stamp.
    pub fn keep_true_time(&self) {
        self.tickets.lock().tick_s = 0;
    }

    /// Requests that begin so get 403.
    pub fn forbid(&self, start: &str) {
        self.tickets.lock().forbidden.push(start.into());
    }

    /// The token's owner becomes a light agent, or loses their seat.
    pub fn demote(&self) {
        self.tickets.lock().light_agent = true;
    }

    pub fn status(&self, ticket: &str) -> Status {
        self.tickets.lock().all[&number(ticket)].status
    }

    /// The public comments that came through the API, as the customer sees them.
    pub fn replies(&self, ticket: &str) -> Vec<String> {
        self.texts(ticket, |entry| entry.by_api && !entry.private)
    }

    /// The private ones that came through the API.
    pub fn notes(&self, ticket: &str) -> Vec<String> {
        self.texts(ticket, |entry| entry.by_api && entry.private)
    }

    /// Everybody's, public or not.
    pub fn comments(&self, ticket: &str) -> Vec<String> {
        self.texts(ticket, |_| true)
    }

    fn texts(&self, ticket: &str, wanted: fn(&Entry) -> bool) -> Vec<String> {
        let tickets = self.tickets.lock();
        let entries = tickets.all[&number(ticket)].entries.iter();
        entries.filter(|entry| wanted(entry)).filter_map(|entry| entry.text.clone()).collect()
    }

    fn open(&self, from: &str, text: &str, chat: bool) -> String {
        let mut tickets = self.tickets.lock();
        let requester = tickets.customer(Some(from).filter(|it| !it.is_empty()));
        let number = tickets.all.keys().last().unwrap_or(&1000) + 1;
        let ticket = Ticket { requester, chat, tags: vec![TAG.into()], ..Ticket::default() };
        tickets.all.insert(number, ticket);
        tickets.add(number, words(requester, text), None);
        number.to_string()
    }

    fn add(&self, ticket: &str, entry: Entry, status: Option<Status>) {
        self.tickets.lock().add(number(ticket), entry, status);
    }
}

fn words(author: u64, text: &str) -> Entry {
    Entry { author, text: Some(text.into()), ..Entry::default() }
}

fn number(ticket: &str) -> u64 {
    ticket.parse().unwrap()
}

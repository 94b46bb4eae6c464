//! One connection. Calls are single statements, so any number can be under way on it at once.

use std::collections::HashMap;
use std::future::poll_fn;
use std::time::Duration;

use counterfoil_facts::Result;
use parking_lot::Mutex;
use tokio::task::AbortHandle;
use tokio::time::timeout;
use tokio_postgres::types::ToSql;
use tokio_postgres::{AsyncMessage, Client, Row, Statement};

use super::failure::{explain, offline};
use super::{Login, Server};

pub(super) const TO_CONNECT: Duration = Duration::from_secs(8);
/// Longer than the server's own limit in `Line::prepare`, so that a slow statement ends as a
/// certain failure and only silence as an uncertain one.
const TO_ANSWER: Duration = Duration::from_secs(12);

pub(super) type Params<'a> = &'a [&'a (dyn ToSql + Sync)];

pub(super) enum Heard {
    /// With its channel.
    Notification(String),
    Closed,
}

pub(super) struct Connection {
    client: Client,
    statements: Mutex<HashMap<String, Statement>>,
    task: AbortHandle,
    patience: Duration,
}

impl Connection {
    pub async fn open(
        server: &Server,
        login: &Login,
        hear: impl Fn(Heard) + Send + 'static,
    ) -> Result<Self> {
        let config = server.config(login);
        let tls = server.connector()?;
        let connected = timeout(TO_CONNECT, config.connect(tls)).await;
        let (client, mut socket) =
            connected.map_err(|_| offline("it did not answer"))?.map_err(explain)?;
        let task = tokio::spawn(async move {
            while let Some(Ok(message)) = poll_fn(|cx| socket.poll_message(cx)).await {
                if let AsyncMessage::Notification(notification) = message {
                    hear(Heard::Notification(notification.channel().to_owned()));
                }
            }
            drop(socket);
            hear(Heard::Closed);
        });
        let task = task.abort_handle();
        let statements = Mutex::default();
        Ok(Self { client, statements, task, patience: TO_ANSWER })
    }

    /// For work on a whole workspace, where one statement may take minutes.
    pub async fn open_for_bulk(server: &Server, login: &Login) -> Result<Self> {
        let mut connection = Self::open(server, login, drop).await?;
        connection.patience = Duration::from_secs(300);
        Ok(connection)
    }

    pub fn is_closed(&self) -> bool {
        self.client.is_closed() || self.task.is_finished()
    }

    pub async fn query(&self, sql: &str, params: Params<'_>) -> Result<Vec<Row>> {
        self.in_time(async {
            let known = self.statements.lock().get(sql).cloned();
            let statement = match known {
                Some(statement) => statement,
                None => {
                    let statement = self.client.prepare(sql).await?;
                    self.statements.lock().insert(sql.into(), statement.clone());
                    statement
                }
            };
            self.client.query(&statement, params).await
        })
        .await
    }

    pub async fn script(&self, sql: &str) -> Result<()> {
        self.in_time(self.client.batch_execute(sql)).await
    }

    /// Silence ends the connection, since a half-open one would stay silent for ever.
    async fn in_time<T>(
        &self,
        call: impl Future<Output = Result<T, tokio_postgres::Error>>,
    ) -> Result<T> {
        let answer = timeout(self.patience, call).await.map_err(|_| {
            self.task.abort();
            offline("it did not answer")
        })?;
        answer.map_err(explain)
    }
}

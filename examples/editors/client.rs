//! As much of an editor as the benchmarks need.

use lsp_server::{Message, Notification, Request};
use serde_json::{Value, json};
use std::io::BufReader;
use std::path::Path;
use std::process::{Child, ChildStdin, ChildStdout, Command, Stdio};
use std::time::Duration;

pub type Failure = Box<dyn std::error::Error>;

pub struct Client {
    server: Child,
    input: ChildStdin,
    output: BufReader<ChildStdout>,
}

pub fn uri(path: &Path) -> String {
    format!("file://{}", path.display().to_string().replace('%', "%25").replace(' ', "%20"))
}

/// Prints the median and the 95th percentile.
pub fn print_times(name: &str, mut times: Vec<Duration>) {
    times.sort();
    let [median, high] = [50, 95].map(|rank| times.get(times.len() * rank / 100).copied().unwrap_or_default());
    println!("{name}: median {median:.1?}, 95th percentile {high:.1?}");
}

impl Client {
    pub fn start(command: &str, params: Value) -> Result<Self, Failure> {
        let mut server = Command::new(command).arg("lsp").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
        let (input, output) = server.stdin.take().zip(server.stdout.take().map(BufReader::new)).ok_or("no pipes")?;
        let mut client = Client { server, input, output };
        client.ask("initialize", params)?;
        Ok(client)
    }

    pub fn send(&mut self, method: &str, params: Value) -> Result<(), Failure> {
        Ok(Message::from(Request::new(1.into(), method.into(), params)).write(&mut self.input)?)
    }

    /// The next message that `is_wanted`.
    pub fn wait(&mut self, mut is_wanted: impl FnMut(&Value) -> bool) -> Result<Value, Failure> {
        loop {
            let message = json!(Message::read(&mut self.output)?.ok_or("the server has ended")?);
            if message["method"] == "window/workDoneProgress/create" {
                let id = serde_json::from_value(message["id"].clone())?;
                Message::from(lsp_server::Response::new_ok(id, ())).write(&mut self.input)?;
            }
            if is_wanted(&message) {
                return Ok(message);
            }
        }
    }

    pub fn ask(&mut self, method: &str, params: Value) -> Result<Value, Failure> {
        self.send(method, params)?;
        self.wait(|message| message["id"] == 1)
    }

    /// Sends `didOpen`, `didChange` or `didClose`, and gives the diagnostics of that version of the document.
    pub fn edit(&mut self, event: &str, params: Value) -> Result<Vec<Value>, Failure> {
        let key = |it: &Value| (it["uri"].clone(), it["version"].clone());
        let own = key(&params["textDocument"]);
        Message::from(Notification::new(format!("textDocument/{event}"), params)).write(&mut self.input)?;
        let mut published = self.wait(|message| key(&message["params"]) == own)?;
        Ok(serde_json::from_value(published["params"]["diagnostics"].take())?)
    }

    /// A line of what Linux says of the server, such as `VmRSS`.
    pub fn status(&self, name: &str) -> String {
        let status = std::fs::read_to_string(format!("/proc/{}/status", self.server.id())).unwrap_or_default();
        status.lines().find(|line| line.starts_with(name)).unwrap_or_default().into()
    }

    /// How long the server's main thread has run, which other work on the machine does not add to. Only Linux tells.
    pub fn processor_time(&self) -> Duration {
        let text = std::fs::read_to_string(format!("/proc/{}/schedstat", self.server.id())).unwrap_or_default();
        Duration::from_nanos(text.split(' ').next().and_then(|it| it.parse().ok()).unwrap_or(0))
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        _ = self.server.kill().and_then(|()| self.server.wait());
    }
}

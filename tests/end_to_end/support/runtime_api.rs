//! A binary as Lambda runs it, polling a stand-in Runtime API on loopback.

use std::fmt::Display;
use std::io::{BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::process::Stdio;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::sync::{Arc, Mutex};
use std::thread::{self, JoinHandle};
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use serde_json::{Value, json};

use super::http::{Message, read_message};
use super::{Reply, Running, command, parse};

/// An event, the time that Lambda gives it, and its client context.
type Invocation = (String, Duration, Value);

pub struct Lambda {
    pub timeout: Duration,
    pub client_context: Value,
    /// The size of the last response, as Lambda counts it.
    pub payload_size: usize,
    events: Sender<Invocation>,
    responses: Receiver<Message>,
    log: JoinHandle<String>,
    process: Running,
}

impl Lambda {
    pub fn start(function: &str, settings: &[(&str, &str)]) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let mut command = command(function);
        command.env("AWS_LAMBDA_RUNTIME_API", listener.local_addr().unwrap().to_string());
        command.envs(
            ["NAME", "VERSION", "MEMORY_SIZE"].map(|name| (format!("AWS_LAMBDA_FUNCTION_{name}"), "1")),
        );
        let mut process =
            Running(command.envs(settings.iter().copied()).stderr(Stdio::piped()).spawn().unwrap());

        let (events, queue) = channel();
        let (outbox, responses) = channel();
        let queue = Arc::new(Mutex::new(queue));
        thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                let queue = Arc::clone(&queue);
                let outbox = outbox.clone();
                thread::spawn(move || serve(&stream, &queue, &outbox));
            }
        });
        let mut stderr = process.0.stderr.take().unwrap();
        let log = thread::spawn(move || {
            let mut log = String::new();
            stderr.read_to_string(&mut log).map(|_| log).unwrap()
        });
        Self {
            timeout: Duration::from_secs(100),
            client_context: json!({}),
            payload_size: 0,
            events,
            responses,
            log,
            process,
        }
    }

    /// The function's response, or its error.
    pub fn call(&mut self, event: impl Display) -> Result<Value, Value> {
        self.events.send((event.to_string(), self.timeout, self.client_context.clone())).unwrap();
        let response = self.responses.recv_timeout(Duration::from_secs(120)).expect("a response");
        self.payload_size = response.body.len();
        let answer = parse(&response.body);
        if response.subject.ends_with("/response") { Ok(answer) } else { Err(answer) }
    }

    pub fn invoke(&mut self, event: impl Display) -> Reply {
        let answer = self.call(event).expect("an HTTP event always gets a reply");
        Reply {
            status: answer["statusCode"].as_u64().unwrap() as u16,
            headers: serde_json::from_value(answer["headers"].clone()).unwrap(),
            body: answer["body"].as_str().unwrap().into(),
        }
    }

    /// Ends the process, and returns all that it logged.
    pub fn into_log(self) -> String {
        drop(self.process);
        self.log.join().unwrap()
    }
}

fn serve(
    mut stream: &TcpStream,
    queue: &Mutex<Receiver<Invocation>>,
    outbox: &Sender<Message>,
) -> Option<()> {
    let mut reader = BufReader::new(stream);
    loop {
        let request = read_message(&mut reader)?;
        let response = if request.subject.ends_with("/next") {
            let (event, timeout, client) = queue.lock().ok()?.recv().ok()?;
            let deadline = (SystemTime::now() + timeout).duration_since(UNIX_EPOCH).ok()?.as_millis();
            format!(
                "HTTP/1.1 200 OK\r\nLambda-Runtime-Aws-Request-Id: 1\r\nLambda-Runtime-Deadline-Ms: {deadline}\r\n\
                 Lambda-Runtime-Client-Context: {client}\r\nContent-Length: {}\r\n\r\n{event}",
                event.len()
            )
        } else {
            outbox.send(request).ok()?;
            "HTTP/1.1 202 Accepted\r\nContent-Length: 0\r\n\r\n".into()
        };
        stream.write_all(response.as_bytes()).ok()?;
    }
}

/// A POST in payload format 2.0.
pub fn http_event(path: &str, body: impl Display) -> Value {
    let context = json!({"http": {"method": "POST"}});
    json!({"rawPath": path, "requestContext": context, "headers": {"host": "tools.example"}, "body": body.to_string()})
}

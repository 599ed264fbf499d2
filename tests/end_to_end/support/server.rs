//! A binary under `serve`, on a free loopback port.

use std::fmt::Display;
use std::io::{BufRead, BufReader, Write};
use std::net::TcpStream;
use std::process::Stdio;
use std::time::Duration;

use super::http::read_message;
use super::{Reply, Running, command};

pub struct Server {
    pub address: String,
    pub process: Running,
}

impl Server {
    pub fn start(function: &str) -> Self {
        Self::with_settings(function, &[])
    }

    pub fn with_settings(function: &str, settings: &[(&str, &str)]) -> Self {
        let mut command = command(function);
        command.args(["serve", "--listen", "127.0.0.1:0"]).envs(settings.iter().copied());
        let mut process = Running(command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap());
        let first_line = BufReader::new(process.0.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        Self { address: first_line.split('/').nth(2).unwrap().into(), process }
    }

    /// Connects, and sends these bytes as they are.
    pub fn open(&self, bytes: &[u8]) -> TcpStream {
        let mut stream = TcpStream::connect(&self.address).unwrap();
        // Only so that a hang fails the test.
        stream.set_read_timeout(Some(Duration::from_secs(120))).unwrap();
        stream.write_all(bytes).unwrap();
        stream
    }

    pub fn reply_on(stream: TcpStream) -> Option<Reply> {
        read_message(&mut BufReader::new(stream)).map(Reply::from)
    }

    /// Sends a request, and does not wait for the reply.
    pub fn begin(&self, method: &str, path: &str, headers: &[(&str, &str)], body: &[u8]) -> TcpStream {
        let own_host =
            [("Host", &*self.address)].into_iter().filter(|_| headers.iter().all(|it| it.0 != "Host"));
        let lines: String = own_host
            .chain(headers.iter().copied())
            .map(|(name, value)| format!("{name}: {value}\r\n"))
            .collect();
        let head = format!(
            "{method} {path} HTTP/1.1\r\n{lines}Connection: close\r\nContent-Length: {}\r\n\r\n",
            body.len()
        );
        self.open(&[head.as_bytes(), body].concat())
    }

    pub fn send(&self, method: &str, path: &str, headers: &[(&str, &str)], body: &[u8]) -> Reply {
        Self::reply_on(self.begin(method, path, headers, body)).expect("a reply")
    }

    pub fn get(&self, path: &str) -> Reply {
        self.send("GET", path, &[], b"")
    }

    pub fn post(&self, path: &str, body: impl Display) -> Reply {
        self.send("POST", path, &[], body.to_string().as_bytes())
    }

    pub fn call(&self, tool: &str, arguments: impl Display) -> Reply {
        self.post(&format!("/call/{tool}"), arguments)
    }
}

//! A store on loopback that fails in the ways that S3 does.

use std::collections::VecDeque;
use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::sync::{Arc, Mutex};

use serde_json::json;

use crate::support::*;

/// The rest of a status line with any headers, and a body. An empty status drops the connection.
type Answer = (&'static str, Vec<u8>);

#[derive(Default)]
struct Script {
    answers: VecDeque<Answer>,
    requests: Vec<String>,
}

struct Store {
    script: Arc<Mutex<Script>>,
    server: Server,
}

impl Store {
    fn start() -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let endpoint = format!("http://{}", listener.local_addr().unwrap());
        let script = Arc::<Mutex<Script>>::default();
        let shared = Arc::clone(&script);
        std::thread::spawn(move || {
            for mut stream in listener.incoming().flatten() {
                let head =
                    BufReader::new(&stream).lines().map_while(Result::ok).take_while(|line| !line.is_empty());
                let head = head.collect::<Vec<_>>().join("\n");
                let mut script = shared.lock().unwrap();
                script.requests.push(head);
                if let Some((status, body)) =
                    script.answers.pop_front().filter(|(status, _)| !status.is_empty())
                {
                    let head = format!(
                        "HTTP/1.1 {status}\r\nconnection: close\r\ncontent-length: {}\r\n\r\n",
                        body.len()
                    );
                    stream.write_all(&[head.as_bytes(), &body].concat()).unwrap();
                }
            }
        });
        let settings = [
            ("MESH_ROOTS", "s3://parts/lib"),
            ("AWS_ENDPOINT_URL_S3", &endpoint),
            ("AWS_ACCESS_KEY_ID", "test"),
            ("AWS_SECRET_ACCESS_KEY", "test"),
        ];
        Self { script, server: Server::with_settings("tetrahedron", &settings) }
    }

    /// The reply, and the requests that reached the store.
    fn weigh(&self, path: &str, answers: impl Into<VecDeque<Answer>>) -> (Reply, Vec<String>) {
        self.script.lock().unwrap().answers = answers.into();
        let reply = self.server.call("measure_solid", json!({"mesh": {"path": path}}));
        (reply, std::mem::take(&mut self.script.lock().unwrap().requests))
    }
}

fn wedge() -> Answer {
    ("200 OK\r\netag: \"one\"", wedge_obj(4).into())
}

fn empty(status: &'static str) -> Answer {
    (status, Vec::new())
}

#[test]
fn a_passing_fault_is_tried_three_times_and_keeps_the_prepared_mesh() {
    let store = Store::start();
    assert_eq!(store.weigh("a.obj", [empty("429 Slow"), empty(""), wedge()]).0.ok()["volume"], "4");
    let (reply, requests) = store.weigh("a.obj", vec![empty("503 Busy"); 4]);
    assert_eq!((reply.status, requests.len()), (502, 3));
    assert_eq!(store.weigh("a.obj", [empty("304 Same")]).0.ok()["volume"], "4");
}

#[test]
fn each_lasting_fault_is_named() {
    let store = Store::start();
    let faults = [
        ("403 No", "SignatureDoesNotMatch", "signature"),
        ("403 No", "InvalidAccessKeyId", "credentials"),
        ("400 No", "ExpiredToken", "expired"),
        ("403 No", "InvalidObjectState", "archived"),
        ("301 Moved", "PermanentRedirect", "region"),
        ("400 No", "AuthorizationQueryParametersError", "region"),
    ];
    for (status, code, words) in faults {
        let (reply, requests) = store.weigh(
            "a.obj",
            [(status, format!("<Error><Code>{code}</Code><Key>secret</Key></Error>").into())],
        );
        assert_eq!((reply.status, requests.len()), (502, 1));
        assert!(reply.body.contains(words) && !reply.body.contains("secret"), "{}", reply.body);
    }
}

#[test]
fn a_key_is_taken_as_written_and_a_packed_object_is_read() {
    let store = Store::start();
    let mut packer = flate2::write::GzEncoder::new(Vec::new(), Default::default());
    packer.write_all(&wedge().1).unwrap();
    let (reply, requests) =
        store.weigh("a//b.obj", [("200 OK\r\ncontent-encoding: gzip", packer.finish().unwrap())]);
    assert!(
        reply.ok()["volume"] == "4" && requests[0].starts_with("GET /parts/lib/a//b.obj?"),
        "{requests:?}"
    );
    let (reply, requests) = store.weigh("a/../b.obj", [wedge()]);
    reply.invalid("mesh.path", "as written");
    assert!(requests.is_empty());
}

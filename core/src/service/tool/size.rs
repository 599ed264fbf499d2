//! Sizes as Lambda counts them: it receives a response's body inside a JSON string.

pub(crate) const LAMBDA_PAYLOAD: usize = 6 << 20;

pub(crate) const LOAD_BALANCER_PAYLOAD: usize = 1_000_000;

/// What Lambda's own JSON adds around a body: the status and the usual headers.
pub(crate) const ENVELOPE: usize = 240;

/// The length of compact JSON inside a JSON string. Such text has no control characters to escape.
pub(crate) fn escaped(json: &str) -> usize {
    // Counting in bytes, a run at a time, lets the compiler use vector instructions.
    let count =
        |run: &[u8]| run.iter().fold(0_u8, |count, byte| count + u8::from(matches!(byte, b'"' | b'\\')));
    json.len() + json.as_bytes().chunks(224).map(|run| usize::from(count(run))).sum::<usize>()
}

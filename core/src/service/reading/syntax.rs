//! Advice on a syntax error, from what stands where it was found.

pub(super) fn advice(text: &str, error: &serde_json::Error) -> &'static str {
    let bytes = text.as_bytes();
    let line_start: usize = bytes
        .split_inclusive(|&byte| byte == b'\n')
        .take(error.line().saturating_sub(1))
        .map(<[u8]>::len)
        .sum();
    let (before, rest) = bytes.split_at((line_start + error.column()).saturating_sub(1).min(bytes.len()));
    match (before.trim_ascii_end(), rest) {
        _ if text.trim().is_empty() => "send the arguments as a JSON object",
        (_, [b'N', b'a', b'N', ..] | [b'I', b'n', b'f', ..]) => {
            "NaN and infinity are not JSON; give a finite number"
        }
        ([.., b','], [b'}' | b']', ..]) => "JSON allows no trailing comma; remove it",
        (_, [b'/', b'/' | b'*', ..] | [b'#', ..]) => "JSON allows no comment; remove it",
        (_, [b'`', ..]) => "remove the code fence around the JSON",
        ([.., b'0'..=b'9'], [b'/', ..]) => "put a fraction in quotes, like \"1/2\"",
        (_, [b'\'', ..]) => "JSON needs double quotes",
        _ if error.is_eof() => "the text is cut short, or a bracket or a quote is not closed",
        ([.., b'"' | b']' | b'}' | b'0'..=b'9' | b'e' | b'l'], [b'"' | b'[' | b'{', ..]) => {
            "a comma or a colon may be missing before it"
        }
        _ => "correct the JSON there",
    }
}

//! Recognises an answer that was pasted from a terminal, and so holds prompts and the typed input.

/// Returns the part of the answer after the last typed line. Returns `None` unless each line of
/// the input ends a line of the answer, in order, and some prompt comes before one.
pub fn after_typed_input(answer: &[u8], input: &[u8]) -> Option<Vec<u8>> {
    let input_lines = input.split(|&byte| byte == b'\n').map(<[u8]>::trim_ascii);
    let mut to_find = input_lines.filter(|line| !line.is_empty()).peekable();
    let mut rest = Vec::new();
    let mut has_prompt = false;
    for line in answer.split_inclusive(|&byte| byte == b'\n') {
        match to_find.peek().and_then(|typed| line.trim_ascii().strip_suffix(*typed)) {
            Some(prompt) if !prompt.last().is_some_and(u8::is_ascii_alphanumeric) => {
                to_find.next();
                // A prompt may also have a line of its own.
                let prompt = if prompt.is_empty() { &rest } else { prompt };
                has_prompt |=
                    matches!(prompt.trim_ascii_end().last(), Some(b':' | b'?' | b'>' | b'='));
                rest.clear();
            }
            _ => rest.extend_from_slice(line),
        }
    }
    (has_prompt && to_find.next().is_none()).then_some(rest)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_result_is_what_follows_the_last_typed_line() {
        for answer in ["First: 2\nSecond: 3\n5\n", "First?\n2\nSecond?\n3\n5\n"] {
            assert_eq!(after_typed_input(answer.as_bytes(), b"2\n3\n").unwrap(), b"5\n");
        }
    }

    #[test]
    fn an_answer_that_only_repeats_the_input_is_no_transcript() {
        assert_eq!(after_typed_input(b"2\n3\n5\n", b"2\n3\n"), None);
        assert_eq!(after_typed_input(b"First: 12\n5\n", b"2\n"), None);
    }
}

//! Shows a running program's output on standard output, for `tribunal run`.

use std::io::{self, IsTerminal, Write};

use crate::text::visible;

/// A writer that passes bytes on at once. A file or a pipe gets them unchanged. A terminal gets
/// them with control characters escaped, so that the program cannot control it.
#[derive(Default)]
pub struct Echo {
    /// Whether the reader of standard output has left.
    pub is_closed: bool,
    /// The first bytes of a character whose end has not come yet.
    pending: Vec<u8>,
    /// Whether the terminal's cursor is in the middle of a line.
    is_mid_line: bool,
}

impl Echo {
    /// Shows any unfinished character, and ends a terminal's last line.
    pub fn finish(&mut self) -> io::Result<()> {
        let rest = visible(&self.pending) + if self.is_mid_line { "\n" } else { "" };
        self.show(rest.as_bytes())
    }

    fn show(&mut self, bytes: &[u8]) -> io::Result<()> {
        let result = io::stdout().write_all(bytes).and_then(|()| self.flush());
        self.is_closed = matches!(&result, Err(error) if error.kind() == io::ErrorKind::BrokenPipe);
        result
    }
}

impl Write for Echo {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if !io::stdout().is_terminal() {
            self.show(bytes)?;
        } else if let Some(&last) = bytes.last() {
            self.is_mid_line = last != b'\n';
            self.pending.extend(bytes);
            let unfinished =
                self.pending.utf8_chunks().last().map_or(0, |chunk| chunk.invalid().len());
            let complete: Vec<_> = self.pending.drain(..self.pending.len() - unfinished).collect();
            self.show(visible(&complete).as_bytes())?;
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        io::stdout().flush()
    }
}

//! Disguises a C, C++ or Python source as a student in a hurry would.

use tribunal::model::{Source, TokenKind};

/// Renames and comments; from level 1 reformats and changes literals and types; from 2 reorders
/// functions; from 3 pads with dead code. Different seeds give different texts.
pub fn disguise(source: &Source, level: usize, seed: usize) -> String {
    let python = source.name.ends_with(".py");
    let comment = if python { "#" } else { "//" };
    let mut text = format!("{comment} My own work, take {seed}\n");
    let mut end = 0;
    for (index, token) in source.tokens.iter().enumerate() {
        let gap = &source.text[end..token.start as usize];
        end = token.end as usize;
        let word = &source.text[token.start as usize..end];
        let in_directive = !python && text.rsplit('\n').next().is_some_and(|l| l.starts_with('#'));
        if gap.contains('\n') && !in_directive && (index + seed).is_multiple_of(3) {
            text += &format!(" {comment} for step {index}, if it's needed");
        }
        text += &if level >= 1 { gap.replace(' ', "  ") } else { gap.to_owned() };
        text += &match (token.kind, word) {
            _ if in_directive && !gap.contains('\n') => word.to_owned(),
            (TokenKind::Comment, _) => String::new(),
            (TokenKind::Name, _) => format!("v{seed}_{}", word.chars().rev().collect::<String>()),
            _ if level == 0 => word.to_owned(),
            (TokenKind::Number, _) => format!("(0x{index:x})"),
            (TokenKind::Text, _) => format!("\"text {index}\""),
            (_, "int") => "long long".to_owned(),
            (_, "{") if !python => "\n  {".to_owned(),
            _ => word.to_owned(),
        };
    }

    let mut blocks = blocks(&text, python);
    if level >= 2 {
        blocks.reverse();
    }
    if level >= 3 {
        let dead = if python {
            format!(
                "def spare(a, b):\n    while a % {seed} > b:\n        a, b = b ^ a, a >> 2\n    return [a] * b\n"
            )
        } else {
            format!(
                "int spare(int a, int b) {{\n  while (a % {seed} > b) a ^= b >> 2;\n  return a | b;\n}}\n"
            )
        };
        blocks.insert(seed % blocks.len(), dead);
    }
    let mut text = String::new();
    for (index, line) in blocks.concat().lines().enumerate() {
        let code = line.trim_start();
        if level >= 3 && python && code.starts_with("while ") {
            text += &format!("{}print(end='')\n", &line[..line.len() - code.len()]);
        }
        text += &format!("{line}\n");
        if level >= 3 && !python && code == "{" {
            text += &format!("int unused{index} = {index};\n");
        }
        if level >= 3 && !python && line.ends_with(';') && (index + seed).is_multiple_of(5) {
            text += "fflush(stdout);\n";
        }
    }
    text
}

/// The functions of a source, and the runs of other lines between them.
fn blocks(text: &str, python: bool) -> Vec<String> {
    let mut blocks = vec![String::new()];
    let mut in_function = false;
    for line in text.split_inclusive('\n') {
        if python && !line.starts_with([' ', '\n']) {
            let starts_function = line.starts_with("def ");
            if std::mem::replace(&mut in_function, starts_function) || starts_function {
                blocks.push(String::new());
            }
        }
        blocks.last_mut().unwrap().push_str(line);
        if !python && line.starts_with('}') {
            blocks.push(String::new());
        }
    }
    blocks
}

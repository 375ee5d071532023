//! What Java needs to be told: the name of a source's file, and the class that has `main`.

const ACC_PRIVATE: u16 = 0x0002;
const ACC_STATIC: u16 = 0x0008;

/// The public top-level type of a source, after which `javac` insists that the file be named.
pub fn public_type(source: &str) -> Option<String> {
    let is_word = |c: char| c.is_alphanumeric() || c == '_' || c == '$';
    let (mut rest, mut depth, mut public, mut naming) = (source, 0_i32, false, false);
    while let Some(c) = rest.chars().next() {
        let length = if rest.starts_with("//") {
            rest.find(['\n', '\r']).unwrap_or(rest.len())
        } else if let Some(comment) = rest.strip_prefix("/*") {
            comment.find("*/").map_or(rest.len(), |end| end + 4)
        } else if let Some(quote) = ["\"\"\"", "\"", "'"].into_iter().find(|q| rest.starts_with(q))
        {
            literal_length(rest, quote)
        } else if is_word(c) {
            let word = rest.split(|c| !is_word(c)).next().unwrap_or(rest);
            match word {
                _ if depth != 0 => {}
                _ if naming => return Some(word.to_owned()),
                "public" => public = true,
                "class" | "interface" | "enum" | "record" => naming = public,
                _ => {}
            }
            word.len()
        } else {
            depth += i32::from(matches!(c, '{' | '(')) - i32::from(matches!(c, '}' | ')'));
            public &= !(depth == 0 && matches!(c, '}' | ';'));
            c.len_utf8()
        };
        rest = &rest[length..];
    }
    None
}

fn literal_length(text: &str, quote: &str) -> usize {
    let mut characters = text.char_indices().skip(quote.len());
    while let Some((at, c)) = characters.next() {
        if c == '\\' {
            characters.next();
        } else if text[at..].starts_with(quote) {
            return at + quote.len();
        }
    }
    text.len()
}

/// The name of the class in a class file, if the launcher can start it. The layout is that of
/// chapter 4 of the Java Virtual Machine Specification.
pub fn launchable_class(file: &[u8]) -> Option<String> {
    let mut input = Input(file.strip_prefix(b"\xCA\xFE\xBA\xBE")?);
    input.u16()?;
    // From Java 25, `main` need not be static or take arguments.
    let relaxed = input.u16()? >= 69;
    let count = usize::from(input.u16()?);
    let mut pool: Vec<&[u8]> = vec![&[]];
    while pool.len() < count {
        let tag = input.take(1)?[0];
        let length = match tag {
            1 => usize::from(input.u16()?),
            7 | 8 | 16 | 19 | 20 => 2,
            15 => 3,
            5 | 6 => 8,
            _ => 4,
        };
        pool.push(input.take(length)?);
        // Longs and doubles take two places.
        if matches!(tag, 5 | 6) {
            pool.push(&[]);
        }
    }
    let constant = |index: u16| pool.get(usize::from(index)).copied();
    input.u16()?;
    let name = constant(Input(constant(input.u16()?)?).u16()?)?;
    input.u16()?;
    let interfaces = usize::from(input.u16()?);
    input.take(2 * interfaces)?;
    input.members()?;
    let launchable = input.members()?.into_iter().any(|[flags, name, descriptor]| {
        let takes_arguments = constant(descriptor) == Some(b"([Ljava/lang/String;)V");
        let classic = takes_arguments && flags & ACC_STATIC != 0;
        let modern = relaxed && (takes_arguments || constant(descriptor) == Some(b"()V"));
        constant(name) == Some(b"main") && flags & ACC_PRIVATE == 0 && (classic || modern)
    });
    launchable.then(|| String::from_utf8_lossy(name).replace('/', "."))
}

struct Input<'a>(&'a [u8]);

impl<'a> Input<'a> {
    fn take(&mut self, length: usize) -> Option<&'a [u8]> {
        self.0.split_off(..length)
    }

    fn u16(&mut self) -> Option<u16> {
        Some(u16::from_be_bytes(self.take(2)?.try_into().ok()?))
    }

    /// The flags, name and descriptor of each field or method.
    fn members(&mut self) -> Option<Vec<[u16; 3]>> {
        let mut members = Vec::new();
        for _ in 0..self.u16()? {
            members.push([self.u16()?, self.u16()?, self.u16()?]);
            for _ in 0..self.u16()? {
                self.u16()?;
                let length = u32::from_be_bytes(self.take(4)?.try_into().ok()?);
                self.take(length as usize)?;
            }
        }
        Some(members)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_public_type_is_found_past_comments_strings_and_nested_classes() {
        let source = r#"package a; // public class No
            /* public class Never */ class Helper { public class Inner {} char c = '{'; String s = "\"{"; }
            @Note(type = Helper.class) public final class 덧셈 {}"#;
        assert_eq!(public_type(source).as_deref(), Some("덧셈"));
        assert_eq!(public_type("class Main { public static class A {} } /* open"), None);
    }
}

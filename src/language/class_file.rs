//! Reads a compiled JVM class, to learn whether a program can start in it.
//!
//! The layout is that of chapter 4 of the Java Virtual Machine Specification. A submission's build
//! made the file, so anything malformed gives `None` and never a panic.

const ACC_PRIVATE: u16 = 0x0002;
const ACC_STATIC: u16 = 0x0008;
/// The major version of Java 25, from which `main` need not be static or take arguments.
const JAVA_25: u16 = 69;

/// The part of a class file that has not been read yet.
struct Reader<'a>(&'a [u8]);

/// A field or a method. Its name and its type are indexes into the constant pool.
struct Member {
    flags: u16,
    name: u16,
    descriptor: u16,
}

/// Returns the full name of the class in `file`, if it has a `main` that `java` can start.
pub fn launchable_class(file: &[u8]) -> Option<String> {
    let mut reader = Reader(file.strip_prefix(b"\xCA\xFE\xBA\xBE")?);
    let _minor_version = reader.u16()?;
    let major_version = reader.u16()?;
    let pool = reader.constant_pool()?;
    let _flags = reader.u16()?;
    let this_class = reader.u16()?;
    let _super_class = reader.u16()?;
    let interface_count = reader.u16()?;
    reader.take(2 * interface_count as usize)?;
    let _fields = reader.members()?;
    let methods = reader.members()?;

    let constant = |index: u16| pool.get(index as usize).copied();
    let is_main = |method: &Member| {
        let takes_arguments = constant(method.descriptor) == Some(b"([Ljava/lang/String;)V");
        let has_right_form = if major_version >= JAVA_25 {
            takes_arguments || constant(method.descriptor) == Some(b"()V")
        } else {
            takes_arguments && method.flags & ACC_STATIC != 0
        };
        constant(method.name) == Some(b"main") && method.flags & ACC_PRIVATE == 0 && has_right_form
    };
    // A class's constant holds the index of the constant that has its name.
    let name = constant(Reader(constant(this_class)?).u16()?)?;
    methods.iter().any(is_main).then(|| String::from_utf8_lossy(name).replace('/', "."))
}

impl<'a> Reader<'a> {
    fn take(&mut self, length: usize) -> Option<&'a [u8]> {
        self.0.split_off(..length)
    }

    fn u16(&mut self) -> Option<u16> {
        Some(u16::from_be_bytes(self.take(2)?.try_into().ok()?))
    }

    /// Returns the bytes of each constant, by its index. The first index is 1.
    fn constant_pool(&mut self) -> Option<Vec<&'a [u8]>> {
        let count = self.u16()?.into();
        let mut pool: Vec<&[u8]> = vec![&[]];
        while pool.len() < count {
            let tag = self.take(1)?[0];
            let length = match tag {
                // Text starts with its length.
                1 => self.u16()?.into(),
                // A class, a string, a method type, a module or a package is one index.
                7 | 8 | 16 | 19 | 20 => 2,
                // A method handle is a kind and an index.
                15 => 3,
                // A long or a double has eight bytes.
                5 | 6 => 8,
                _ => 4,
            };
            pool.push(self.take(length)?);
            // A long or a double also uses up the next index.
            if matches!(tag, 5 | 6) {
                pool.push(&[]);
            }
        }
        Some(pool)
    }

    /// Reads the table of fields or the table of methods, and skips their attributes.
    fn members(&mut self) -> Option<Vec<Member>> {
        let mut members = Vec::new();
        for _ in 0..self.u16()? {
            members.push(Member { flags: self.u16()?, name: self.u16()?, descriptor: self.u16()? });
            for _ in 0..self.u16()? {
                let _attribute_name = self.u16()?;
                let length = u32::from_be_bytes(self.take(4)?.try_into().ok()?);
                self.take(length as usize)?;
            }
        }
        Some(members)
    }
}

//! Certificates, NKeys and JWTs, made afresh with `openssl`.

use std::process::Command;

use serde_json::{Value, json};

use crate::workspace::Workspace;

const BASE32: &[u8] = b"ABCDEFGHIJKLMNOPQRSTUVWXYZ234567";
const BASE64: &[u8] = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_";
const SEED: u8 = b'S' - b'A';

pub fn openssl(folder: &Workspace, arguments: &str) -> Vec<u8> {
    let mut command = Command::new("openssl");
    let output = command.args(arguments.split(' ')).current_dir(folder.path("")).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    output.stdout
}

/// Makes NAME.pem and NAME.key for the authorities `ca` and `other`, and for `server` and
/// `client`, which `ca` signs.
pub fn certificates() -> Workspace {
    let folder = Workspace::new();
    let signed = " -CA ca.pem -CAkey ca.key -addext basicConstraints=CA:FALSE \
        -addext subjectAltName=IP:127.0.0.1";
    for (name, more) in [("ca", ""), ("other", ""), ("server", signed), ("client", signed)] {
        let key = "-newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes";
        let files = format!("-keyout {name}.key -out {name}.pem");
        openssl(&folder, &format!("req -x509 {key} {files} -subj /CN={name}{more}"));
    }
    folder
}

/// Encodes bytes in base 32 or 64, without padding.
fn encode(bytes: &[u8], digits: &[u8]) -> String {
    let width = digits.len().ilog2() as usize;
    let bits: String = bytes.iter().map(|byte| format!("{byte:08b}")).collect();
    let digit = |start: usize| {
        let bits = format!("{:0<width$}", &bits[start..bits.len().min(start + width)]);
        digits[usize::from_str_radix(&bits, 2).unwrap()] as char
    };
    (0..bits.len()).step_by(width).map(digit).collect()
}

/// Returns the text of an NKey: a prefix, the 32 bytes that end `der`, and their CRC-16.
fn text(prefix: &[u8], der: &[u8]) -> String {
    let bytes = [prefix, &der[der.len() - 32..]].concat();
    let shift = |crc: u16, _| (crc << 1) ^ ((crc >> 15) * 0x1021);
    let crc = bytes.iter().fold(0, |crc, &byte| (0..8).fold(crc ^ (u16::from(byte) << 8), shift));
    encode(&[&bytes[..], &crc.to_le_bytes()].concat(), BASE32)
}

pub struct NKey {
    folder: Workspace,
    pub public: String,
    pub seed: String,
}

impl NKey {
    /// `role` is `O` for an operator, `A` for an account or `U` for a user.
    pub fn new(role: u8) -> Self {
        let folder = Workspace::new();
        let role = (role - b'A') << 3;
        openssl(&folder, "genpkey -algorithm ed25519 -out key");
        let public = text(&[role], &openssl(&folder, "pkey -in key -pubout -outform DER"));
        let private = openssl(&folder, "pkey -in key -outform DER");
        Self { public, seed: text(&[(SEED << 3) | (role >> 5), role << 3], &private), folder }
    }

    /// Returns a JWT in which this key vouches for `subject`.
    pub fn issue(&self, subject: &Self, kind: &str, mut nats_claims: Value) -> String {
        nats_claims["type"] = kind.into();
        nats_claims["version"] = 2.into();
        let header = json!({ "typ": "JWT", "alg": "ed25519-nkey" });
        let claims =
            json!({ "iat": 1, "iss": self.public, "sub": subject.public, "nats": nats_claims });
        let signed = [header, claims].map(|part| encode(part.to_string().as_bytes(), BASE64));
        self.folder.write("claims", signed.join("."));
        let signature = openssl(&self.folder, "pkeyutl -sign -rawin -inkey key -in claims");
        format!("{}.{}", signed.join("."), encode(&signature, BASE64))
    }
}

//! The signature of the function that a function-style problem asks for. A submission to such a
//! problem defines that function, and Tribunal supplies the program that calls it, which is the
//! driver.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

/// Arrays may nest this deeply. No real problem needs more, and every driver can handle it.
pub const MAX_DEPTH: usize = 32;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Signature {
    pub name: String,
    pub params: Vec<Param>,
    pub returns: ValueType,
    /// Whether the elements of the returned array may come in any order.
    pub ignore_order: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Param {
    pub name: String,
    pub kind: ValueType,
}

/// The type of a parameter or a result: a scalar inside `depth` levels of arrays.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ValueType {
    pub scalar: Scalar,
    pub depth: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Scalar {
    /// A signed integer of 32 bits.
    Int,
    /// A signed integer of 64 bits.
    Long,
    /// A floating-point number of double precision.
    Float,
    Bool,
    String,
}

impl Scalar {
    const ALL: [Self; 5] = [Self::Int, Self::Long, Self::Float, Self::Bool, Self::String];

    pub fn name(self) -> &'static str {
        match self {
            Self::Int => "int",
            Self::Long => "long",
            Self::Float => "float",
            Self::Bool => "bool",
            Self::String => "string",
        }
    }
}

impl ValueType {
    /// Returns the type of the elements, if this is an array.
    pub fn element(self) -> Option<Self> {
        Some(Self { depth: self.depth.checked_sub(1)?, ..self })
    }
}

impl FromStr for ValueType {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let compact = text.split_whitespace().collect::<String>().to_lowercase();
        let name = compact.trim_end_matches("[]");
        let depth = (compact.len() - name.len()) / 2;
        match Scalar::ALL.into_iter().find(|scalar| scalar.name() == name) {
            Some(scalar) if depth <= MAX_DEPTH => Ok(Self { scalar, depth }),
            Some(_) => Err(format!("arrays nest at most {MAX_DEPTH} deep")),
            None => {
                Err("expected int, long, float, bool or string, with [] for each level of array"
                    .to_owned())
            }
        }
    }
}

impl fmt::Display for ValueType {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.scalar.name(), "[]".repeat(self.depth))
    }
}

/// Writes the signature as in `solution(n: int) -> int[]`.
impl fmt::Display for Signature {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let params: Vec<_> =
            self.params.iter().map(|param| format!("{}: {}", param.name, param.kind)).collect();
        write!(f, "{}({}) -> {}", self.name, params.join(", "), self.returns)
    }
}

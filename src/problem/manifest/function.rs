//! Reads `[function]` of `problem.toml`: the signature of the function that submissions write.
//!
//! Every name in a signature is a valid identifier in each language that has a built-in *driver*,
//! the generated code that calls the function (see `language/driver.rs`). So the drivers can use
//! the names as they are.

use toml::Spanned;

use super::keys::FunctionKeys;
use super::{Manifest, span_if_on};
use crate::model::{Param, Signature, ValueType};
use crate::problem::Result;

const DEFAULT_NAME: &str = "solution";

/// Each language that has a driver, with the words that it reserves.
const RESERVED_WORDS: [(&str, &str); 4] = [
    (
        "Java",
        "_ abstract assert boolean break byte case catch char class const continue default do \
         double else enum extends false final finally float for goto if implements import \
         instanceof int interface long native new null package private protected public return \
         short static strictfp super switch synchronized this throw throws transient true try void \
         volatile while",
    ),
    (
        "Python",
        "False None True and as assert async await break class continue def del elif else except \
         finally for from global if import in is lambda nonlocal not or pass raise return try \
         while with yield",
    ),
    (
        "C++",
        "alignas alignof and and_eq asm auto bitand bitor bool break case catch char char8_t \
         char16_t char32_t class co_await co_return co_yield compl concept const const_cast \
         consteval constexpr constinit continue decltype default delete do double dynamic_cast \
         else enum explicit export extern false float for friend goto if inline int long mutable \
         namespace new noexcept not not_eq nullptr operator or or_eq private protected public \
         register reinterpret_cast requires return short signed sizeof static static_assert \
         static_cast struct switch template this thread_local throw true try typedef typeid \
         typename typeof union unsigned using virtual void volatile wchar_t while xor xor_eq",
    ),
    (
        "JavaScript",
        "arguments await break case catch class const continue debugger default delete do else \
         enum eval export extends false finally for function if implements import in instanceof \
         interface let new null package private protected public return static super switch this \
         throw true try typeof var void while with yield",
    ),
];

impl Manifest<'_> {
    /// Reads the signature, if the problem is function-style.
    pub fn signature(&self) -> Result<Option<Signature>> {
        let checker = &self.keys.checker;
        let Some(keys) = &self.keys.function else { return Ok(None) };
        self.forbid(
            span_if_on(&checker.interactive),
            "a function-style problem cannot be interactive",
            "remove [function], and supply a grader with `files` under [build]",
        )?;

        let name = match &keys.name {
            None => DEFAULT_NAME.to_owned(),
            Some(name) if name.get_ref().trim() == "main" => {
                return self.refuse(name, "`main` is where programs start", "choose another name");
            }
            Some(name) => self.identifier(name, name.get_ref())?,
        };
        let params = self.params(keys)?;
        let returns = self.value_type(&keys.returns, keys.returns.get_ref())?;

        let ignore_order_span = span_if_on(&checker.ignore_order);
        let ignore_order = ignore_order_span.is_some();
        if returns.depth == 0 {
            let title = format!("the function returns one {returns}, which has no order");
            self.forbid(ignore_order_span, &title, "remove this, or return an array")?;
        }
        Ok(Some(Signature { name, params, returns, ignore_order }))
    }

    /// Reads the parameters, each of which is written as `name: type`.
    fn params(&self, keys: &FunctionKeys) -> Result<Vec<Param>> {
        let mut params: Vec<Param> = Vec::new();
        for item in &self.list(&keys.params)? {
            let parts: Vec<_> = item.get_ref().split(':').collect();
            let [name, type_name] = parts[..] else {
                let advice =
                    "write each as \"name: type\", as in [\"n: int\", \"words: string[]\"]";
                return self.refuse(item, "invalid parameter", advice);
            };
            let name = self.identifier(item, name)?;
            if params.iter().any(|param| param.name == name) {
                return self.refuse(
                    item,
                    format!("two parameters are named `{name}`"),
                    "rename one",
                );
            }
            params.push(Param { name, kind: self.value_type(item, type_name)? });
        }
        Ok(params)
    }

    /// Parses the name of a type, which is all or a part of `value`.
    fn value_type(&self, value: &Spanned<String>, type_name: &str) -> Result<ValueType> {
        let title = format!("invalid type `{}`", type_name.trim());
        type_name.parse().or_else(|cause: String| self.refuse(value, title, cause))
    }

    /// Checks and trims an identifier, which is all or a part of `value`.
    fn identifier(&self, value: &Spanned<String>, name: &str) -> Result<String> {
        let name = name.trim();
        if !is_identifier(name) {
            let advice = "use ASCII letters, digits and `_`, and start with a letter";
            return self.refuse(value, format!("`{name}` is not an identifier"), advice);
        }
        if let Some(language) = language_reserving(name) {
            let title = format!("`{name}` is a reserved word in {language}");
            return self.refuse(value, title, "choose another name");
        }
        Ok(name.to_owned())
    }
}

/// Whether a parameter may have this name.
pub fn is_usable_name(name: &str) -> bool {
    is_identifier(name) && language_reserving(name).is_none()
}

fn is_identifier(name: &str) -> bool {
    name.starts_with(|c: char| !c.is_ascii_digit())
        && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
}

fn language_reserving(name: &str) -> Option<&'static str> {
    let reserves = |(_, words): &(&str, &str)| words.split(' ').any(|word| word == name);
    RESERVED_WORDS.into_iter().find(reserves).map(|(language, _)| language)
}

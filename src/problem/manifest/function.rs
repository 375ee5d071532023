//! `[function]`: a signature whose names are valid in every language that has a driver.

use serde::Deserialize;
use toml::Spanned;

use super::value::Value;
use super::{Manifest, is_on};
use crate::model::{Param, Signature, ValueType};
use crate::text::Diagnostic;

const DEFAULT_NAME: &str = "solution";

/// No name in a signature may be one of these, so the built-in drivers need not list them again.
const RESERVED: [(&str, &str); 4] = [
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

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct FunctionKeys {
    name: Option<Spanned<String>>,
    params: Option<Spanned<Value>>,
    returns: Spanned<String>,
}

impl Manifest {
    pub(super) fn signature(&self) -> Result<Option<Signature>, Diagnostic> {
        let checker = &self.keys.checker;
        let Some(keys) = &self.keys.function else {
            let title = "`ignore_order` is for the array that a function returns";
            let label = "add a [function] table, or use a checker program";
            return self.forbid(is_on(&checker.ignore_order), title, label).map(|()| None);
        };
        self.forbid(
            is_on(&checker.interactive),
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
        let returns = self.kind(&keys.returns, keys.returns.get_ref())?;
        let ignore_order = self.ignore_order(returns)?;
        Ok(Some(Signature { name, params, returns, ignore_order }))
    }

    fn params(&self, keys: &FunctionKeys) -> Result<Vec<Param>, Diagnostic> {
        let mut params: Vec<Param> = Vec::new();
        for item in self.items(&keys.params)? {
            let parts = item.get_ref().split_once(':').filter(|(_, kind)| !kind.contains(':'));
            let Some((name, kind)) = parts else {
                let label = "write each as \"name: type\", as in [\"n: int\", \"words: string[]\"]";
                return self.refuse(&item, "invalid parameter", label);
            };
            let name = self.identifier(&item, name)?;
            if params.iter().any(|param| param.name == name) {
                let title = format!("two parameters are named `{name}`");
                return self.refuse(&item, title, "rename one");
            }
            params.push(Param { name, kind: self.kind(&item, kind)? });
        }
        Ok(params)
    }

    fn ignore_order(&self, returns: ValueType) -> Result<bool, Diagnostic> {
        let checker = &self.keys.checker;
        let setting = is_on(&checker.ignore_order);
        if checker.program.is_some() {
            let title = "the checker program decides, so this setting would do nothing";
            self.forbid(setting.clone(), title, "remove it")?;
        } else if returns.depth == 0 {
            let title = format!("the function returns one {returns}, which has no order");
            self.forbid(setting.clone(), &title, "remove this, or return an array")?;
        }
        Ok(setting.is_some())
    }

    fn kind(&self, at: &Spanned<String>, text: &str) -> Result<ValueType, Diagnostic> {
        let title = format!("invalid type `{}`", text.trim());
        text.parse().or_else(|cause: String| self.refuse(at, title, cause))
    }

    fn identifier(&self, at: &Spanned<String>, name: &str) -> Result<String, Diagnostic> {
        let name = name.trim();
        let is_valid = name.starts_with(|c: char| !c.is_ascii_digit())
            && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
        if !is_valid {
            let label = "use ASCII letters, digits and `_`, and start with a letter";
            return self.refuse(at, format!("`{name}` is not an identifier"), label);
        }
        match RESERVED.iter().find(|(_, words)| words.split(' ').any(|word| word == name)) {
            Some((language, _)) => {
                let title = format!("`{name}` is a reserved word in {language}");
                self.refuse(at, title, "choose another name")
            }
            None => Ok(name.to_owned()),
        }
    }
}

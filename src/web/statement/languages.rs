//! The names by which a page offers the translations of a statement, each in its own language.

#[rustfmt::skip]
const NAMES_BY_TAG: &[(&str, &str)] = &[
    ("ar", "العربية"), ("bg", "Български"), ("bn", "বাংলা"), ("ca", "Català"), ("cs", "Čeština"),
    ("da", "Dansk"), ("de", "Deutsch"), ("el", "Ελληνικά"), ("en", "English"), ("es", "Español"),
    ("et", "Eesti"), ("fa", "فارسی"), ("fi", "Suomi"), ("fr", "Français"), ("he", "עברית"),
    ("hi", "हिन्दी"), ("hr", "Hrvatski"), ("hu", "Magyar"), ("id", "Bahasa Indonesia"),
    ("is", "Íslenska"), ("it", "Italiano"), ("ja", "日本語"), ("ko", "한국어"), ("lt", "Lietuvių"),
    ("lv", "Latviešu"), ("nb", "Norsk bokmål"), ("nl", "Nederlands"), ("no", "Norsk"),
    ("pl", "Polski"), ("pt", "Português"), ("pt-br", "Português (Brasil)"), ("ro", "Română"),
    ("ru", "Русский"), ("sk", "Slovenčina"), ("sl", "Slovenščina"), ("sr", "Српски"),
    ("sv", "Svenska"), ("th", "ไทย"), ("tr", "Türkçe"), ("uk", "Українська"), ("vi", "Tiếng Việt"),
    ("zh", "中文"), ("zh-cn", "简体中文"), ("zh-tw", "繁體中文"),
];

/// Returns the name for a language tag such as `ko` or `pt_BR`. An unknown tag is its own name, and
/// a statement without a tag is called "Default".
pub fn language_name(tag: Option<&str>) -> String {
    let Some(tag) = tag else { return "Default".to_owned() };
    let normalised = tag.to_lowercase().replace('_', "-");
    NAMES_BY_TAG
        .iter()
        .find(|(known, _)| *known == normalised)
        .map_or(tag, |(_, name)| name)
        .to_owned()
}

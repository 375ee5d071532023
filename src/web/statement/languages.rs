//! What the speakers of a statement's language call it.

#[rustfmt::skip]
const NAMES: &[(&str, &str)] = &[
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

/// An unknown tag stands for itself.
pub fn language_name(tag: Option<&str>) -> String {
    let Some(tag) = tag else { return "Default".to_owned() };
    let key = tag.to_lowercase().replace('_', "-");
    NAMES.iter().find(|(known, _)| *known == key).map_or(tag, |(_, name)| name).to_owned()
}

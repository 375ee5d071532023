//! The last step for every statement: a browser's parser, and lists of what may stay.

use std::borrow::Cow;

use ammonia::Builder;

#[rustfmt::skip]
pub const HTML: &[&str] = &[
    "a", "b", "blockquote", "br", "caption", "center", "cite", "code", "dd", "del", "details",
    "div", "dl", "dt", "em", "figcaption", "figure", "h1", "h2", "h3", "h4", "h5", "h6", "hr", "i",
    "img", "ins", "kbd", "li", "mark", "ol", "p", "pre", "rp", "rt", "ruby", "s", "samp", "small",
    "span", "strike", "strong", "sub", "summary", "sup", "table", "tbody", "td", "tfoot", "th",
    "thead", "tr", "tt", "u", "ul", "var", "wbr",
];
#[rustfmt::skip]
pub const MATHML: &[&str] = &[
    "math", "mfrac", "mi", "mmultiscripts", "mn", "mo", "mover", "mpadded", "mphantom",
    "mprescripts", "mroot", "mrow", "mspace", "msqrt", "mstyle", "msub", "msubsup", "msup",
    "mtable", "mtd", "mtext", "mtr", "munder", "munderover", "semantics",
];
/// Those that an author's own tags keep as they are.
pub const ATTRIBUTES: &[&str] =
    &["colspan", "display", "height", "lang", "open", "rowspan", "start", "title", "width"];
#[rustfmt::skip]
const MATHML_ATTRIBUTES: &[&str] = &[
    "accent", "accentunder", "depth", "displaystyle", "largeop", "linethickness", "lspace",
    "mathbackground", "mathcolor", "mathvariant", "maxsize", "minsize", "movablelimits", "rspace",
    "scriptlevel", "stretchy", "symmetric",
];

pub fn clean(html: &str) -> String {
    let mut builder = Builder::default();
    builder
        .tags(HTML.iter().chain(MATHML).copied().filter(|name| *name != "h1").collect())
        .generic_attributes(ATTRIBUTES.iter().copied().chain(["class", "id"]).collect())
        .tag_attributes([("a", ["href"].into()), ("img", ["src", "alt"].into())].into())
        .url_schemes(["http", "https", "mailto", "data"].into())
        .attribute_filter(|_, attribute, value| {
            is_allowed(attribute, value).then_some(Cow::Borrowed(value))
        });
    for name in MATHML {
        builder.add_tag_attributes(name, MATHML_ATTRIBUTES);
    }
    builder.clean(html).to_string()
}

fn is_allowed(attribute: &str, value: &str) -> bool {
    // All but the first are the LaTeX renderer's.
    let is_ours =
        |class: &str| ["st-", "menv-", "mop-", "cell-"].iter().any(|p| class.starts_with(p));
    match attribute {
        "class" => value.split_ascii_whitespace().all(is_ours),
        "id" => value.starts_with("st-"),
        "href" => !value.starts_with("data:"),
        _ => true,
    }
}

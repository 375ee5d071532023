//! The last step for every statement, which keeps scripts and the page's own names out of it.
//!
//! ammonia parses the HTML as a browser does, and keeps only the tags, attributes and URL schemes
//! that are listed here. Ids and classes must have a prefix that the page's own never have.

use ammonia::Builder;

/// The HTML elements that a statement may use. Its headings are shifted so that no `h1` remains.
#[rustfmt::skip]
pub const HTML_TAGS: &[&str] = &[
    "a", "b", "blockquote", "br", "caption", "center", "cite", "code", "dd", "del", "details",
    "div", "dl", "dt", "em", "figcaption", "figure", "h1", "h2", "h3", "h4", "h5", "h6", "hr", "i",
    "img", "ins", "kbd", "li", "mark", "ol", "p", "pre", "rp", "rt", "ruby", "s", "samp", "small",
    "span", "strike", "strong", "sub", "summary", "sup", "table", "tbody", "td", "tfoot", "th",
    "thead", "tr", "tt", "u", "ul", "var", "wbr",
];
/// The MathML elements that a statement may use.
#[rustfmt::skip]
pub const MATHML_TAGS: &[&str] = &[
    "math", "mfrac", "mi", "mmultiscripts", "mn", "mo", "mover", "mpadded", "mphantom",
    "mprescripts", "mroot", "mrow", "mspace", "msqrt", "mstyle", "msub", "msubsup", "msup",
    "mtable", "mtd", "mtext", "mtr", "munder", "munderover", "semantics",
];
/// The attributes that any element may have, with any value.
pub const PLAIN_ATTRIBUTES: &[&str] =
    &["colspan", "display", "height", "lang", "open", "rowspan", "start", "title", "width"];
#[rustfmt::skip]
const MATHML_ATTRIBUTES: &[&str] = &[
    "accent", "accentunder", "depth", "displaystyle", "largeop", "linethickness", "lspace",
    "mathbackground", "mathcolor", "mathvariant", "maxsize", "minsize", "movablelimits", "rspace",
    "scriptlevel", "stretchy", "symmetric",
];
/// The first is for the classes of statements, and the others are those of pulldown-latex.
const CLASS_PREFIXES: [&str; 4] = ["st-", "menv-", "mop-", "cell-"];

/// Returns `html` without whatever is not allowed.
pub fn sanitise(html: &str) -> String {
    let mut builder = Builder::default();
    builder
        .tags(HTML_TAGS.iter().chain(MATHML_TAGS).copied().collect())
        .rm_tags(["h1"])
        .generic_attributes(["class", "id"].into())
        .add_generic_attributes(PLAIN_ATTRIBUTES)
        .tag_attributes([("a", ["href"].into()), ("img", ["src", "alt"].into())].into())
        .url_schemes(["http", "https", "mailto", "data"].into())
        .attribute_filter(|_tag, attribute, value| {
            is_allowed_value(attribute, value).then_some(value.into())
        });
    for tag in MATHML_TAGS {
        builder.add_tag_attributes(tag, MATHML_ATTRIBUTES);
    }
    builder.clean(html).to_string()
}

fn is_allowed_value(attribute: &str, value: &str) -> bool {
    let has_prefix = |class: &str| CLASS_PREFIXES.iter().any(|prefix| class.starts_with(prefix));
    match attribute {
        "class" => value.split_ascii_whitespace().all(has_prefix),
        "id" => value.starts_with("st-"),
        // The `data` scheme is allowed for the sources of images only.
        "href" => !value.starts_with("data:"),
        _ => true,
    }
}

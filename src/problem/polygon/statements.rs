//! Reads the title of a Polygon package, one statement for each language, and the examples that
//! the statements show. English is preferred, and comes first.

use std::path::Path;

use super::Element;
use crate::model::{Example, ProblemInfo, Statement};
use crate::problem::Result;

/// The types of statement that are used, the preferred first.
const MEDIA_TYPES: [&str; 3] = ["application/x-tex", "text/html", "application/pdf"];
/// Polygon's names for languages, each with its language tag, as `name:tag`.
const LANGUAGE_TAGS: &str = "afrikaans:af arabic:ar armenian:hy azerbaijani:az belarusian:be bengali:bn \
    bosnian:bs bulgarian:bg catalan:ca chinese:zh croatian:hr czech:cs danish:da dutch:nl \
    english:en estonian:et finnish:fi french:fr georgian:ka german:de greek:el hebrew:he hindi:hi \
    hungarian:hu icelandic:is indonesian:id italian:it japanese:ja kazakh:kk korean:ko kyrgyz:ky \
    latvian:lv lithuanian:lt macedonian:mk malay:ms mongolian:mn norwegian:no persian:fa polish:pl \
    portuguese:pt romanian:ro russian:ru serbian:sr slovak:sk slovene:sl slovenian:sl spanish:es \
    swedish:sv tajik:tg thai:th turkish:tr turkmen:tk ukrainian:uk uzbek:uz vietnamese:vi";

/// Returns the problem's English name, or else its first one. `root` is that of `problem.xml`.
pub fn title(root: Element<'_>) -> Option<&str> {
    let names = root.all("names/name").filter(|name| name.attribute("value").is_some());
    names.min_by_key(is_not_english)?.attribute("value")
}

/// Adds the statements, and the examples of the first statement that has any.
pub fn add(root: Element<'_>, info: &mut ProblemInfo) -> Result<()> {
    let rank =
        |element: &Element<'_>| MEDIA_TYPES.iter().position(|name| element.has("type", name));
    let mut elements: Vec<_> =
        root.all("statements/statement").filter(|element| rank(element).is_some()).collect();
    elements.sort_by_key(|element| (is_not_english(element), rank(element)));

    for element in elements {
        let path = element.path()?;
        let language = element.attribute("language").map(language_tag);
        if path.is_file() && info.statements.iter().all(|added| added.language != language) {
            info.statements.push(Statement { language, path });
        }
        let Some(language) = element.attribute("language") else { continue };
        for folder in ["statements", "statement-sections"] {
            if info.examples.is_none() {
                info.examples = examples(&element.package_path(&format!("{folder}/{language}"))?);
            }
        }
    }
    Ok(())
}

fn is_not_english(element: &Element<'_>) -> bool {
    !element.has("language", "english")
}

/// Returns `ko` for `korean`, and so on. A language that has no known tag keeps its name.
fn language_tag(language: &str) -> String {
    let mut pairs = LANGUAGE_TAGS.split(' ').filter_map(|pair| pair.split_once(':'));
    pairs.find(|(name, _)| *name == language).map_or(language, |(_, tag)| tag).to_owned()
}

/// Reads `example.01`, `example.01.a` and so on. They differ from the sample tests where the author
/// wrote them by hand, as for an interaction.
fn examples(folder: &Path) -> Option<Vec<Example>> {
    let mut examples = Vec::new();
    let inputs = (1..).map(|number| folder.join(format!("example.{number:02}")));
    for input in inputs.take_while(|input| input.is_file()) {
        let answer = input.with_added_extension("a");
        examples.push(Example::Files { input, answer: answer.is_file().then_some(answer) });
    }
    (!examples.is_empty()).then_some(examples)
}

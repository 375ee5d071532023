//! The title, one statement for each language, and the examples that they show. English comes first.

use std::path::Path;

use super::descriptor::{Element, Outcome};
use crate::model::{Example, Problem, Statement};

/// The preferred first.
const FORMS: [&str; 3] = ["application/x-tex", "text/html", "application/pdf"];
const TAGS: &str = "afrikaans:af arabic:ar armenian:hy azerbaijani:az belarusian:be bengali:bn \
    bosnian:bs bulgarian:bg catalan:ca chinese:zh croatian:hr czech:cs danish:da dutch:nl \
    english:en estonian:et finnish:fi french:fr georgian:ka german:de greek:el hebrew:he hindi:hi \
    hungarian:hu icelandic:is indonesian:id italian:it japanese:ja kazakh:kk korean:ko kyrgyz:ky \
    latvian:lv lithuanian:lt macedonian:mk malay:ms mongolian:mn norwegian:no persian:fa polish:pl \
    portuguese:pt romanian:ro russian:ru serbian:sr slovak:sk slovene:sl slovenian:sl spanish:es \
    swedish:sv tajik:tg thai:th turkish:tr turkmen:tk ukrainian:uk uzbek:uz vietnamese:vi";

pub fn add(root: Element<'_>, problem: &mut Problem) -> Outcome<()> {
    let is_foreign = |element: &Element<'_>| element.get("language") != Some("english");
    let names = root.all("names/name").filter(|name| name.get("value").is_some());
    let title = names.min_by_key(is_foreign).and_then(|name| name.get("value"));
    problem.info.title =
        title.unwrap_or(&problem.info.id).split_whitespace().collect::<Vec<_>>().join(" ");

    let form = |element: &Element<'_>| FORMS.iter().position(|it| element.get("type") == Some(it));
    let mut listed: Vec<_> =
        root.all("statements/statement").filter(|it| form(it).is_some()).collect();
    listed.sort_by_key(|element| (is_foreign(element), form(element)));
    for element in listed {
        let (language, path) = (element.get("language").map(tag), element.path()?);
        if path.is_file() && problem.info.statements.iter().all(|known| known.language != language)
        {
            problem.info.statements.push(Statement { language, path });
        }
        for home in ["statements", "statement-sections"] {
            if let Some(language) =
                element.get("language").filter(|_| problem.info.examples.is_none())
            {
                problem.info.examples = examples(&element.place(&format!("{home}/{language}"))?);
            }
        }
    }
    Ok(())
}

/// A language that has no known tag keeps its name.
fn tag(language: &str) -> String {
    let mut pairs = TAGS.split(' ').filter_map(|pair| pair.split_once(':'));
    pairs.find(|(name, _)| *name == language).map_or(language, |(_, tag)| tag).to_owned()
}

/// They differ from the sample tests where the author wrote them out, as for an interaction.
fn examples(folder: &Path) -> Option<Vec<Example>> {
    let inputs = (1..).map(|number| folder.join(format!("example.{number:02}")));
    let examples: Vec<_> = (inputs.take_while(|input| input.is_file()))
        .map(|input| {
            let answer = Some(input.with_added_extension("a")).filter(|answer| answer.is_file());
            Example::Files { input, answer }
        })
        .collect();
    (!examples.is_empty()).then_some(examples)
}

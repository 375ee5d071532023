//! What the commands and environments mean that need no code of their own.

/// Finds `name` in a table whose keys are lists of names.
fn find<T: Copy>(table: &[(&str, T)], name: &str) -> Option<T> {
    table.iter().find(|(names, _)| names.split(' ').any(|n| n == name)).map(|(_, value)| *value)
}

#[rustfmt::skip]
pub fn symbol(name: &str) -> Option<&'static str> {
    Some(match name {
        "%" => "%", "&" => "&", "#" => "#", "$" | "textdollar" => "$", "_" | "textunderscore" => "_",
        "{" | "textbraceleft" => "{", "}" | "textbraceright" => "}", "textbackslash" => "\\",
        " " | ";" | ":" | "space" | "enspace" | "hfill" => " ", "," | "thinspace" => "\u{202f}",
        "quad" => "\u{2003}", "qquad" => "\u{2003}\u{2003}", "ldots" | "dots" | "textellipsis" => "…",
        "textendash" => "–", "textemdash" => "—", "textless" => "<", "textgreater" => ">",
        "textbar" => "|", "textasciitilde" => "~", "textasciicircum" => "^", "slash" => "/",
        "textquotesingle" => "'", "textquotedbl" => "\"", "textasciigrave" => "`",
        "textquoteleft" | "lq" => "‘", "textquoteright" | "rq" => "’", "textquotedblleft" => "“",
        "textquotedblright" => "”", "guillemotleft" => "«", "guillemotright" => "»",
        "textvisiblespace" => "␣", "textbullet" => "•", "textdegree" | "degree" => "°",
        "texttimes" => "×", "copyright" | "textcopyright" => "©", "textregistered" => "®",
        "texttrademark" => "™", "euro" | "texteuro" => "€", "pounds" => "£", "S" => "§", "P" => "¶",
        "dag" => "†", "ddag" => "‡", "checkmark" => "✓", "LaTeX" => "LaTeX", "TeX" => "TeX",
        "aa" => "å", "AA" => "Å", "ae" => "æ", "AE" => "Æ", "oe" => "œ", "OE" => "Œ", "o" => "ø",
        "O" => "Ø", "ss" => "ß", "l" => "ł", "L" => "Ł", "i" => "ı", "j" => "ȷ", "th" => "þ",
        "TH" => "Þ", "dh" => "ð", "DH" => "Ð",
        _ => return None,
    })
}

/// The combining character, and what the accent is by itself.
#[rustfmt::skip]
pub fn accent(name: &str) -> Option<(char, char)> {
    Some(match name {
        "`" => ('\u{300}', '`'), "'" => ('\u{301}', '´'), "^" => ('\u{302}', '^'),
        "~" => ('\u{303}', '~'), "=" => ('\u{304}', '¯'), "u" => ('\u{306}', '˘'),
        "." => ('\u{307}', '˙'), "\"" => ('\u{308}', '¨'), "r" => ('\u{30a}', '˚'),
        "H" => ('\u{30b}', '˝'), "v" => ('\u{30c}', 'ˇ'), "d" => ('\u{323}', '.'),
        "c" => ('\u{327}', '¸'), "k" => ('\u{328}', '˛'),
        _ => return None,
    })
}

/// The tag of a command that styles the rest of its group.
pub fn declaration(name: &str) -> Option<&'static str> {
    let table = [
        ("bf bfseries", "strong"),
        ("it em sl itshape slshape", "em"),
        ("tt ttfamily", "code"),
        ("sc scshape", "span class=\"caps\""),
        ("tiny scriptsize footnotesize small", "small"),
        ("large Large", "span class=\"large\""),
        ("LARGE huge Huge", "span class=\"huge\""),
    ];
    find(&table, name)
}

/// The tag of a command that styles its argument.
pub fn style(name: &str) -> Option<&'static str> {
    let table = [
        ("textbf", "strong"),
        ("textit emph textsl", "em"),
        ("texttt t path", "code"),
        ("underline uline", "u"),
        ("sout s", "s"),
        ("textsc", "span class=\"caps\""),
        ("textsuperscript", "sup"),
        ("textsubscript", "sub"),
    ];
    find(&table, name)
}

/// The tag of a command whose argument is a block.
pub fn block(name: &str) -> Option<&'static str> {
    let table = [
        ("problemname", "h1"),
        ("section", "h2"),
        ("subsection", "h3"),
        ("subsubsection paragraph", "h4"),
        ("caption", "figcaption"),
        ("centerline", "div align=\"center\""),
    ];
    find(&table, name)
}

/// The tag of an environment, which may be none, and the number of its arguments for layout.
pub fn environment(name: &str) -> Option<(&'static str, usize)> {
    let table = [
        ("itemize shortitems compactitem", ("ul", 0)),
        ("enumerate shortnums compactenum", ("ol", 0)),
        ("description", ("dl", 0)),
        ("quote quotation verse", ("blockquote", 0)),
        ("center", ("div align=\"center\"", 0)),
        ("flushright", ("div align=\"right\"", 0)),
        ("flushleft", ("div", 0)),
        ("figure table", ("figure", 0)),
        ("subfigure", ("figure", 1)),
        ("wrapfigure wraptable", ("figure class=\"aside\"", 2)),
        ("minipage multicols", ("div", 1)),
        ("CJK", ("", 2)),
    ];
    find(&table, name)
}

/// A command in terms of others: the number of its arguments, and its body. Optional arguments
/// before those are for layout.
pub fn shorthand(name: &str) -> Option<(usize, &'static str)> {
    let table = [
        ("InputFile", (0, r"\section{Input}")),
        ("OutputFile", (0, r"\section{Output}")),
        ("Interaction", (0, r"\section{Interaction}")),
        ("Note", (0, r"\section{Note}")),
        ("Notes", (0, r"\section{Notes}")),
        ("Scoring", (0, r"\section{Scoring}")),
        ("Constraints", (0, r"\section{Constraints}")),
        ("Specification", (0, r"\section{Specification}")),
        ("Explanation Explanations", (0, r"\section{Explanation}")),
        ("Subtask", (1, r"\subsection{Subtask #1}")),
        (
            "illustration",
            (3, r"\begin{wrapfigure}{}{}\includegraphics{#2}\caption{\small#3}\end{wrapfigure}"),
        ),
        ("epigraph", (2, r"\begin{flushright}{\em#1}\par#2\end{flushright}")),
        ("enquote", (1, "“#1”")),
        ("ensuremath", (1, r"\(#1\)")),
        ("num", (1, "#1")),
        // Loaders replace constants, so this one has no value.
        ("constant", (1, r"\{\{#1\}\}")),
        ("SI qty", (2, "#1~#2")),
        ("mbox hbox fbox text textrm textsf textup textmd textnormal", (1, "{#1}")),
        ("textcolor colorbox parbox scalebox raisebox rotatebox captionof", (2, "{#2}")),
        ("resizebox", (3, "{#3}")),
        ("hspace", (1, r"\ ")),
        ("bigskip medskip smallskip newpage clearpage", (0, r"\par")),
        // The page shows samples itself.
        ("Example Examples nextsample remainingsamples", (0, "")),
        ("exmp exmpfile", (2, "")),
        ("setlength addtolength setcounter addtocounter rule", (2, "")),
        ("definecolor", (3, "")),
        (
            "vspace cline cmidrule color rowcolor cellcolor phantom usepackage documentclass",
            (1, ""),
        ),
        ("usetikzlibrary tikzset lstset graphicspath pagestyle thispagestyle", (1, "")),
        ("hline toprule midrule bottomrule endhead pagebreak nopagebreak", (0, "")),
        ("noindent indent centering raggedright raggedleft vfill relax protect xspace", (0, "")),
        ("rm sf rmfamily sffamily upshape normalfont normalsize sloppy nobreak - / @ !", (0, "")),
    ];
    find(&table, name)
}

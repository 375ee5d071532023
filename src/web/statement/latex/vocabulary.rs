//! Tables of the LaTeX commands and environments that need no code of their own.
//!
//! Each function takes a name without its backslash, and returns `None` if its table lacks that
//! name. A *tag* is what stands between `<` and `>` in HTML, such as `span class="caps"`.

/// Finds `name` in a table whose keys are lists of names, separated by spaces.
fn find<T: Copy>(table: &[(&str, T)], name: &str) -> Option<T> {
    let (_, value) = table.iter().find(|(names, _)| names.split(' ').any(|key| key == name))?;
    Some(*value)
}

/// Returns the text of a command that stands for a symbol, a letter or a space.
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

/// Returns an accent's combining character, and the character that shows the accent by itself.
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

/// Returns the tag of a command that styles the rest of its group, such as `\bf`.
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

/// Returns the tag of a command that styles its argument, such as `\textbf`.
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

/// Returns the tag of a command whose argument becomes a block, such as `\section`.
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

/// Returns an environment's tag, which may be empty, and the number of its arguments. Those only
/// affect layout, and are skipped.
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

/// Returns the environment that the MathML renderer knows in place of a formula's own. It is empty
/// if the formula needs none.
pub fn formula_environment(name: &str) -> Option<&'static str> {
    let table = [
        ("equation displaymath math", ""),
        ("align flalign eqnarray", "aligned"),
        ("alignat", "alignedat"),
        ("gather multline", "gathered"),
    ];
    find(&table, name)
}

/// Returns the MathML renderer's name for a command that puts text into a formula.
pub fn formula_text_command(name: &str) -> Option<&'static str> {
    let table = [
        ("text mbox hbox textrm textnormal textsc", "text"),
        ("texttt t", "texttt"),
        ("textit emph", "textit"),
        ("textbf", "textbf"),
    ];
    find(&table, name)
}

/// Returns the number of arguments and the body of a command that is defined in terms of others.
/// An empty body drops the command together with its arguments.
pub fn built_in_macro(name: &str) -> Option<(usize, &'static str)> {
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
        // A package's constants are replaced when it is loaded, so one that is left has no value.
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
        // The rest only affect layout.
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

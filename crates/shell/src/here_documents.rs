//! Takes here-documents out of a line before it is parsed.
//!
//! Agents write commit messages and whole files in them, often inside `"$(…)"`, where the parser
//! would stumble over any stray quote or bracket of the text.

/// With its number, it stands for a here-document in the line.
const STAND_IN: &str = "wtk-here-document-";

#[derive(Debug, Default)]
pub(crate) struct HereDocuments(Vec<HereDocument>);

#[derive(Clone, Debug)]
pub(crate) struct HereDocument {
    pub(crate) text: String,
    /// Whether its tag has no quotes, so that the substitutions in its text run.
    pub(crate) is_expanded: bool,
}

impl HereDocuments {
    /// `script`, with a `<<<` in the place of each here-document that has an end.
    pub(crate) fn take_from(&mut self, script: &str) -> String {
        let mut kept = String::with_capacity(script.len());
        let mut below = script;
        while let Some((mut line, rest)) = below.split_once('\n') {
            below = rest;
            while let Some((before, after)) = line.split_once("<<") {
                kept += before;
                let tag = Tag::at_start_of(after);
                let found = tag.and_then(|tag| Some((tag.split(below)?, tag)));
                let Some(((text, rest), tag)) = found else {
                    let more = after.len() - after.trim_start_matches('<').len();
                    kept.extend(["<<", &after[..more]]);
                    line = &after[more..];
                    continue;
                };
                kept.extend([" <<< ", STAND_IN, &self.0.len().to_string()]);
                self.0.push(HereDocument { text: text.to_owned(), is_expanded: !tag.is_quoted });
                (line, below) = (&after[tag.length..], rest);
            }
            kept.extend([line, "\n"]);
        }
        kept + below
    }

    /// The here-document that `word` stands for.
    pub(crate) fn get(&self, word: &str) -> Option<&HereDocument> {
        self.0.get(word.strip_prefix(STAND_IN)?.parse::<usize>().ok()?)
    }
}

struct Tag<'a> {
    name: &'a str,
    is_quoted: bool,
    /// Whether a `-` lets tabs stand before its end.
    allows_tabs: bool,
    /// How many bytes it takes after the `<<`.
    length: usize,
}

impl<'a> Tag<'a> {
    fn at_start_of(text: &'a str) -> Option<Self> {
        let written = text.strip_prefix('-').unwrap_or(text).trim_start_matches([' ', '\t']);
        let (name, rest) = if let Some(quote @ ('\'' | '"')) = written.chars().next() {
            written[1..].split_once(quote)?
        } else {
            let bare = written.strip_prefix('\\').unwrap_or(written);
            let end = bare.find(|it: char| it.is_whitespace() || "<>()|&;'\"".contains(it));
            bare.split_at(end.unwrap_or(bare.len()))
        };
        if name.is_empty() {
            return None;
        }
        let (is_quoted, allows_tabs) = (!written.starts_with(name), text.starts_with('-'));
        Some(Self { name, is_quoted, allows_tabs, length: text.len() - rest.len() })
    }

    /// The text above the line of `below` that is this tag, and what follows the tag.
    fn split<'t>(&self, below: &'t str) -> Option<(&'t str, &'t str)> {
        let mut start = 0;
        for line in below.split_inclusive('\n') {
            let bare = if self.allows_tabs { line.trim_start_matches('\t') } else { line };
            // Bash lets the `)` of a substitution follow on the same line.
            if let Some(rest) = bare.strip_prefix(self.name)
                && (matches!(rest, "" | "\n" | "\r\n") || rest.starts_with(")\""))
            {
                return Some((&below[..start], &below[start + line.len() - rest.len()..]));
            }
            start += line.len();
        }
        None
    }
}

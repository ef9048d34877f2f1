//! Word, OpenDocument and rich text files. anydoc resolves their styles and numbering; its own Markdown leaves the
//! pictures out, so its model is written as HTML here.

use anydoc::model::{
    Block, CellSlot, ImageSource, Inline, LinkTarget, List, Table, checkbox_text, inlines_to_plain_text,
};
use anydoc::{ConvertError, Format};

use crate::word_code::{self, CLOSE, OPEN, wholly_code};
use crate::{Document, Error, Result, html};

const NAME: &str = "document";
const MOST_BETWEEN_ITEMS: usize = 50;

pub(crate) fn read(bytes: &[u8], format: Format) -> Result<Document> {
    if format == Format::Rtf && is_cut_short(bytes) {
        return Err(Error::Damaged(NAME, "its end is missing".into()));
    }
    let marked = (format == Format::Docx).then(|| word_code::marked(bytes)).flatten();
    let document = anydoc::to_document(marked.as_deref().unwrap_or(bytes), format).map_err(|error| match error {
        ConvertError::Encrypted => Error::Protected(NAME),
        ConvertError::ResourceLimit { detail, .. } => Error::TooLarge(NAME, detail),
        other => Error::Damaged(NAME, other.to_string()),
    })?;
    let mut page = Page { html: String::new(), notes: document.notes.iter().map(|note| &*note.id).collect() };
    page.blocks(&document.blocks);
    for (note, number) in document.notes.iter().zip(1..) {
        page.html += &format!("<p>Note {number}:</p>");
        page.blocks(&note.blocks);
    }
    let parts = document.assets.into_iter().map(|asset| (format!("cid:{}", asset.id.0), asset.bytes));
    let html = page.html.replace(&format!("{CLOSE}{OPEN}"), "").replace(OPEN, "<code>").replace(CLOSE, "</code>");
    html::read(&html.replace("</pre><pre>", "\n"), parts.collect())
}

/// anydoc reads rich text as far as it goes, and a procedure must not lose its last steps in silence.
fn is_cut_short(rtf: &[u8]) -> bool {
    let (mut bytes, mut depth) = (rtf.iter(), 0_i64);
    while let Some(byte) = bytes.next() {
        match byte {
            b'\\' => drop(bytes.next()),
            b'{' => depth += 1,
            b'}' => depth -= 1,
            _ => {}
        }
    }
    // Raw picture data may hold any braces.
    depth > 0 && !rtf.windows(4).any(|word| word == b"\\bin")
}

struct Page<'a> {
    html: String,
    /// The ids of the footnotes, in their order.
    notes: Vec<&'a str>,
}

impl Page<'_> {
    fn element(&mut self, tag: &str, attributes: &str, inside: impl FnOnce(&mut Self)) {
        self.html.extend(["<", tag, attributes, ">"]);
        inside(self);
        self.html.extend(["</", tag, ">"]);
    }

    fn blocks(&mut self, blocks: &[Block]) {
        let mut rest = blocks;
        while let [block, after @ ..] = rest {
            rest = after;
            match block {
                Block::Heading { level, content, .. } => {
                    self.element(&format!("h{}", level.clamp(&1, &6)), "", |page| page.inlines(content));
                }
                Block::Paragraph(content) => match wholly_code(&inlines_to_plain_text(content)) {
                    Some(code) => self.element("pre", "", |page| page.html += &escaped(&code)),
                    None => self.element("p", "", |page| page.inlines(content)),
                },
                Block::List(list) => rest = self.list(list, rest),
                Block::Table(table) => self.table(table),
                Block::BlockQuote(inside) => self.element("blockquote", "", |page| page.blocks(inside)),
                Block::CodeBlock { text, .. } | Block::Math(text) => {
                    self.element("pre", "", |page| page.html += &escaped(&text.replace([OPEN, CLOSE], "")));
                }
                Block::Rule => self.html += "<hr>",
            }
        }
    }

    /// A Word list breaks off for code or a picture, and goes on with the next number. What stands between belongs to
    /// the item before. Returns what is left of `rest`.
    fn list<'b>(&mut self, mut list: &'b List, mut rest: &'b [Block]) -> &'b [Block] {
        let tag = if list.ordered() { "ol" } else { "ul" };
        self.html += &format!("<{tag} start={}>", list.start);
        loop {
            list.items.iter().for_each(|item| self.item(&item.blocks));
            let ends = |block: &Block| match block {
                Block::List(next) => next.ordered(),
                other => matches!(other, Block::Heading { .. }),
            };
            let next = rest.iter().take(MOST_BETWEEN_ITEMS).position(ends).filter(|_| list.ordered());
            let Some((between, [Block::List(next), after @ ..])) = next.map(|at| rest.split_at(at)) else { break };
            if next.start != list.start.saturating_add(list.items.len() as u64) {
                break;
            }
            for block in between {
                match block {
                    // With a bullet that is a space, which is how some programs indent.
                    Block::List(List { items, .. }) if items.len() == 1 => self.blocks(&items[0].blocks),
                    other => self.blocks(std::slice::from_ref(other)),
                }
            }
            (list, rest) = (next, after);
        }
        self.html += &format!("</{tag}>");
        rest
    }

    /// It is left open, for what may follow it.
    fn item(&mut self, blocks: &[Block]) {
        self.html += "<li>";
        // As a paragraph, it would put blank lines between the items.
        let [Block::Paragraph(first), rest @ ..] = blocks else { return self.blocks(blocks) };
        self.inlines(first);
        self.blocks(rest);
    }

    fn table(&mut self, table: &Table) {
        let cell = |page: &mut Self, slot: &CellSlot| match slot {
            CellSlot::Origin(cell) => page.element("td", "", |page| page.blocks(&cell.blocks)),
            CellSlot::Covered { .. } => page.html += "<td></td>",
        };
        self.element("table", "", |page| {
            for row in &table.grid {
                page.element("tr", "", |page| row.iter().for_each(|slot| cell(page, slot)));
            }
        });
    }

    fn inlines(&mut self, inlines: &[Inline]) {
        // Word splits a run of one style wherever it was edited or spell-checked.
        let style = |inline: &Inline| if let Inline::Text { style, .. } = inline { Some(*style) } else { None };
        for run in inlines.chunk_by(|a, b| style(a).is_some() && style(a) == style(b)) {
            let tags =
                style(&run[0]).map(|it| [(it.strike, "del"), (it.bold, "b"), (it.italic, "i"), (it.code, "code")]);
            let tags: Vec<&str> = tags.into_iter().flatten().filter_map(|(is_on, tag)| is_on.then_some(tag)).collect();
            self.html.extend(tags.iter().map(|tag| format!("<{tag}>")));
            run.iter().for_each(|inline| self.inline(inline));
            self.html.extend(tags.iter().rev().map(|tag| format!("</{tag}>")));
        }
    }

    fn inline(&mut self, inline: &Inline) {
        match inline {
            Inline::Text { text, .. } | Inline::Math(text) => self.html += &escaped(text),
            Inline::Link { content, target: LinkTarget::External(address) | LinkTarget::Relative(address) } => {
                self.element("a", &format!(" href=\"{}\"", escaped(address)), |page| page.inlines(content));
            }
            Inline::Link { content, .. } => self.inlines(content),
            Inline::Image { alt, source } => {
                let address = match source {
                    ImageSource::External(address) => escaped(address),
                    ImageSource::Asset(id) => format!("cid:{}", id.0),
                    ImageSource::Unavailable => String::new(),
                };
                self.html += &format!("<img src=\"{address}\" alt=\"{}\">", escaped(alt));
            }
            Inline::NoteRef(id) => {
                let number = self.notes.iter().position(|note| note == id);
                self.html.extend(number.map(|at| format!(" (note {})", at + 1)));
            }
            Inline::LineBreak => self.html += "<br>",
            Inline::Checkbox(is_ticked) => self.html += checkbox_text(*is_ticked),
            Inline::Anchor(_) => {}
        }
    }
}

fn escaped(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('"', "&quot;")
}

//! Tables as people make them: without a header row, with merged cells, or only to lay out a page.

use htmd::element_handler::{Context, Element, HandlerResult, Handlers};
use htmd::node::Node;

const MOST_COLUMNS: usize = 64;

pub(super) fn table(handlers: &dyn Handlers, element: &Element) -> Option<HandlerResult> {
    let mut grid = Grid { handlers, rows: Vec::new(), caption: String::new(), covered: [0; MOST_COLUMNS] };
    grid.add_rows(element.node);
    let Grid { rows, caption, .. } = grid;
    let width = rows.iter().map(Vec::len).max()?;
    // A row of Markdown's tables is one line, which code and other tables do not fit in.
    let is_block = |cell: &String| cell.contains("```") || cell.contains("| --- |");
    let text = if width == 1 || width > MOST_COLUMNS || rows.iter().flatten().any(is_block) {
        rows.into_iter().flatten().filter(|cell| !cell.is_empty()).collect::<Vec<_>>().join("\n\n")
    } else {
        let line = |cells: &[String]| {
            let cell = |at: usize| cells.get(at).map(|cell| on_one_line(cell)).unwrap_or_default();
            format!("| {} |", (0..width).map(cell).collect::<Vec<_>>().join(" | "))
        };
        let mut lines: Vec<String> = rows.iter().map(|row| line(row)).collect();
        lines.insert(1, line(&vec!["---".to_owned(); width]));
        lines.join("\n")
    };
    Some(format!("\n\n{caption}\n\n{text}\n\n").into())
}

struct Grid<'a> {
    handlers: &'a dyn Handlers,
    rows: Vec<Vec<String>>,
    caption: String,
    /// For each column, how many more rows a merged cell above covers.
    covered: [usize; MOST_COLUMNS],
}

impl Grid<'_> {
    fn add_rows(&mut self, parent: &Node) {
        for child in parent.children().iter() {
            match child.tag_name() {
                Some("tr") => self.add_row(&child),
                Some("caption") => self.caption = self.content(&child),
                Some("thead" | "tbody" | "tfoot") => self.add_rows(&child),
                _ => {}
            }
        }
    }

    fn add_row(&mut self, row: &Node) {
        let (mut cells, above) = (Vec::new(), self.covered);
        self.covered.iter_mut().for_each(|rows| *rows = rows.saturating_sub(1));
        for cell in row.children().iter().filter(|cell| matches!(cell.tag_name(), Some("td" | "th"))) {
            while above.get(cells.len()).is_some_and(|rows| *rows > 0) {
                cells.push(String::new());
            }
            let span = |name| cell.attr(name).and_then(|span| span.trim().parse().ok()).unwrap_or(1_usize).max(1);
            let (start, columns) = (cells.len(), span("colspan").min(MOST_COLUMNS));
            self.covered.iter_mut().skip(start).take(columns).for_each(|rows| *rows = span("rowspan") - 1);
            cells.push(self.content(&cell));
            cells.resize(start + columns, String::new());
        }
        self.rows.extend((!cells.is_empty()).then_some(cells));
    }

    fn content(&self, node: &Node) -> String {
        self.handlers.walk_children_content(node, Context::BLOCK).trim().to_owned()
    }
}

fn on_one_line(cell: &str) -> String {
    let lines = cell.lines().map(str::trim).filter(|line| !line.is_empty());
    lines.collect::<Vec<_>>().join("<br>").replace("\\|", "|").replace('|', "\\|")
}

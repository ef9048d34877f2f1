//! Gives a PDF's code its spacing back. A PDF holds places and not spaces, and pdf-inspector trims each line.

use std::collections::{BTreeMap, HashMap, VecDeque};

use pdf_inspector::TextItem;

const FENCE: &str = "```";
const MOST_COLUMNS: f32 = 400.0;

/// The page's lines by their text without white space, each text's in the order of the pages.
type Rows = HashMap<String, VecDeque<Vec<TextItem>>>;

/// A block is left as it is unless each of its lines is found on a page.
pub(crate) fn with_spacing(markdown: String, pdf: &[u8]) -> String {
    let items = markdown.contains(FENCE).then(|| pdf_inspector::extract_text_with_positions_mem(pdf).ok());
    let Some(mut rows) = items.flatten().map(rows) else { return markdown };
    let (mut spaced, mut block) = (Vec::new(), None);
    for line in markdown.split('\n') {
        match (&mut block, line == FENCE) {
            (None, is_fence) => {
                spaced.push(line.to_owned());
                block = is_fence.then(Vec::new);
            }
            (Some(lines), false) => lines.push(line),
            (Some(lines), true) => {
                spaced.extend(
                    laid_out(lines, &mut rows).unwrap_or_else(|| lines.iter().map(|it| (*it).to_owned()).collect()),
                );
                spaced.push(line.to_owned());
                block = None;
            }
        }
    }
    spaced.extend(block.into_iter().flatten().map(str::to_owned));
    spaced.join("\n")
}

fn key(text: &str) -> String {
    text.split_whitespace().collect()
}

fn rows(items: Vec<TextItem>) -> Rows {
    let mut by_place: BTreeMap<_, Vec<TextItem>> = BTreeMap::new();
    for item in items.into_iter().filter(|item| !item.text.trim().is_empty()) {
        by_place.entry((item.page, -(item.y.round() as i64))).or_default().push(item);
    }
    let mut rows = Rows::new();
    for mut row in by_place.into_values() {
        row.sort_by(|a, b| a.x.total_cmp(&b.x));
        rows.entry(row.iter().map(|item| key(&item.text)).collect()).or_default().push_back(row);
    }
    rows
}

/// Code is set in a font whose letters are all as wide, so a place says its column.
fn laid_out(lines: &[&str], rows: &mut Rows) -> Option<Vec<String>> {
    let row =
        |line: &&str| if line.trim().is_empty() { Some(Vec::new()) } else { rows.get_mut(&key(line))?.pop_front() };
    let found: Vec<_> = lines.iter().map(row).collect::<Option<_>>()?;
    let left = found.iter().flatten().map(|item| item.x).min_by(f32::total_cmp)?;
    let longest = found.iter().flatten().max_by_key(|item| item.text.len())?;
    let cell = Some(longest.width / longest.text.chars().count() as f32).filter(|cell| *cell > 0.0)?;
    let line = |row: &Vec<TextItem>| {
        let place = |line: String, item: &TextItem| {
            let column = ((item.x - left) / cell).round().min(MOST_COLUMNS) as usize;
            format!("{line:column$}{}", item.text)
        };
        row.iter().fold(String::new(), place).trim_end().to_owned()
    };
    Some(found.iter().map(line).collect())
}

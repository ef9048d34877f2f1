//! The markers that git leaves in a file when a merge stops.

use crate::{
    Error, PLAN_FILE, Pack, PackPath,
    lines::lines,
    markdown::{Part, classified_lines},
};

const MARKERS: [&str; 3] = ["<<<<<<< ", "=======", ">>>>>>> "];

/// The first conflict in the instructions or the steps. Markers in a code block or in another kind of file may be
/// an example, so they count only if git says that the file `is_unmerged`.
pub(crate) fn find(pack: &Pack, mut is_unmerged: impl FnMut(&PackPath) -> bool) -> Option<Error> {
    pack.files().find_map(|(path, file)| {
        let text = file.text().filter(|text| text.contains(MARKERS[0]))?;
        let starts = starts(text);
        let certain = match path.as_str() {
            PLAN_FILE => starts.first().copied(),
            name if name.to_lowercase().ends_with(".md") => {
                let is_prose: Vec<_> = classified_lines(text).map(|(_, part)| part == Part::Prose).collect();
                starts.iter().copied().find(|index| is_prose[*index])
            }
            _ => None,
        };
        let index = certain.or_else(|| starts.first().copied().filter(|_| is_unmerged(path)))?;
        Some(Error::ConflictMarkers { path: path.to_string(), line: index + 1 })
    })
}

/// The index of the first line of each whole set of markers.
fn starts(text: &str) -> Vec<usize> {
    let (mut found, mut start, mut seen) = (Vec::new(), 0, 0);
    for (index, line) in lines(text).enumerate() {
        if line.text.starts_with(MARKERS[0]) {
            (start, seen) = (index, 1);
        } else if line.text.starts_with(MARKERS[seen]) {
            seen = (seen + 1) % MARKERS.len();
            found.extend((seen == 0).then_some(start));
        }
    }
    found
}

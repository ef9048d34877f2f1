//! Text from a file or from standard input.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use playbook_app::{Code, Error, Result, read_text};

use crate::output::Output;

pub const STDIN: &str = "-";

/// Reads `path`, or standard input for `-`. It stops after `most` bytes, so that an endless pipe is refused.
pub fn read(output: Output, path: &Path, most: usize) -> Result<String> {
    let (source, name): (Box<dyn Read>, _) = match path.to_str() {
        Some(STDIN) => (Box::new(io::stdin()), "The piped input".to_owned()),
        _ => (Box::new(File::open(path).map_err(Error::io("read", path))?), path.display().to_string()),
    };
    let mut bytes = Vec::new();
    if source.take(most as u64 + 1).read_to_end(&mut bytes).map_err(Error::io("read", path))? > most {
        let message = format!("{name} is larger than {} MiB. Give only the part that matters.", most >> 20);
        return Err(Error::new(Code::TooLarge, message));
    }
    let decoded = read_text(bytes)?;
    decoded.warning(&name).iter().for_each(|warning| output.note(&format!("warning: {warning}")));
    Ok(decoded.text)
}

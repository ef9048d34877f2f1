//! Files that the user has named a place for: exports and backups.

use std::path::Path;

use playbook_disk::{NewFile, Replaces};
use playbook_tools::real_path;

use super::{Code, DATABASE, Error, Home, Result};

impl Home {
    /// The file at `path` is replaced by all that `write` writes, or not at all.
    pub(crate) fn write_output<T>(&self, path: &Path, write: impl FnOnce(&std::fs::File) -> Result<T>) -> Result<T> {
        self.require_outside_libraries(path)?;
        let file = NewFile::new(path, Replaces::Named, self.path()).map_err(Error::io("write", path))?;
        let value = write(file.file())?;
        file.finish().map(|()| value).map_err(Error::io("write", path))
    }

    /// Refuses this library's folder, and the database of any other.
    pub(crate) fn require_outside_libraries(&self, path: &Path) -> Result<()> {
        let real = std::path::absolute(path).and_then(|path| real_path(&path)).map_err(Error::io("find", path))?;
        let is_database = real.file_name().is_some_and(|name| name.to_string_lossy().starts_with(DATABASE));
        if real.starts_with(self.real_path()?) || is_database && real.with_file_name("library.lock").exists() {
            let message = format!("{} is among a library's own files. Choose another place.", path.display());
            return Err(Error::new(Code::InvalidPath, message));
        }
        Ok(())
    }
}

use serde::{Serialize, de::DeserializeOwned};

use crate::{Db, Result};

impl Db<'_> {
    pub fn setting<T: DeserializeOwned>(&self, key: &str) -> Result<Option<T>> {
        self.json("SELECT value FROM settings WHERE key = ?", key)
    }

    pub fn set_setting(&self, key: &str, value: &impl Serialize) -> Result<()> {
        self.execute("REPLACE INTO settings VALUES (?, ?)", (key, serde_json::to_string(value)?)).map(drop)
    }

    pub(crate) fn json<T: DeserializeOwned>(&self, sql: &str, key: &str) -> Result<Option<T>> {
        let json: Option<String> = self.optional(sql, [key], |row| row.get(0))?;
        Ok(json.map(|json| serde_json::from_str(&json)).transpose()?)
    }
}

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{env, fs};

use playbook_pack::Surface;
use playbook_store::{Db, Store, Topic};

use crate::attachments::Unsent;
use crate::changes::Watcher;
use crate::finder::Finder;
use crate::import::Previews;
use crate::models::{ModelOptions, Models};
use crate::routing::Router;
use crate::sharing::Sharing;
use crate::tools::{ToolOptions, Tools};
use crate::{Code, Error, Result};

pub(crate) const DATABASE: &str = "library.db";

/// How to open a library.
#[derive(Debug, Clone)]
pub struct Options {
    /// The library's folder.
    pub home: PathBuf,
    /// Whether a new library gets the starter playbooks.
    pub starters: bool,
    /// Which of the two this process is. `None` for one that only hands playbooks to other agents.
    pub surface: Option<Surface>,
    pub models: ModelOptions,
    pub tools: ToolOptions,
}

impl Options {
    /// An empty library at `home`, whatever the environment says.
    pub fn at(home: impl Into<PathBuf>) -> Self {
        Self {
            home: home.into(),
            starters: false,
            surface: Some(Surface::Desktop),
            models: ModelOptions::default(),
            tools: ToolOptions::default(),
        }
    }

    /// What the `PLAYBOOK_*` variables ask for, or the defaults.
    pub fn from_env() -> Result<Self> {
        let chosen = env::var_os("PLAYBOOK_HOME").filter(|home| !home.is_empty()).map(PathBuf::from);
        let home = chosen.or_else(default_home).ok_or_else(|| {
            Error::new(Code::NoHome, "This account has no data folder. Set PLAYBOOK_HOME to a folder for the library.")
        })?;
        let starters = env::var_os("PLAYBOOK_STARTERS").is_none_or(|value| value != "0");
        Ok(Self { starters, models: ModelOptions::from_env(), tools: ToolOptions::from_env(), ..Self::at(home) })
    }
}

/// An open library and everything that can be done with it. Clones share it.
#[derive(Clone)]
pub struct App {
    pub(crate) store: Arc<Store>,
    pub(crate) models: Arc<Models>,
    pub(crate) previews: Previews,
    pub(crate) finder: Arc<Finder>,
    pub(crate) router: Arc<Router>,
    pub(crate) unsent: Unsent,
    pub(crate) tools: Arc<Tools>,
    pub(crate) sharing: Arc<Sharing>,
    pub(crate) watcher: Arc<Watcher>,
    pub(crate) surface: Option<Surface>,
    home: Arc<Path>,
}

impl App {
    pub fn open(options: Options) -> Result<Self> {
        let home = std::path::absolute(&options.home).map_err(Error::io("find", &options.home))?;
        create_private_folder(&home).map_err(Error::io("create the library's folder", &home))?;
        let app = Self {
            store: Arc::new(Store::open(&home.join(DATABASE))?),
            sharing: Arc::new(Sharing::new(&options.models.variables, options.models.keyring)),
            tools: Arc::new(Tools::new(options.tools, options.models.keyring)),
            models: Arc::new(Models::new(options.models, &home)),
            previews: Previews::default(),
            finder: Arc::default(),
            router: Arc::default(),
            unsent: Unsent::default(),
            watcher: Arc::default(),
            surface: options.surface,
            home: home.into(),
        };
        app.seed(options.starters)?;
        Ok(app)
    }

    pub fn home(&self) -> &Path {
        &self.home
    }

    pub(crate) fn read<T>(&self, work: impl FnOnce(&Db) -> Result<T>) -> Result<T> {
        self.store.read(work)
    }

    pub(crate) fn write<T>(&self, topic: impl Into<Option<Topic>>, work: impl FnOnce(&Db) -> Result<T>) -> Result<T> {
        self.store.write(topic, work).inspect(|_| self.watcher.nudge())
    }
}

pub(crate) fn default_home() -> Option<PathBuf> {
    Some(dirs::data_local_dir()?.join("playbooks"))
}

fn create_private_folder(path: &Path) -> std::io::Result<()> {
    let mut builder = fs::DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(path)
}

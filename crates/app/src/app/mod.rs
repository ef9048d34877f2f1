//! Opens a library, and joins the handles of its layers.

mod doctor;
mod recovery;

use std::env;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use playbook_pack::Surface;

pub use self::doctor::{Finding, Health, Subject};
pub use self::recovery::Replacement;
use crate::base::{Clock, Code, Error, Home, Result, default_home};
use crate::cards::Cards;
use crate::chat::Chat;
use crate::devices::{Devices, Words};
use crate::engine::Engine;
use crate::firings::Firings;
use crate::folders::Folders;
use crate::inbox::Inbox;
use crate::insight::Insight;
use crate::library::{Library, overrides};
use crate::models::{self, ModelOptions, Models};
use crate::quality::Quality;
use crate::routing::Routing;
use crate::runs::Runs;
use crate::schedules::Schedules;
use crate::services::Services;
use crate::serving::Serving;
use crate::sharing::{self, Sharing};
use crate::tools::{self, ToolOptions, Tools};
use crate::upkeep::Upkeep;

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
    pub clock: Clock,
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
            clock: Clock::new(playbook_store::Timestamp::now),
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

/// An open library. It does nothing but give out the handles that do. Clones share it.
#[derive(Clone)]
pub struct App(Arc<Handles>);

macro_rules! handles {
    ($($name:ident: $handle:ty),* $(,)?) => {
        struct Handles {
            home: Arc<Home>,
            $($name: $handle),*
        }

        impl App {
            $(pub fn $name(&self) -> &$handle {
                &self.0.$name
            })*
        }
    };
}

handles! {
    library: Library,
    models: Models,
    tools: Tools,
    routing: Routing,
    sharing: Sharing,
    folders: Folders,
    schedules: Schedules,
    cards: Cards,
    engine: Engine,
    runs: Runs,
    chat: Chat,
    firings: Firings,
    inbox: Inbox,
    insight: Insight,
    quality: Quality,
    serving: Serving,
    upkeep: Upkeep,
    devices: Devices,
}

/// Makes a handle with clones of those that it needs, and with what it alone keeps.
macro_rules! join {
    ($handle:ident: $($needed:ident),* $(; $($own:ident: $value:expr),*)?) => {
        $handle { $($needed: $needed.clone(),)* $($($own: $value),*)? }
    };
}

impl App {
    pub fn open(options: Options) -> Result<Self> {
        let home = Arc::new(Home::open(&options.home, options.surface, overrides::take_up)?);
        let (variables, keyring) = (&options.models.variables, options.models.keyring);
        let library = join!(Library: home);
        library.seed(options.starters)?;
        let sharing = join!(Sharing: home; state: sharing::State::new(variables, keyring).into());
        let words = Words::new(variables, keyring);
        let models = join!(Models: home; state: models::State::new(options.models, home.path()).into());
        let programs = options.tools.variables.iter().find(|(name, _)| name.eq_ignore_ascii_case("PATH"));
        let (programs, user_home) = (programs.map(|(_, path)| path.clone()), options.tools.user_home.clone());
        let folders =
            Folders { home: home.clone(), library: library.clone(), previews: Default::default(), user_home, programs };
        let tools = join!(Tools: home, library; state: tools::State::new(options.tools, keyring, home.path()).into());
        let routing = join!(Routing: home, library, models; router: Arc::default(), finder: Arc::default());
        let clock = options.clock;
        let schedules = join!(Schedules: home, tools, clock);
        let cards = join!(Cards: home, sharing, schedules);
        let engine = join!(Engine: home, library, models, tools, routing, cards);
        let runs = join!(Runs: home, library, models, tools, engine; vault: Default::default());
        let chat = join!(Chat: home, library, routing, cards, engine, runs; unsent: Default::default());
        let firings = join!(Firings: home, runs, chat, clock);
        let upkeep = join!(Upkeep: home, library, folders, runs);
        let devices = join!(Devices: home, sharing, upkeep; words: words.into());
        let inbox = join!(Inbox: home, folders, sharing, devices, schedules, cards, runs; reviews: Default::default());
        let insight = join!(Insight: home, routing, engine; examined: Default::default());
        let quality = join!(Quality: home, models, engine, insight);
        let serving = join!(Serving: home, library, routing);
        Ok(Self(Arc::new(Handles {
            home,
            library,
            models,
            tools,
            routing,
            sharing,
            folders,
            schedules,
            cards,
            engine,
            runs,
            chat,
            firings,
            inbox,
            insight,
            quality,
            serving,
            upkeep,
            devices,
        })))
    }

    pub fn home(&self) -> &Path {
        self.0.home.path()
    }

    /// The owner of this process's background work, with none started yet. `on_trouble` is called when a service
    /// has begun to fail, and when it works again.
    pub fn services(&self, on_trouble: impl Fn() + Send + Sync + 'static) -> Services {
        Services::new(
            self.upkeep(),
            self.routing(),
            self.sharing(),
            self.firings(),
            self.devices(),
            Box::new(on_trouble),
        )
    }
}

//! What every layer stands on: the open library, errors, locks and the keyring.

pub(crate) mod account;
pub(crate) mod archive;
mod caller;
pub(crate) mod changes;
pub(crate) mod clock;
mod error;
mod home;
pub(crate) mod keys;
pub(crate) mod lease;
pub(crate) mod markdown;
mod output;
pub(crate) mod pixels;
pub(crate) mod progress;
pub(crate) mod secrets;
mod tray_host;

pub use playbook_code::Code;
pub use tokio_util::sync::CancellationToken;

pub use self::caller::Caller;
pub use self::clock::{Clock, local_time};
pub use self::error::{Error, Result};
pub(crate) use self::home::{DATABASE, Home, default_home};
pub use self::keys::KeyPlace;
pub use self::pixels::png_of;
pub use self::progress::Progress;
pub use self::tray_host::has_tray_host;

//! The tray icon and its menu.

use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use playbook_app::{Caller, Connection};
use tauri::menu::{Menu, MenuBuilder, MenuItem};
use tauri::tray::TrayIconBuilder;
use tauri::{AppHandle, Manager, Wry};

use crate::host::Host;
use crate::windows::{self, Place};

const ID: &str = "playbooks";
/// Starts the id of a playbook's item. No other item's id does.
const PLAYBOOK: &str = "/";
const MOST_PINNED: usize = 15;
const LONGEST_LABEL: usize = 60;
/// At login we may start before the panel does.
const HOST_WAIT_SECONDS: u32 = 10;

#[derive(Default, PartialEq, Eq)]
struct Contents {
    pinned: Vec<String>,
    recent: Vec<String>,
    /// `None` while no server is set up.
    sync: Option<SyncLine>,
}

#[derive(Clone, PartialEq, Eq)]
struct SyncLine {
    text: String,
    signed_in: bool,
}

/// What the menu lists now. Replacing a menu closes it under the pointer, so that is done only on a change.
struct Listed(Mutex<Contents>);

pub fn create(shell: &AppHandle) -> tauri::Result<()> {
    let contents = contents(shell, None);
    let mut tray = TrayIconBuilder::with_id(ID).tooltip("Playbooks").menu(&menu(shell, &contents)?);
    if let Some(icon) = shell.default_window_icon() {
        tray = tray.icon(icon.clone());
    }
    // Elsewhere a click opens the menu; on Linux it is the item's own action.
    #[cfg(target_os = "linux")]
    let tray = tray.title("Playbooks").on_tray_icon_event(|tray, event| {
        if let tauri::tray::TrayIconEvent::Click { button: tauri::tray::MouseButton::Left, .. } = event {
            windows::show_quick(tray.app_handle(), None);
        }
    });
    tray.on_menu_event(|shell, event| clicked(shell, event.id().as_ref())).build(shell)?;
    shell.manage(Listed(Mutex::new(contents)));
    Ok(())
}

pub fn refresh(shell: &AppHandle) -> tauri::Result<()> {
    let (Some(tray), Some(listed)) = (shell.tray_by_id(ID), shell.try_state::<Listed>()) else { return Ok(()) };
    let mut listed = listed.0.lock().unwrap_or_else(PoisonError::into_inner);
    let contents = contents(shell, listed.sync.as_ref());
    if *listed != contents {
        tray.set_menu(Some(menu(shell, &contents)?))?;
        *listed = contents;
    }
    Ok(())
}

pub fn show_main_unless_host_appears(shell: AppHandle) {
    std::thread::spawn(move || {
        for _ in 0..HOST_WAIT_SECONDS {
            if playbook_app::has_tray_host() {
                return;
            }
            std::thread::sleep(Duration::from_secs(1));
        }
        windows::show_main(&shell, None);
    });
}

fn contents(shell: &AppHandle, shown: Option<&SyncLine>) -> Contents {
    let favourites = shell.state::<Host>().app().and_then(|app| app.routing().favourites(Caller::User));
    let mut contents = Contents { sync: sync_line(shell, shown), ..Contents::default() };
    for playbook in
        favourites.inspect_err(|error| tracing::warn!(%error, "the tray lists no playbooks")).unwrap_or_default()
    {
        if playbook.pinned { &mut contents.pinned } else { &mut contents.recent }.push(playbook.call_name);
    }
    contents.pinned.truncate(MOST_PINNED);
    contents
}

/// A sync that is under way keeps the line that was `shown`, or it would close the menu.
fn sync_line(shell: &AppHandle, shown: Option<&SyncLine>) -> Option<SyncLine> {
    let status = shell.state::<Host>().app().and_then(|app| app.sharing().server_status(Caller::User));
    let status = status.inspect_err(|error| tracing::warn!(%error, "the tray shows no sync state")).ok()?;
    match (status.state, shown) {
        (Connection::None, _) => None,
        (Connection::Syncing, Some(shown)) => Some(shown.clone()),
        // The cause is too long for a menu. The window gives it.
        (Connection::Offline, _) => Some(SyncLine { text: "Offline: changes will sync later".into(), signed_in: true }),
        (Connection::SignedOut, _) => Some(SyncLine { text: "Signed out".into(), signed_in: false }),
        _ => Some(SyncLine { text: label(&status.message), signed_in: true }),
    }
}

/// A menu is as wide as its longest item, and takes a single `&` for a mnemonic.
fn label(text: &str) -> String {
    let cut = text.char_indices().nth(LONGEST_LABEL).map(|(end, _)| format!("{}…", &text[..end]));
    cut.as_deref().unwrap_or(text).replace('&', "&&")
}

fn menu(shell: &AppHandle, contents: &Contents) -> tauri::Result<Menu<Wry>> {
    let mut menu = MenuBuilder::new(shell).text("quick", "Quick window").separator();
    for (heading, names) in [("Pinned", &contents.pinned), ("Recent", &contents.recent)] {
        if !names.is_empty() {
            menu = menu.item(&MenuItem::new(shell, heading, false, None::<&str>)?);
            menu = names.iter().fold(menu, |menu, name| menu.text(format!("{PLAYBOOK}{name}"), name)).separator();
        }
    }
    if let Some(SyncLine { text, signed_in }) = &contents.sync {
        menu = menu.item(&MenuItem::new(shell, text, false, None::<&str>)?);
        menu = if *signed_in { menu.text("sync", "Sync now") } else { menu.text("sign-in", "Sign in…") }.separator();
    }
    menu.text("new-chat", "New chat")
        .text("open", "Open Playbooks")
        .text("settings", "Settings")
        .separator()
        .text("quit", "Quit")
        .build()
}

/// The outcome shows in the menu's own line.
fn sync(shell: &AppHandle) {
    let app = shell.state::<Host>().app();
    tauri::async_runtime::spawn(async move {
        if let Err(error) = async { app?.sharing().sync(Caller::User).await }.await {
            tracing::info!(%error, "a sync from the tray failed");
        }
    });
}

fn clicked(shell: &AppHandle, id: &str) {
    match id {
        "quick" => windows::show_quick(shell, None),
        "new-chat" => windows::show_main(shell, Some(Place::Chat { conversation: None })),
        "open" => windows::show_main(shell, None),
        "settings" => windows::show_main(shell, Some(Place::Settings)),
        "sign-in" => windows::show_main(shell, Some(Place::Sharing)),
        "sync" => sync(shell),
        "quit" => windows::ask_to_quit(shell),
        _ => {
            if let Some(name) = id.strip_prefix(PLAYBOOK) {
                windows::show_quick(shell, Some(name.to_owned()));
            }
        }
    }
}

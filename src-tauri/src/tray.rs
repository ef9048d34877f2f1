//! The tray icon and its menu.

use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use playbook_app::{Caller, Connection, RunId, RunStatus, Timestamp};
use tauri::menu::{Menu, MenuBuilder, MenuItem};
use tauri::tray::TrayIconBuilder;
use tauri::{AppHandle, Manager, Wry};

use crate::host::Host;
use crate::windows::{self, Place};

const ID: &str = "playbooks";
/// Starts the id of a playbook's item. No other item's id does.
const PLAYBOOK: &str = "/";
/// The same for a run's item.
const RUN: &str = "run:";
const MOST_RUNS: usize = 8;
const SHOWN_AFTER_END_MS: i64 = 60 * 60 * 1000;
const MOST_PINNED: usize = 15;
const LONGEST_LABEL: usize = 60;
/// At login we may start before the panel does.
const HOST_WAIT_SECONDS: u32 = 10;

#[derive(Default, PartialEq, Eq)]
struct Contents {
    /// Those that are not over, and one that has just ended, each with its line.
    runs: Vec<(RunId, String)>,
    /// The inbox's count.
    waiting: usize,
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
    let mut tray = TrayIconBuilder::with_id(ID).tooltip(tooltip(&contents)).menu(&menu(shell, &contents)?);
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
        tray.set_tooltip(Some(tooltip(&contents)))?;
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
    let runs = shell.state::<Host>().app().and_then(|app| app.runs().current_runs(Caller::User));
    let mut runs = runs.inspect_err(|error| tracing::warn!(%error, "the tray lists no runs")).unwrap_or_default();
    let last_end = runs.iter().filter(|run| run.status == RunStatus::Ended).filter_map(|run| run.ended_at).max();
    let is_recent = |end: Timestamp| Timestamp::now().0 - end.0 < SHOWN_AFTER_END_MS;
    runs.retain(|run| run.ended_at.is_none() || run.ended_at == last_end.filter(|end| is_recent(*end)));
    runs.sort_by_key(|run| (!run.needs_you, run.ended_at.is_some()));
    let inbox = shell.state::<Host>().app().and_then(|app| app.inbox().list(Caller::User));
    let inbox = inbox.inspect_err(|error| tracing::warn!(%error, "the tray has no count")).unwrap_or_default();
    contents.waiting = inbox.iter().filter(|item| item.counts).count();
    for run in runs.into_iter().take(MOST_RUNS) {
        let state = if run.needs_you { "waiting for you" } else { playbook_app::standing(&run) };
        let name = label(if run.label.is_empty() { &run.title } else { &run.label });
        contents.runs.push((run.id, format!("{name}: {state}")));
    }
    contents
}

fn tooltip(contents: &Contents) -> String {
    match contents.waiting {
        0 => "Playbooks".to_owned(),
        count => format!("Playbooks: {count} in your inbox"),
    }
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
    let inbox = if contents.waiting == 0 { "Inbox".to_owned() } else { format!("Inbox ({})", contents.waiting) };
    let mut menu = MenuBuilder::new(shell).text("quick", "Quick window").text("inbox", inbox).separator();
    if !contents.runs.is_empty() {
        menu = menu.item(&MenuItem::new(shell, "Runs", false, None::<&str>)?);
        menu = contents.runs.iter().fold(menu, |menu, (id, line)| menu.text(format!("{RUN}{id}"), line)).separator();
    }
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
        "inbox" => windows::show_main(shell, Some(Place::Inbox)),
        "open" => windows::show_main(shell, None),
        "settings" => windows::show_main(shell, Some(Place::Settings)),
        "sign-in" => windows::show_main(shell, Some(Place::Sharing)),
        "sync" => sync(shell),
        "quit" => windows::ask_to_quit(shell),
        _ => {
            if let Some(name) = id.strip_prefix(PLAYBOOK) {
                windows::show_quick(shell, Some(name.to_owned()));
            } else if let Some(Ok(id)) = id.strip_prefix(RUN).map(|id| serde_json::from_value(id.into())) {
                windows::show_main(shell, Some(Place::Run { id }));
            }
        }
    }
}

//! The tray icon and its menu.

use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use playbook_app::Caller;
use tauri::menu::{Menu, MenuBuilder, MenuItem};
use tauri::tray::TrayIconBuilder;
use tauri::{AppHandle, Manager, Wry};

use crate::host::Host;
use crate::windows::{self, Place};

const ID: &str = "playbooks";
/// Starts the id of a playbook's item. No name holds a slash, so none is taken for another item.
const PLAYBOOK: &str = "/";
const MOST_PINNED: usize = 15;
/// At login we may start before the panel does.
const HOST_WAIT_SECONDS: u32 = 10;

#[derive(Default, PartialEq, Eq)]
struct Names {
    pinned: Vec<String>,
    recent: Vec<String>,
}

/// What the menu lists now. Replacing a menu closes it under the pointer, so that is done only on a change.
struct Listed(Mutex<Names>);

pub fn create(shell: &AppHandle) -> tauri::Result<()> {
    let names = names(shell);
    let mut tray = TrayIconBuilder::with_id(ID).tooltip("Playbooks").menu(&menu(shell, &names)?);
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
    shell.manage(Listed(Mutex::new(names)));
    Ok(())
}

pub fn refresh(shell: &AppHandle) -> tauri::Result<()> {
    let (Some(tray), Some(listed)) = (shell.tray_by_id(ID), shell.try_state::<Listed>()) else { return Ok(()) };
    let names = names(shell);
    let mut listed = listed.0.lock().unwrap_or_else(PoisonError::into_inner);
    if *listed != names {
        tray.set_menu(Some(menu(shell, &names)?))?;
        *listed = names;
    }
    Ok(())
}

/// Whether anything shows the icon. On Linux, making one succeeds even if nothing does.
pub fn has_host() -> bool {
    #[cfg(target_os = "linux")]
    {
        const WATCHER: &str = "org.kde.StatusNotifierWatcher";
        let ask = || {
            let bus = zbus::blocking::connection::Builder::session()?.method_timeout(Duration::from_secs(2)).build()?;
            let (interface, property) = (Some("org.freedesktop.DBus.Properties"), "IsStatusNotifierHostRegistered");
            let reply =
                bus.call_method(Some(WATCHER), "/StatusNotifierWatcher", interface, "Get", &(WATCHER, property))?;
            Ok::<_, zbus::Error>(bool::try_from(reply.body().deserialize::<zbus::zvariant::OwnedValue>()?)?)
        };
        ask().inspect_err(|error| tracing::debug!(%error, "there is no tray host")).unwrap_or(false)
    }
    #[cfg(not(target_os = "linux"))]
    true
}

pub fn show_main_unless_host_appears(shell: AppHandle) {
    std::thread::spawn(move || {
        for _ in 0..HOST_WAIT_SECONDS {
            if has_host() {
                return;
            }
            std::thread::sleep(Duration::from_secs(1));
        }
        windows::show_main(&shell, None);
    });
}

fn names(shell: &AppHandle) -> Names {
    let favourites = shell.state::<Host>().app().and_then(|app| app.favourites(Caller::User));
    let mut names = Names::default();
    for playbook in
        favourites.inspect_err(|error| tracing::warn!(%error, "the tray lists no playbooks")).unwrap_or_default()
    {
        if playbook.pinned { &mut names.pinned } else { &mut names.recent }.push(playbook.name.to_string());
    }
    names.pinned.truncate(MOST_PINNED);
    names
}

fn menu(shell: &AppHandle, names: &Names) -> tauri::Result<Menu<Wry>> {
    let mut menu = MenuBuilder::new(shell).text("quick", "Quick invoke").separator();
    for (heading, names) in [("Pinned", &names.pinned), ("Recent", &names.recent)] {
        if !names.is_empty() {
            menu = menu.item(&MenuItem::new(shell, heading, false, None::<&str>)?);
            menu = names.iter().fold(menu, |menu, name| menu.text(format!("{PLAYBOOK}{name}"), name)).separator();
        }
    }
    menu.text("new-chat", "New chat")
        .text("open", "Open")
        .text("settings", "Settings")
        .separator()
        .text("quit", "Quit")
        .build()
}

fn clicked(shell: &AppHandle, id: &str) {
    match id {
        "quick" => windows::show_quick(shell, None),
        "new-chat" => windows::show_main(shell, Some(Place::Chat { conversation: None })),
        "open" => windows::show_main(shell, None),
        "settings" => windows::show_main(shell, Some(Place::Settings)),
        "quit" => windows::ask_to_quit(shell),
        _ => {
            if let Some(name) = id.strip_prefix(PLAYBOOK) {
                windows::show_quick(shell, Some(name.to_owned()));
            }
        }
    }
}

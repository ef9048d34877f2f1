//! The quick window.

use tauri::{AppHandle, Manager, WebviewWindow, WebviewWindowBuilder, WindowEvent, Wry};
use tokio::sync::OnceCell;

use super::centre::centre;
use super::paste::note_app_in_use;
use super::{QUICK, Requests, raise, window, with};
use crate::events::{self, QuickOpened};

static MADE: OnceCell<()> = OnceCell::const_new();

/// Makes the window, hidden, unless it exists.
pub async fn prepare_quick(shell: &AppHandle) {
    if let Err(error) = MADE.get_or_try_init(|| create(shell.clone())).await {
        tracing::error!(%error, "the quick window was not made");
    }
}

/// `name` is the playbook to start on.
pub fn show_quick(shell: &AppHandle, name: Option<String>) {
    shell.state::<Requests>().open_quick(name);
    let shell = shell.clone();
    tauri::async_runtime::spawn(async move {
        prepare_quick(&shell).await;
        events::emit(&shell, QuickOpened);
        with(&shell, QUICK, |quick| {
            if quick.is_visible()? {
                return raise(quick);
            }
            note_app_in_use(quick);
            centre(quick).and(raise(quick))
        });
    });
}

pub fn hide_quick(shell: &AppHandle) {
    with(shell, QUICK, WebviewWindow::hide);
}

/// WebKitGTK would give the page a process of its own. It shares the main window's, for far less memory.
#[cfg(target_os = "linux")]
async fn create(shell: AppHandle) -> tauri::Result<()> {
    let main = shell.get_webview_window(super::MAIN).ok_or(tauri::Error::WindowNotFound)?;
    let (report, outcome) = tokio::sync::oneshot::channel();
    main.with_webview(move |view| drop(report.send(build(builder(&shell).with_related_view(view.inner())))))?;
    outcome.await.map_err(|_| tauri::Error::WindowNotFound)?
}

/// Not in an event's handler, where making a window deadlocks on Windows.
#[cfg(not(target_os = "linux"))]
async fn create(shell: AppHandle) -> tauri::Result<()> {
    tauri::async_runtime::spawn_blocking(move || build(builder(&shell))).await?
}

fn builder(shell: &AppHandle) -> WebviewWindowBuilder<'_, Wry, AppHandle> {
    let quick = window(shell, QUICK, "quick.html").title("Quick window").inner_size(680.0, 440.0).decorations(false);
    quick.resizable(false).always_on_top(true).skip_taskbar(true).visible_on_all_workspaces(true)
}

fn build(builder: WebviewWindowBuilder<'_, Wry, AppHandle>) -> tauri::Result<()> {
    let quick = builder.build()?;
    let shell = quick.app_handle().clone();
    quick.on_window_event(move |event| match event {
        WindowEvent::CloseRequested { api, .. } => {
            api.prevent_close();
            hide_quick(&shell);
        }
        WindowEvent::Focused(false) => hide_quick(&shell),
        _ => {}
    });
    Ok(())
}

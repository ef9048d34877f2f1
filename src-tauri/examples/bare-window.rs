//! The yardstick for `scripts/bench`: a Tauri app with one hidden, nearly empty window that a hotkey shows.
//! With `--main` it has a second one, which shows at once.

use tauri::http::{HeaderValue, Response, header};
use tauri::{Manager, WebviewUrl, WebviewWindowBuilder};
use tauri_plugin_global_shortcut::{Builder, ShortcutState};

const PAGE: &str = "<!doctype html><body style='background: #fff'><h1>Bare</h1>";

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let hotkey = Builder::new().with_shortcut("CommandOrControl+Shift+Space")?.with_handler(|shell, _, event| {
        let window = shell.get_webview_window("bare").filter(|_| event.state() == ShortcutState::Pressed);
        if let Some(Err(error)) = window.map(|window| window.show().and(window.set_focus())) {
            eprintln!("the window did not show: {error}");
        }
    });
    tauri::Builder::default()
        .plugin(hotkey.build())
        .register_uri_scheme_protocol("bare", |_, _| {
            let mut page = Response::new(PAGE.as_bytes());
            page.headers_mut().insert(header::CONTENT_TYPE, HeaderValue::from_static("text/html"));
            page
        })
        .on_window_event(|window, event| {
            if let tauri::WindowEvent::CloseRequested { api, .. } = event
                && window.hide().is_ok()
            {
                api.prevent_close();
            }
        })
        .setup(|shell| {
            let window = WebviewWindowBuilder::new(shell, "bare", WebviewUrl::CustomProtocol("bare://page".parse()?));
            let window = window.title("Quick window").inner_size(680.0, 440.0).decorations(false).always_on_top(true);
            window.resizable(false).center().visible(false).build()?;
            if std::env::args().any(|argument| argument == "--main") {
                let main = WebviewWindowBuilder::new(shell, "main", WebviewUrl::CustomProtocol("bare://page".parse()?));
                main.title("Playbooks").inner_size(1180.0, 780.0).center().build()?;
            }
            Ok(())
        })
        .run(tauri::generate_context!())?;
    Ok(())
}

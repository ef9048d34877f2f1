//! Putting a hidden window in the middle of the screen that has the pointer.

use tauri::WebviewWindow;

/// GTK forgets the place of a window that hides, and Tauri's own move could come after the window shows.
/// On Wayland the desktop places it.
#[cfg(target_os = "linux")]
pub fn centre(window: &WebviewWindow) -> tauri::Result<()> {
    use gtk::prelude::{DeviceExt, GtkWindowExt, MonitorExt, SeatExt, WidgetExt};

    let centred = window.clone();
    let place = move || {
        let window = centred.gtk_window().ok()?;
        let display = window.display();
        let (_, x, y) = display.default_seat()?.pointer()?.position();
        let (area, (width, height)) = (display.monitor_at_point(x, y)?.workarea(), window.size());
        let (left, top) = (area.x() + (area.width() - width) / 2, area.y() + (area.height() - height) / 2);
        window.move_(left, top);
        // GTK skips a move to the place that it last asked for, even if the user has dragged the window since.
        if let Some(surface) = window.window() {
            surface.move_(left, top);
        }
        Some(())
    };
    window.run_on_main_thread(move || place().unwrap_or_else(|| tracing::warn!("the window was not centred")))
}

#[cfg(not(target_os = "linux"))]
pub fn centre(window: &WebviewWindow) -> tauri::Result<()> {
    // macOS lays its screens out in points, and Tauri gives the pointer in the pixels of the first.
    let in_points = cfg!(target_os = "macos");
    let scale = window.primary_monitor()?.filter(|_| in_points).map_or(1.0, |first| first.scale_factor());
    let pointer = window.cursor_position()?;
    let Some(screen) = window.monitor_from_point(pointer.x / scale, pointer.y / scale)? else { return window.center() };

    let (area, scale) = (screen.work_area(), screen.scale_factor());
    let size = window.outer_size()?.to_logical::<f64>(window.scale_factor()?).to_physical::<f64>(scale);
    let corner = tauri::PhysicalPosition::new(
        f64::from(area.position.x) + (f64::from(area.size.width) - size.width) / 2.0,
        f64::from(area.position.y) + (f64::from(area.size.height) - size.height) / 2.0,
    );
    if in_points { window.set_position(corner.to_logical::<f64>(scale)) } else { window.set_position(corner) }
}

/// Whether anything shows a tray icon. On Linux, making one succeeds even if nothing does.
pub fn has_tray_host() -> bool {
    #[cfg(target_os = "linux")]
    {
        const WATCHER: &str = "org.kde.StatusNotifierWatcher";
        let ask = || {
            let bus = zbus::blocking::connection::Builder::session()?
                .method_timeout(std::time::Duration::from_secs(2))
                .build()?;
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

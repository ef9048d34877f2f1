use std::{io, net::SocketAddr, time::Duration};

use axum::serve::ListenerExt;
use playbook_server::{Error, Result, Server};
use tokio::{
    net::{TcpListener, TcpSocket},
    sync::oneshot,
};
use tracing_subscriber::{EnvFilter, filter::LevelFilter};

use crate::args::Serve;

/// For requests under way at a shutdown. systemd waits 90 seconds, and Kubernetes 30.
const GRACE: Duration = Duration::from_secs(25);
/// Room for every client of a team to reconnect at once.
const BACKLOG: u32 = 4096;

pub async fn run(database: &str, options: Serve) -> Result<()> {
    let filter = EnvFilter::builder().with_default_directive(LevelFilter::INFO.into()).from_env_lossy();
    let logs = tracing_subscriber::fmt().json().flatten_event(true).with_span_list(false);
    logs.with_env_filter(filter).with_writer(io::stderr).init();

    let address = options.listen;
    let failed = |error: io::Error| Error::Settings(format!("Cannot listen on {address}: {error}."));
    let server = Server::open(database, options.into_settings()).await?;
    server.load_catalog().await?;
    // Only so that the log tells of an identity provider that cannot be used before a user finds out.
    tokio::spawn({
        let server = server.clone();
        async move { server.info().await }
    });
    let stop = stop_signal().map_err(|error| Error::Internal(format!("Cannot listen for signals: {error}.")))?;
    let listener = listen(address).map_err(failed)?;
    tracing::info!(address = %listener.local_addr().map_err(failed)?, version = env!("CARGO_PKG_VERSION"), "listening");

    let listener = listener.tap_io(|stream| {
        if let Err(error) = stream.set_nodelay(true) {
            tracing::debug!(%error, "replies on this connection may be delayed");
        }
    });
    let (stopping, stopped) = oneshot::channel::<()>();
    let service = server.router().into_make_service_with_connect_info::<SocketAddr>();
    let serving = axum::serve(listener, service).with_graceful_shutdown(async { drop(stopped.await) });
    let deadline = async {
        stop.await;
        tracing::info!("stopping");
        drop(stopping);
        tokio::time::sleep(GRACE).await;
    };
    tokio::select! {
        served = serving.into_future() => served.map_err(failed)?,
        () = deadline => tracing::warn!("some requests did not finish in time"),
    }
    tracing::info!("stopped");
    Ok(())
}

fn listen(address: SocketAddr) -> io::Result<TcpListener> {
    let socket = if address.is_ipv4() { TcpSocket::new_v4() } else { TcpSocket::new_v6() }?;
    // On Windows this would let a second server take the port.
    socket.set_reuseaddr(cfg!(unix))?;
    socket.bind(address)?;
    socket.listen(BACKLOG)
}

/// Listens from the call on, not from the first poll, so that an early signal is not fatal.
#[cfg(unix)]
fn stop_signal() -> io::Result<impl Future<Output = ()>> {
    use tokio::signal::unix::{SignalKind, signal};

    let (mut terminate, mut interrupt) = (signal(SignalKind::terminate())?, signal(SignalKind::interrupt())?);
    Ok(async move {
        tokio::select! {
            _ = terminate.recv() => {}
            _ = interrupt.recv() => {}
        }
    })
}

#[cfg(windows)]
fn stop_signal() -> io::Result<impl Future<Output = ()>> {
    let mut interrupt = tokio::signal::windows::ctrl_c()?;
    Ok(async move {
        interrupt.recv().await;
    })
}

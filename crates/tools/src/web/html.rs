//! A page as the text that a reader sees.

use std::io::{self, Read};
use std::time::{Duration, Instant};

use playbook_agent::ToolError;
use tokio::sync::oneshot;

const WIDTH: usize = 200;
/// Parsing takes time by the square of how deeply elements nest.
const MOST_TIME: Duration = Duration::from_secs(20);
/// The page's tree is walked and freed by recursion, and the page chooses its depth.
const STACK_BYTES: usize = 256 * 1024 * 1024;

pub(super) async fn readable(html: String) -> Result<String, ToolError> {
    let failure = |cause: &dyn std::fmt::Display| ToolError(format!("The page could not be made readable: {cause}."));
    let (sender, receiver) = oneshot::channel();
    let thread = std::thread::Builder::new().name("html".into()).stack_size(STACK_BYTES);
    // Nobody listens if the turn was stopped.
    thread.spawn(move || drop(sender.send(render(&html)))).map_err(|error| failure(&error))?;
    receiver.await.map_err(|_| failure(&"the converter hit a bug"))?.map_err(|error| failure(&error))
}

fn render(html: &str) -> Result<String, html2text::Error> {
    let plain = || html2text::config::plain().no_link_wrapping();
    let page = plain().parse_html(Timed { rest: html.as_bytes(), deadline: Instant::now() + MOST_TIME })?;
    // A table with too many columns still reads as one cell a line.
    let render =
        |config: html2text::config::Config<_>| config.render_to_string(config.dom_to_render_tree(&page)?, WIDTH);
    render(plain()).or_else(|_| render(plain().raw_mode(true)))
}

struct Timed<'a> {
    rest: &'a [u8],
    deadline: Instant,
}

impl Read for Timed<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if Instant::now() > self.deadline { Err(io::ErrorKind::TimedOut.into()) } else { self.rest.read(buffer) }
    }
}

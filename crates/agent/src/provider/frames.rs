//! Splits a response into the texts of its events.

use std::future::ready;

use eventsource_stream::{EventStreamError, Eventsource};
use futures_util::stream::{self, BoxStream};
use futures_util::{Stream, StreamExt, TryStreamExt};
use reqwest::Response;
use reqwest::header::CONTENT_TYPE;

use super::fault::cause;
use crate::ModelError;

const LONGEST_LINE: usize = 16 * 1024 * 1024;
/// With the frame around each token, which is some fifty times its size.
const MOST_BYTES: usize = 64 * 1024 * 1024;

#[derive(Clone, Copy)]
pub(super) enum Framing {
    ServerSentEvents,
    JsonLines,
}

/// An error is the reason why the stream broke off.
type Frames = BoxStream<'static, Result<String, String>>;

pub(super) fn read(response: Response, framing: Framing) -> Result<Frames, ModelError> {
    let content_type = response.headers().get(CONTENT_TYPE).and_then(|value| value.to_str().ok()).unwrap_or_default();
    if content_type.starts_with("text/html") {
        return Err(ModelError::Malformed("it is a web page".to_owned()));
    }
    let frames = match framing {
        Framing::JsonLines => lines(response).boxed(),
        // Some gateways ignore `stream`, and answer in one piece.
        Framing::ServerSentEvents if content_type.starts_with("application/json") => {
            stream::once(lines(response).try_collect::<String>()).boxed()
        }
        // The blank line completes a last event that the server left open.
        Framing::ServerSentEvents => (lines(response).chain(stream::once(ready(Ok("\n".to_owned())))).eventsource())
            .map_ok(|event| event.data)
            .map_err(|error| match error {
                EventStreamError::Transport(cause) => cause,
                other => other.to_string(),
            })
            .boxed(),
    };
    Ok(frames.try_filter(|frame| ready(!frame.trim().is_empty())).boxed())
}

/// Whole lines, each ending in a newline. A byte order mark is removed: the event parser panics on one.
pub(super) fn lines(response: Response) -> impl Stream<Item = Result<String, String>> {
    stream::try_unfold((response, Vec::new(), 0), |(mut response, mut buffer, before)| async move {
        if before > MOST_BYTES {
            return Err(format!("the server sent more than {} MiB", MOST_BYTES >> 20));
        }
        let mut searched = 0;
        let end = loop {
            if let Some(at) = buffer[searched..].iter().position(|&byte| byte == b'\n') {
                break searched + at;
            }
            searched = buffer.len();
            if searched > LONGEST_LINE {
                return Err("the server sent a line without an end".to_owned());
            }
            match response.chunk().await.map_err(|error| format!("the connection was lost ({})", cause(&error)))? {
                Some(chunk) => buffer.extend_from_slice(&chunk),
                None if buffer.is_empty() => return Ok(None),
                None => buffer.push(b'\n'),
            }
        };
        let line = String::from_utf8_lossy(&buffer[..=end]).trim_start_matches('\u{feff}').to_owned();
        buffer.drain(..=end);
        Ok(Some((line, (response, buffer, before + end + 1))))
    })
}

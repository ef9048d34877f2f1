//! A web page and its pictures in one MIME message.

use mail_parser::{MessageParser, MimeHeaders};

use crate::{Document, Error, Result, html};

pub(crate) fn is_one(start: &[u8]) -> bool {
    let text = String::from_utf8_lossy(start).to_ascii_lowercase();
    let mut headers = text.trim_start_matches('\u{feff}').lines().take_while(|line| !line.is_empty());
    let starts_as_mail = headers.clone().next().is_some_and(|first| {
        first.split_once(':').is_some_and(|(name, _)| name.bytes().all(|b| b.is_ascii_alphabetic() || b == b'-'))
    });
    starts_as_mail && headers.any(|line| line.starts_with("content-type: multipart/related"))
}

pub(crate) fn read(bytes: &[u8]) -> Result<Document> {
    let damaged = |cause: &str| Error::Damaged("web page", cause.to_owned());
    let message = MessageParser::default().parse(bytes).ok_or_else(|| damaged("it has no parts"))?;
    let page = message.parts.iter().find(|part| part.is_text_html()).ok_or_else(|| damaged("it has no page in it"))?;
    if message.parts.iter().any(|part| part.is_encoding_problem) {
        return Err(damaged("a part of it is not whole"));
    }
    let parts = message.parts.iter().flat_map(|part| {
        let addresses = [part.content_location().map(str::to_owned), part.content_id().map(|id| format!("cid:{id}"))];
        addresses.into_iter().flatten().map(|address| (address, part.contents().to_vec()))
    });
    html::read(page.text_contents().unwrap_or_default(), parts.collect())
}

use serde_json::{Value, json};

/// What the server does with one chat request.
#[derive(Debug, Clone)]
pub struct Answer {
    pub(crate) status: u16,
    pub(crate) headers: Vec<(String, String)>,
    pub(crate) body: Body,
    pub(crate) ending: Ending,
}

#[derive(Debug, Clone, Default)]
pub(crate) struct Reply {
    pub thought: Option<String>,
    pub text: String,
    /// Each a tool's name, and its arguments as text.
    pub calls: Vec<(String, String)>,
    /// Input and output.
    pub tokens: Option<[u32; 2]>,
}

#[derive(Debug, Clone)]
pub(crate) enum Body {
    /// In the protocol of the request.
    Reply(Reply),
    Raw {
        content_type: String,
        text: String,
    },
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Ending {
    Whole,
    Length,
    Error,
    Early,
    Cut,
    Stall,
}

impl Answer {
    pub fn text(text: &str) -> Self {
        Self::new(Body::Reply(Reply { text: text.to_owned(), ..Reply::default() }))
    }

    pub fn call(tool: &str, arguments: Value) -> Self {
        Self::text("").and_call(tool, &arguments.to_string())
    }

    /// An error response with `message` in the usual JSON.
    pub fn status(status: u16, message: &str) -> Self {
        Self::error(status, json!({"message": message}))
    }

    pub fn error(status: u16, error: Value) -> Self {
        Self { status, ..Self::raw("application/json", &json!({"error": error}).to_string()) }
    }

    /// These exact bytes, whatever the protocol.
    pub fn raw(content_type: &str, text: &str) -> Self {
        Self::new(Body::Raw { content_type: content_type.to_owned(), text: text.to_owned() })
    }

    /// Adds a tool call, whose arguments need not be JSON.
    pub fn and_call(mut self, tool: &str, arguments: &str) -> Self {
        self.reply().calls.push((tool.to_owned(), arguments.to_owned()));
        self
    }

    /// Reasons first, in the manner of the service.
    pub fn thinking(mut self, thought: &str) -> Self {
        self.reply().thought = Some(thought.to_owned());
        self
    }

    pub fn header(mut self, name: &str, value: &str) -> Self {
        self.headers.push((name.to_owned(), value.to_owned()));
        self
    }

    /// Reports these token counts. Otherwise the server reports none.
    pub fn costing(mut self, input: u32, output: u32) -> Self {
        self.reply().tokens = Some([input, output]);
        self
    }

    /// Ends by saying that the model ran out of tokens.
    pub fn at_length_limit(self) -> Self {
        Self { ending: Ending::Length, ..self }
    }

    /// Ends with an error event.
    pub fn then_error(self) -> Self {
        Self { ending: Ending::Error, ..self }
    }

    /// Ends the HTTP response properly, but without the protocol's last event.
    pub fn then_end_early(self) -> Self {
        Self { ending: Ending::Early, ..self }
    }

    /// Drops the connection in the middle of the response.
    pub fn then_cut(self) -> Self {
        Self { ending: Ending::Cut, ..self }
    }

    /// Falls silent until the client hangs up.
    pub fn then_stall(self) -> Self {
        Self { ending: Ending::Stall, ..self }
    }

    fn new(body: Body) -> Self {
        Self { status: 200, headers: Vec::new(), body, ending: Ending::Whole }
    }

    fn reply(&mut self) -> &mut Reply {
        let Body::Reply(reply) = &mut self.body else { panic!("a raw answer has no parts") };
        reply
    }

    pub(crate) fn raw_text(&self) -> &str {
        if let Body::Raw { text, .. } = &self.body { text } else { "" }
    }
}

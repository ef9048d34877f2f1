//! YAML with every scalar left as text, and with nesting and alias expansion bounded.

use std::collections::HashMap;

use saphyr_parser::{Event, Parser, ScalarStyle, Span, StrInput};

use super::Fault;
use crate::{Error, Result, limits};

/// What the values of one frontmatter may weigh, in bytes of text plus [`NODE_WEIGHT`] a node.
/// Nothing within the size limit reaches it without aliases.
const WEIGHT_LIMIT: usize = 4 << 20;
const NODE_WEIGHT: usize = 16;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Value {
    Text(String),
    List(Vec<Value>),
    Map(Vec<(String, Value)>),
}

impl Value {
    /// As one string: a list of words with commas, anything deeper as JSON.
    pub fn flatten(&self) -> String {
        match self {
            Self::Text(text) => text.trim().to_owned(),
            Self::List(items) if items.iter().all(|item| matches!(item, Self::Text(text) if !text.contains(','))) => {
                items.iter().map(Self::flatten).collect::<Vec<_>>().join(", ")
            }
            _ => self.json().to_string(),
        }
    }

    fn json(&self) -> serde_json::Value {
        match self {
            Self::Text(text) => text.as_str().into(),
            Self::List(items) => items.iter().map(Self::json).collect(),
            Self::Map(pairs) => pairs.iter().map(|(key, value)| (key.clone(), value.json())).collect(),
        }
    }
}

/// How a value was written, which decides whether its source or its YAML meaning is the free text.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Form {
    /// Bare words or brackets.
    Plain,
    /// Quoted, or using YAML's aliases or tags on purpose.
    Explicit,
    /// After `|` or `>`, where `#` starts no comment.
    Block,
}

/// A value that remembers where and how each of its parts was written.
#[derive(Clone)]
pub(crate) struct Node {
    pub shape: Shape,
    pub form: Form,
    /// From 0.
    pub line: usize,
    height: usize,
}

#[derive(Clone)]
pub(crate) enum Shape {
    Text(String),
    List(Vec<Node>),
    Map(Vec<Pair>),
}

impl Node {
    pub fn value(&self) -> Value {
        match &self.shape {
            Shape::Text(text) => Value::Text(text.clone()),
            Shape::List(items) => Value::List(items.iter().map(Self::value).collect()),
            Shape::Map(pairs) => Value::Map(pairs.iter().map(|pair| (pair.key.clone(), pair.node.value())).collect()),
        }
    }
}

#[derive(Clone)]
pub(crate) struct Pair {
    pub key: String,
    /// From 0.
    pub line: usize,
    pub node: Node,
}

enum Stop {
    Invalid(Fault),
    Refused(Error),
}

/// Reads the pieces of one frontmatter against one budget.
#[derive(Default)]
pub(super) struct Reader {
    weight: usize,
}

impl Reader {
    /// The outer error is a limit, which refuses the file. The inner one is invalid YAML, which does not.
    pub fn mapping(&mut self, source: &str) -> Result<Result<Vec<Pair>, Fault>> {
        let mut document = Document {
            source,
            parser: Parser::new_from_str(source),
            anchors: HashMap::new(),
            weight: &mut self.weight,
        };
        match document.root() {
            Ok(pairs) => Ok(Ok(pairs)),
            Err(Stop::Invalid(fault)) => Ok(Err(fault)),
            Err(Stop::Refused(error)) => Err(error),
        }
    }
}

struct Document<'a> {
    source: &'a str,
    parser: Parser<'a, StrInput<'a>>,
    anchors: HashMap<usize, (Node, usize)>,
    weight: &'a mut usize,
}

impl<'a> Document<'a> {
    fn root(&mut self) -> Result<Vec<Pair>, Stop> {
        let mut pairs = None;
        loop {
            match self.next()? {
                (Event::StreamStart | Event::DocumentStart(_) | Event::DocumentEnd, _) => {}
                (Event::StreamEnd, _) => return Ok(pairs.unwrap_or_default()),
                (Event::MappingStart(..), _) if pairs.is_none() => pairs = Some(self.pairs(1)?),
                (_, span) => return Err(invalid(span.start.line(), "expected lines of the form key: value")),
            }
        }
    }

    fn next(&mut self) -> Result<(Event<'a>, Span), Stop> {
        let next = self.parser.next_event().unwrap_or(Ok((Event::StreamEnd, Span::default())));
        next.map_err(|error| invalid(error.marker().line(), error.info()))
    }

    fn pairs(&mut self, depth: usize) -> Result<Vec<Pair>, Stop> {
        let mut pairs = Vec::new();
        loop {
            let (event, span) = self.next()?;
            if event == Event::MappingEnd {
                return Ok(pairs);
            }
            // Unquoted `{{x}}` is a map as a key. Refusing it keeps the text as written.
            let Shape::Text(key) = self.node((event, span), depth)?.shape else {
                return Err(invalid(span.start.line(), "a key must be text"));
            };
            // Text copied from a web page is indented with no-break spaces, which YAML takes for letters,
            // as it does all white space but its own four.
            if key.starts_with(|c: char| c.is_whitespace() && !" \t\r\n".contains(c)) {
                return Err(invalid(span.start.line(), "the indentation is not plain spaces"));
            }
            let value = self.next()?;
            pairs.push(Pair { key, line: span.start.line().saturating_sub(1), node: self.node(value, depth)? });
        }
    }

    fn node(&mut self, (event, span): (Event<'a>, Span), depth: usize) -> Result<Node, Stop> {
        within_depth(depth)?;
        let (before, line) = (*self.weight, span.start.line().saturating_sub(1));
        self.spend(NODE_WEIGHT)?;
        let (node, anchor) = match event {
            Event::Alias(id) => {
                let Some((node, weight)) = self.anchors.get(&id).cloned() else {
                    return Err(invalid(span.start.line(), "an alias refers to itself"));
                };
                within_depth(depth + node.height)?;
                self.spend(weight)?;
                (Node { form: Form::Explicit, ..node }, 0)
            }
            Event::Scalar(text, style, anchor, tag) => {
                self.spend(text.len())?;
                // `&more` and `!important` start prose more often than they are YAML.
                let deliberate =
                    tag.is_some_and(|tag| tag.is_yaml_core_schema()) || anchor > 0 && self.source.contains(" *");
                let form = match style {
                    ScalarStyle::Literal | ScalarStyle::Folded => Form::Block,
                    ScalarStyle::Plain if !deliberate => Form::Plain,
                    _ => Form::Explicit,
                };
                (Node { shape: Shape::Text(text.into_owned()), form, line, height: 0 }, anchor)
            }
            Event::SequenceStart(anchor, _) => (self.list(depth + 1, line)?, anchor),
            Event::MappingStart(anchor, _) => {
                let pairs = self.pairs(depth + 1)?;
                let height = pairs.iter().map(|pair| pair.node.height + 1).max().unwrap_or(0);
                (Node { shape: Shape::Map(pairs), form: Form::Plain, line, height }, anchor)
            }
            _ => return Err(invalid(span.start.line(), "expected a value")),
        };
        if anchor > 0 {
            self.anchors.insert(anchor, (node.clone(), *self.weight - before));
        }
        Ok(node)
    }

    fn list(&mut self, depth: usize, line: usize) -> Result<Node, Stop> {
        let (mut items, mut height) = (Vec::new(), 0);
        loop {
            let next = self.next()?;
            if next.0 == Event::SequenceEnd {
                return Ok(Node { shape: Shape::List(items), form: Form::Plain, line, height });
            }
            let item = self.node(next, depth)?;
            height = height.max(item.height + 1);
            items.push(item);
        }
    }

    fn spend(&mut self, weight: usize) -> Result<(), Stop> {
        *self.weight += weight;
        if *self.weight > WEIGHT_LIMIT { Err(Stop::Refused(Error::AliasExpansion)) } else { Ok(()) }
    }
}

fn within_depth(depth: usize) -> Result<(), Stop> {
    if depth > limits::DEPTH {
        let error = Error::TooMany {
            what: "The settings block at the top of SKILL.md",
            limit: limits::DEPTH,
            unit: "levels of nesting",
        };
        return Err(Stop::Refused(error));
    }
    Ok(())
}

fn invalid(line: usize, reason: &str) -> Stop {
    Stop::Invalid(Fault { line: line.saturating_sub(1), reason: reason.to_owned() })
}

//! What a turn has used, and the caps that stop it.

use std::collections::HashSet;
use std::fmt;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use playbook_code::Code;
use tokio::time::Instant;

use crate::{Tariff, Tokens};

const WARN_AT_PERCENT: u64 = 80;
const CLOCK_TICK: Duration = Duration::from_millis(100);

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Caps {
    pub tool_calls: u32,
    pub seconds: u32,
    pub meter: Meter,
    /// The user has chosen to go past the day's cap.
    pub past_day_cap: bool,
    /// Longer output reaches the model as an excerpt.
    pub output_chars: usize,
}

/// How a model's use is measured, with its caps for a turn and a day.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Meter {
    Cents {
        tariff: Tariff,
        turn: u32,
        day: u32,
    },
    /// For a server whose price is not known. Tokens that it reads from its cache do not count.
    Tokens {
        turn: u32,
        day: u32,
    },
    Free,
}

/// What counts against a day's caps.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Cost {
    pub micro_dollars: u64,
    /// Those with no known price.
    pub tokens: u64,
}

/// One cap, with its size.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Cap {
    ToolCalls(u32),
    Seconds(u32),
    TurnCents(u32),
    DayCents(u32),
    TurnTokens(u32),
    DayTokens(u32),
}

impl Cap {
    pub fn code(self) -> Code {
        match self {
            Self::ToolCalls(_) => Code::CapToolCalls,
            Self::Seconds(_) => Code::CapTime,
            Self::TurnCents(_) => Code::CapTurnCost,
            Self::DayCents(_) => Code::CapDayCost,
            Self::TurnTokens(_) => Code::CapTurnTokens,
            Self::DayTokens(_) => Code::CapDayTokens,
        }
    }

    /// In calls, tokens, milliseconds or micro-dollars.
    fn size(self) -> u64 {
        match self {
            Self::ToolCalls(count) | Self::TurnTokens(count) | Self::DayTokens(count) => count.into(),
            Self::Seconds(seconds) => u64::from(seconds) * 1000,
            Self::TurnCents(cents) | Self::DayCents(cents) => u64::from(cents) * 10_000,
        }
    }
}

impl fmt::Display for Cap {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::ToolCalls(1) => write!(f, "the limit of 1 tool call for one reply"),
            Self::ToolCalls(calls) => write!(f, "the limit of {calls} tool calls for one reply"),
            Self::Seconds(seconds) => write!(f, "the time limit of {seconds} s for one reply"),
            Self::TurnCents(cents) => write!(f, "the cost limit of ${}.{:02} for one reply", cents / 100, cents % 100),
            Self::DayCents(cents) => write!(f, "today's cost limit of ${}.{:02}", cents / 100, cents % 100),
            Self::TurnTokens(tokens) => {
                write!(f, "the limit of {tokens} tokens for one reply from a model with no known price")
            }
            Self::DayTokens(tokens) => write!(f, "today's limit of {tokens} tokens for models with no known price"),
        }
    }
}

/// What a turn has used so far.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Spent {
    pub input_tokens: u64,
    /// Those of the input that the model had read before.
    pub cached_tokens: u64,
    pub output_tokens: u64,
    /// Some of the tokens were not counted by the provider.
    pub estimated: bool,
    pub micro_dollars: Option<u64>,
    /// Without the time spent waiting for the user.
    pub millis: u64,
}

pub struct Budget {
    pub(crate) caps: Caps,
    state: Mutex<State>,
}

struct State {
    spent: Spent,
    calls: u32,
    /// The time before `running_since`.
    banked: Duration,
    running_since: Option<Instant>,
    warned: HashSet<Cap>,
}

/// Takes a warning for the user.
pub(crate) type Warn<'a> = &'a (dyn Fn(String) + Sync);

impl Budget {
    /// Starts the clock.
    pub fn new(caps: Caps) -> Self {
        let spent = Spent { micro_dollars: matches!(caps.meter, Meter::Cents { .. }).then_some(0), ..Spent::default() };
        let running_since = Some(Instant::now());
        let state = State { spent, calls: 0, banked: Duration::ZERO, running_since, warned: HashSet::new() };
        Self { caps, state: Mutex::new(state) }
    }

    /// Counts what the turn had used before it was parked.
    pub fn carry_on(&self, spent: Spent, calls: u32) {
        let mut state = self.lock();
        let micro_dollars = state.spent.micro_dollars.map(|_| spent.micro_dollars.unwrap_or(0));
        (state.spent, state.calls) = (Spent { micro_dollars, ..spent }, calls);
        state.banked = Duration::from_millis(spent.millis);
    }

    pub fn spent(&self) -> Spent {
        let state = self.lock();
        let time = state.banked + state.running_since.map(|since| since.elapsed()).unwrap_or_default();
        Spent { millis: time.as_millis().try_into().unwrap_or(u64::MAX), ..state.spent }
    }

    /// Counts one reply, and returns its cost.
    pub(crate) fn add_reply(&self, tokens: Tokens, estimated: bool) -> Cost {
        let cost = match self.caps.meter {
            Meter::Cents { tariff, .. } => Cost { micro_dollars: tariff.of(tokens), tokens: 0 },
            Meter::Tokens { .. } => {
                let tokens = [tokens.input, tokens.cache_write, tokens.output].map(u64::from).iter().sum();
                Cost { micro_dollars: 0, tokens }
            }
            Meter::Free => Cost::default(),
        };
        let spent = &mut self.lock().spent;
        spent.input_tokens += [tokens.input, tokens.cache_read, tokens.cache_write].map(u64::from).iter().sum::<u64>();
        spent.cached_tokens += u64::from(tokens.cache_read);
        spent.output_tokens += u64::from(tokens.output);
        spent.estimated |= estimated;
        spent.micro_dollars = spent.micro_dollars.map(|sum| sum.saturating_add(cost.micro_dollars));
        cost
    }

    /// Counts a call that is about to be made, unless there have been enough.
    pub(crate) fn add_call(&self, warn: Warn) -> Result<(), Cap> {
        let (cap, made) = (Cap::ToolCalls(self.caps.tool_calls), self.lock().calls);
        if made >= self.caps.tool_calls {
            return Err(cap);
        }
        self.lock().calls += 1;
        self.warn_if_near(cap, (made + 1).into(), warn);
        Ok(())
    }

    /// `today` is the cost of all of today's turns, this one included.
    pub(crate) fn check_cost(&self, today: Cost, warn: Warn) -> Result<(), Cap> {
        let Spent { input_tokens, cached_tokens, output_tokens, micro_dollars, .. } = self.spent();
        let caps = match self.caps.meter {
            Meter::Cents { turn, day, .. } => {
                [(Cap::DayCents(day), today.micro_dollars), (Cap::TurnCents(turn), micro_dollars.unwrap_or(0))]
            }
            Meter::Tokens { turn, day } => [
                (Cap::DayTokens(day), today.tokens),
                (Cap::TurnTokens(turn), input_tokens - cached_tokens + output_tokens),
            ],
            Meter::Free => return Ok(()),
        };
        caps.into_iter().skip(self.caps.past_day_cap.into()).try_for_each(|(cap, used)| self.check(cap, used, warn))
    }

    pub(crate) async fn time_runs_out(&self, warn: Warn<'_>) -> Cap {
        loop {
            if let Err(cap) = self.check(Cap::Seconds(self.caps.seconds), self.spent().millis, warn) {
                return cap;
            }
            tokio::time::sleep(CLOCK_TICK).await;
        }
    }

    /// Stops the clock for as long as the result lives.
    pub(crate) fn pause(&self) -> Paused<'_> {
        let mut state = self.lock();
        let ran = state.running_since.take().map(|since| since.elapsed());
        state.banked += ran.unwrap_or_default();
        Paused(self)
    }

    fn check(&self, cap: Cap, used: u64, warn: Warn) -> Result<(), Cap> {
        if used >= cap.size() {
            return Err(cap);
        }
        self.warn_if_near(cap, used, warn);
        Ok(())
    }

    fn warn_if_near(&self, cap: Cap, used: u64, warn: Warn) {
        if used * 100 >= cap.size() * WARN_AT_PERCENT && self.lock().warned.insert(cap) {
            warn(format!("{WARN_AT_PERCENT}% of {cap} is used."));
        }
    }

    /// The state is a few counters, which no panic can leave at odds with each other.
    fn lock(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

pub(crate) struct Paused<'a>(&'a Budget);

impl Drop for Paused<'_> {
    fn drop(&mut self) {
        self.0.lock().running_since.get_or_insert_with(Instant::now);
    }
}

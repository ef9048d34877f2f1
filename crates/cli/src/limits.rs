//! `playbook limits`: the caps on a turn and a day, and the model's price.

use playbook_app::Caller::User;
use playbook_app::{App, Limits, Price, Result, SpentToday};
use serde_json::json;

use crate::output::{Outcome, Output};

const MICRO: f64 = 1e6;

#[derive(clap::Args)]
pub struct Args {
    /// The most tool calls for one reply
    #[arg(long)]
    tool_calls: Option<u32>,
    /// The most seconds for one reply, not counting time spent waiting for you
    #[arg(long)]
    seconds: Option<u32>,
    /// The most that one reply may cost, in US cents
    #[arg(long)]
    turn_cents: Option<u32>,
    /// The most to spend in a day, in US cents
    #[arg(long)]
    day_cents: Option<u32>,
    /// The most tokens for one reply, for a model with no known price
    #[arg(long)]
    turn_tokens: Option<u32>,
    /// The most tokens in a day, for models with no known price
    #[arg(long)]
    day_tokens: Option<u32>,
    /// How much of a tool's output the model gets. Longer output is cut to its start, end and errors
    #[arg(long)]
    output_chars: Option<u32>,
    /// The model's price in dollars for a million input and output tokens, such as 3/15
    #[arg(long, value_name = "IN/OUT", value_parser = price)]
    price: Option<Price>,
}

pub fn run(app: &App, output: Output, args: &Args) -> Result<Outcome> {
    let old = app.engine().limits(User)?;
    let limits = Limits {
        tool_calls: args.tool_calls.unwrap_or(old.tool_calls),
        seconds: args.seconds.unwrap_or(old.seconds),
        turn_cents: args.turn_cents.unwrap_or(old.turn_cents),
        day_cents: args.day_cents.unwrap_or(old.day_cents),
        turn_tokens: args.turn_tokens.unwrap_or(old.turn_tokens),
        day_tokens: args.day_tokens.unwrap_or(old.day_tokens),
        output_chars: args.output_chars.unwrap_or(old.output_chars),
        price: args.price.or(old.price),
    };
    if limits != old {
        app.engine().save_limits(User, limits)?;
    }
    let today = app.engine().spent_today(User)?;
    output.result(&json!({"limits": limits, "spentToday": today.micro_dollars, "tokensToday": today.tokens}), || {
        describe(limits, today)
    })
}

fn describe(limits: Limits, today: SpentToday) -> String {
    let Limits { tool_calls, seconds, turn_cents, day_cents, turn_tokens, day_tokens, output_chars, price } = limits;
    let dollars = |micro: u64| micro as f64 / MICRO;
    let (turn, day, spent) =
        (f64::from(turn_cents) / 100.0, f64::from(day_cents) / 100.0, dollars(today.micro_dollars));
    let price = price.map_or_else(
        || "not known, so the limits on tokens apply. Set it with --price".to_owned(),
        |price| format!("${} in and ${} out, for a million tokens", dollars(price.input), dollars(price.output)),
    );
    format!(
        "A reply: {tool_calls} tool calls, {seconds} s, ${turn:.2}\nA day:   ${day:.2}, of which ${spent:.2} is spent\n\
         Tokens:  {turn_tokens} a reply and {day_tokens} a day where no price is known, of which {} are used\n\
         Output:  {output_chars} characters from each tool\nPrice:   {price}",
        today.tokens
    )
}

fn price(text: &str) -> Result<Price, &'static str> {
    let micro = |part: &str| {
        let dollars = part.trim().parse::<f64>().ok().filter(|dollars| dollars.is_finite() && *dollars >= 0.0)?;
        Some((dollars * MICRO).round() as u64)
    };
    let price = text.split_once('/').and_then(|(a, b)| Some(Price { input: micro(a)?, output: micro(b)? }));
    price.ok_or("give two amounts in dollars, such as 0.25/2")
}

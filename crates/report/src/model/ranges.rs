//! What the measures found, in plain sentences: those of the featured pair, and the range of each over the board.

use pegsol_analyzer::{Count, Field, Measures, Subject};

use super::{
    checked::CheckedAnalysis,
    fields,
    quantity::{Quantity, Scalar},
    words::listed,
};
use crate::text::with_noun;

/// Odds better than one in this many games read better as a percentage.
const FEW_GAMES: f64 = 10.0;
/// Past this many games, a float no longer holds every digit.
const MOST_EXACT_GAMES: f64 = 1e15;

/// The odds have a sentence of their own, and the winning positions are in that of the featured pair.
pub fn of(checked: &CheckedAnalysis<'_>) -> Vec<String> {
    let leads = [
        (Field::Shortest, "Shortest solutions take", "move"),
        (Field::Solutions, "Solvable pairs have", "solution"),
        (Field::Reachable, "Play can reach", "position"),
    ];
    let mut sentences = vec![featured(checked), fewest_moves(checked)];
    sentences.extend(leads.map(|(field, lead, noun)| range(checked, field, lead, |n| with_noun(n, noun))));
    sentences.push(odds(checked));
    for field in fields::scalars(std::slice::from_ref(checked)).filter(|&field| !Measures::all().gives(field)) {
        sentences.push(range(checked, field, &format!("{}:", field.title()), Scalar::to_string));
    }
    sentences.into_iter().flatten().collect()
}

/// The least and the greatest exact value of a field, each with whose it is.
struct Range {
    least: (String, Scalar),
    most: (String, Scalar),
    known: usize,
    /// A sentence to follow, if the field is not known for all.
    caveat: String,
}

impl Range {
    fn of(checked: &CheckedAnalysis<'_>, field: Field) -> Option<Self> {
        let all = fields::quantities(checked, field);
        let exact = || all.iter().filter_map(|(name, quantity)| Some((name.clone(), quantity.exact()?.clone())));
        let (known, noun) = (exact().count(), if field.subject() == Subject::Start { "start" } else { "pair" });
        let caveat = format!(" That is known for only {known} of {}.", checked.counted_distinct(all.len(), noun));
        Some(Self {
            least: exact().reduce(|a, b| if b.1 < a.1 { b } else { a })?,
            most: exact().reduce(|a, b| if b.1 > a.1 { b } else { a })?,
            known,
            caveat: if known < all.len() { caveat } else { String::new() },
        })
    }
}

/// Such as `Longest sweep: from 5 (a1 → a1) to 9 (c5 → a1).`
fn range(checked: &CheckedAnalysis<'_>, field: Field, lead: &str, text: impl Fn(&Scalar) -> String) -> Option<String> {
    let Range { least: (first, least), most: (last, most), known, caveat } = Range::of(checked, field)?;
    let span = match known {
        // The sentence of the featured pair has said it.
        1 if caveat.is_empty() && matches!(field, Field::Shortest | Field::Solutions) => return None,
        _ if least != most => format!("from {} ({first}) to {} ({last})", text(&least), text(&most)),
        1 => format!("{} ({first})", text(&least)),
        _ => format!("{} ({first} and {} more)", text(&least), known - 1),
    };
    Some(format!("{lead} {span}.{caveat}"))
}

/// Such as `18 moves`, `13 to 15 moves` or `at least 13 moves`. `None` if nothing is known.
fn amount(quantity: &Quantity, noun: &str) -> Option<String> {
    let number = quantity.to_string().replace('≥', "at least").replace('≤', "at most");
    quantity.is_number().then(|| with_noun(number, noun))
}

fn featured(checked: &CheckedAnalysis<'_>) -> Option<String> {
    let pair = Some(checked.featured()).filter(|pair| pair.is_solvable())?;
    let facts = [
        amount(&pair.quantity(Field::Solutions), "solution"),
        amount(&pair.quantity(Field::Winning), "winning position"),
        amount(&pair.quantity(Field::Shortest), "move").map(|moves| format!("a shortest solution of {moves}")),
    ];
    let facts: Vec<_> = facts.into_iter().flatten().collect();
    (!facts.is_empty()).then(|| format!("The game {} has {}.", checked.pair_name(pair), listed(facts)))
}

/// The board's minimum, where some pairs have only bounds and so their [`range`] may not show it.
fn fewest_moves(checked: &CheckedAnalysis<'_>) -> Option<String> {
    let all = fields::quantities(checked, Field::Shortest);
    let bounded = all.iter().filter(|(_, quantity)| matches!(quantity, Quantity::Bounded { .. })).count();
    let moves =
        amount(&fields::board_extreme(checked, Field::Shortest), "move").filter(|_| bounded > 0 && all.len() > 1)?;
    Some(format!(
        "The shortest solution of any pair takes {moves}. For {bounded} of {}, only bounds are proved.",
        checked.counted_distinct(all.len(), "pair")
    ))
}

fn odds(checked: &CheckedAnalysis<'_>) -> Option<String> {
    let Range { most: (pair, odds), known, caveat, .. } = Range::of(checked, Field::Odds)?;
    let chance = match odds.to_f64().recip() {
        games if !(1.0..f64::MAX).contains(&games) => return None,
        games if games < FEW_GAMES => format!("{:.0}% of games", odds.to_f64() * 100.0),
        games if games < MOST_EXACT_GAMES => {
            format!("about one game in {}", Count::from(games.round() as u64).grouped())
        }
        games => format!("about one game in {games:.2e}"),
    };
    Some(format!("Random play wins {pair} in {chance}{}.{caveat}", if known > 1 { ", the best odds" } else { "" }))
}

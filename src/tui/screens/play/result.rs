//! How a game ended, in the screen's words.

use crate::engine::Outcome;
use crate::play::{Player, View};
use crate::tui::notice::{Notice, Tone};
use crate::wording;

pub fn notice(view: &View) -> Notice {
    let game = view.game();
    let (outcome, tone) = match game.outcome() {
        None => ("This game is forfeited.".to_owned(), Tone::Plain),
        Some(Outcome::Tied) => ("Game tied: no winner.".to_owned(), Tone::Result),
        Some(Outcome::Won(mark)) => match (&game.players[mark], game.humans()) {
            // A child takes "I won" in the colour of good news for her own win.
            (Player::Computer(_), 1) => ("The computer wins.".to_owned(), Tone::Beaten(mark)),
            (winner, _) if winner.is_you() => ("You won!".to_owned(), Tone::Result),
            (winner, _) if game.resigned.is_some() => {
                (format!("{winner} wins by resignation."), Tone::Result)
            }
            (winner, 1) => (format!("You won, {winner}!"), Tone::Result),
            (winner, _) => (format!("{winner} wins!"), Tone::Result),
        },
    };
    let champions = view.contest().and_then(|contest| wording::champions(&contest.tournament.champions()));
    let parts: Vec<_> =
        [Some(outcome), wording::winning_sum(&game.position), champions].into_iter().flatten().collect();
    let next = view
        .contest()
        .and_then(|contest| Some(wording::pairing(&contest.tournament, contest.upcoming().next()?)));
    Notice { aside: next.map(|next| format!("Next: {next}.")), ..Notice::new(parts.join(" "), tone) }
}

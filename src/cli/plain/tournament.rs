//! A tournament, line by line.

use anyhow::Result;

use super::console::Reply;
use super::{Plain, Turn};
use crate::play::{Command, Entry, Refusal, Tournament, TournamentError};
use crate::wording::{self, tables};

pub const WORDS: &str = "table, later, withdraw NAME, add NAME";

impl Plain<'_> {
    pub fn run_tournament(&mut self) -> Result<()> {
        self.start();
        if let Some(tournament) = self.tournament() {
            self.console.say(tables::tournament_title(&tournament))?;
        }
        while let Some(contest) =
            self.session.view().contest().filter(|contest| !contest.tournament.is_over())
        {
            if !contest.is_open() {
                // Another copy has had a hand in the round.
                self.session.apply(Command::NewGame)?;
                self.pass_news_on();
                continue;
            }
            let (game, opener) = (&contest.game, contest.game.board().opener());
            let [first, second] =
                [opener, opener.other()].map(|mark| format!("{} ({mark})", game.players[mark]));
            let (number, games) = (contest.game_number(), contest.tournament.scheduled());
            self.console.say(format!("Game {number} of {games}: {first} v {second}"))?;
            match self.play_game()? {
                Turn::Quit => return Ok(()),
                Turn::Taken => {
                    self.announce()?;
                    if !self.wants_next_game()? {
                        return Ok(());
                    }
                }
                Turn::Displaced => {}
            }
        }
        let Some(tournament) = self.tournament() else { return Ok(()) };
        self.console.say(wording::printed_table(&tournament).join("\n"))?;
        Ok(self.console.say(wording::champions(&tournament.champions()).unwrap_or_default())?)
    }

    fn tournament(&self) -> Option<Tournament> {
        self.session.view().contest().map(|contest| contest.tournament.clone())
    }

    /// Puts the next game on the board if there is one. Returns false if the players leave.
    fn wants_next_game(&mut self) -> Result<bool> {
        let mut announced = None;
        while let Some(tournament) = self.tournament()
            && let Some(next) = tournament.waiting().next()
        {
            if announced.replace(next.game) != Some(next.game) {
                self.console.say(format!("Next up: {}.", wording::pairing(&tournament, next)))?;
            }
            let Some(reply) = self.console.ask("Next game? ")? else { return Ok(false) };
            match reply.word.as_str() {
                "y" | "yes" => return Ok(self.session.apply(Command::NewGame).map(|()| true)?),
                "n" | "no" | "q" | "quit" => return Ok(false),
                _ => {
                    let answer =
                        self.manage(&reply).unwrap_or_else(|| format!("Please answer y, {WORDS} or quit."));
                    self.console.say(answer)?;
                }
            }
        }
        Ok(true)
    }

    /// Carries out one of the words that run a tournament, and says how it went. `None` if it is not one.
    pub(super) fn manage(&mut self, reply: &Reply) -> Option<String> {
        let tournament = self.tournament()?;
        let outcome = match reply.word.as_str() {
            "table" | "score" => return Some(wording::printed_table(&tournament).join("\n")),
            "later" => {
                let next = tournament.next_pairing().map(|next| wording::pairing(&tournament, next));
                self.session
                    .apply(Command::Postpone)
                    .map(|()| format!("{} is put off.", next.unwrap_or_default()))
            }
            "withdraw" => entrant_called(&tournament, &reply.rest).and_then(|entrant| {
                self.session.apply(Command::Withdraw(entrant))?;
                Ok(format!("{} has withdrawn.", tournament.entrants[entrant].player))
            }),
            "add" => reply.rest.parse::<Entry>().map_err(Refusal::from).and_then(|entry| {
                self.session.apply(Command::Enter(entry.clone()))?;
                Ok(format!("{entry} is in."))
            }),
            _ => return None,
        };
        self.pass_news_on();
        Some(outcome.unwrap_or_else(wording::sentence))
    }
}

fn entrant_called(tournament: &Tournament, name: &str) -> Result<usize, Refusal> {
    Ok(tournament.entrant_called(&name.parse()?).ok_or(TournamentError::NoSuchEntrant)?)
}

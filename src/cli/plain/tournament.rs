//! A tournament, line by line.

use anyhow::{Result, anyhow, bail};

use super::console::TypedLine;
use super::{Plain, TurnEnd};
use crate::play::{Command, Fixture, Player, Refusal, Tournament, TournamentChange, TournamentError};
use crate::wording::{list, sentence, tables, tournament as words};

pub const WORDS: &str = "table, round, play NAME, result A beat B, result A tied B, reopen A v B, later, withdraw NAME, add NAME, end";

impl Plain<'_> {
    pub fn run_tournament(&mut self) -> Result<()> {
        self.print_warnings();
        self.console.say(tables::tournament_title(&self.tournament()?))?;
        loop {
            while !self.tournament()?.is_over() {
                let goes_on = match self.has_game_to_play() || self.take_next_game() {
                    true => self.play_tournament_game()?,
                    false => self.wants_next_game()?,
                };
                if !goes_on {
                    return Ok(());
                }
            }
            let tournament = self.tournament()?;
            self.console.say(words::printed_table(&tournament).join("\n"))?;
            self.console.say(words::champions(&tournament).unwrap_or_default())?;
            if !self.wants_correction()? {
                return Ok(());
            }
        }
    }

    fn tournament(&self) -> Result<Tournament, Refusal> {
        self.session.view().tournament.clone().ok_or(Refusal::NoTournament)
    }

    fn has_game_to_play(&self) -> bool {
        self.session.view().fixture().is_some_and(Fixture::is_open)
    }

    fn next_game(&self) -> Option<Fixture> {
        self.session.view().next_fixture().cloned()
    }

    /// Returns false if every open game is another window's.
    fn take_next_game(&mut self) -> bool {
        self.session.refresh();
        while let Some(next) = self.next_game() {
            match self.session.apply(Command::PlayFixture { id: next.id, is_forced: false }) {
                Ok(()) => return true,
                // Another window was quicker, which the view now shows.
                Err(_) if self.next_game().as_ref() != Some(&next) => {}
                Err(_) => break,
            }
        }
        false
    }

    /// Returns false if the players leave.
    fn play_tournament_game(&mut self) -> Result<bool> {
        let (tournament, game) = (self.tournament()?, &self.session.view().game);
        let [first, second] = game.board().marks().map(|mark| format!("{} ({mark})", game.players[mark]));
        self.console.say(format!(
            "Game {} of {}: {first} v {second}",
            tournament.played() + 1,
            tournament.scheduled()
        ))?;
        match self.play_game()? {
            TurnEnd::Quit => Ok(false),
            TurnEnd::Displaced => Ok(true),
            TurnEnd::Taken => {
                self.announce()?;
                self.wants_next_game()
            }
        }
    }

    /// Takes the organiser's words until there is a game to play or the tournament is over. Returns false if the
    /// players leave.
    fn wants_next_game(&mut self) -> Result<bool> {
        let mut announced = None;
        while !self.tournament()?.is_over() && !self.has_game_to_play() {
            let next = self.next_game();
            if announced.replace(next.as_ref().map(|next| next.id)) != Some(next.as_ref().map(|next| next.id))
            {
                self.console.say(match next {
                    Some(next) => format!("Next up: {}.", words::pairing(&self.tournament()?, &next)),
                    None => "Other windows are playing the rest of this round.".to_owned(),
                })?;
            }
            let Some(reply) = self.ask("Next game? ")? else { return Ok(false) };
            match reply.word.as_str() {
                "y" | "yes" => return Ok(true),
                "n" | "no" | "q" | "quit" => return Ok(false),
                _ => {
                    let answer =
                        self.organise(&reply).unwrap_or_else(|| format!("Please answer y, {WORDS} or quit."));
                    self.console.say(answer)?;
                }
            }
        }
        Ok(true)
    }

    /// Gives someone at a terminal the chance to reopen the result that ended the tournament. Returns whether they did.
    fn wants_correction(&mut self) -> Result<bool> {
        while self.console.is_interactive() && self.tournament()?.is_over() {
            let reply = self.ask("Type reopen A v B to correct a result, or Enter to finish. ")?;
            let Some(answer) = reply.and_then(|reply| self.organise(&reply)) else { break };
            self.console.say(answer)?;
        }
        Ok(!self.tournament()?.is_over())
    }

    /// Carries out one of the words that run a tournament, and says how it went. `None` if it is not one.
    pub(super) fn organise(&mut self, reply: &TypedLine) -> Option<String> {
        self.session.view().tournament.as_ref()?;
        let word: fn(&mut Self, &Tournament, &str) -> Result<String> = match reply.word.as_str() {
            "table" | "score" => |_, tournament, _| Ok(words::printed_table(tournament).join("\n")),
            "round" => Self::round,
            "play" => Self::play_entrant,
            "result" => Self::enter_result,
            "reopen" => Self::reopen,
            "later" => Self::postpone,
            "withdraw" => Self::withdraw,
            "add" => Self::add,
            "end" => Self::end,
            _ => return None,
        };
        self.session.refresh();
        let answer = word(self, &self.tournament().ok()?, &reply.rest);
        self.print_warnings();
        Some(answer.unwrap_or_else(sentence))
    }

    fn change(&mut self, change: TournamentChange) -> Result<(), Refusal> {
        self.session.apply(Command::Organise(change))
    }

    fn round(&mut self, tournament: &Tournament, _: &str) -> Result<String> {
        let view = self.session.view();
        Ok(words::printed_round(tournament, |fixture| view.is_played_elsewhere(fixture)).join("\n"))
    }

    fn play_entrant(&mut self, tournament: &Tournament, name: &str) -> Result<String> {
        let entrant = entrant_called(tournament, name)?;
        let fixture = tournament.open_fixtures().find(|fixture| fixture.has_entrant(entrant));
        let fixture =
            fixture.ok_or_else(|| anyhow!("{} has no game to play now", tournament.player(entrant)))?;
        let is_forced = self.session.view().is_taken(fixture);
        if is_forced && !self.agrees(&format!("{} ", words::elsewhere_question(tournament, fixture)))? {
            return Ok("It is left to that window.".to_owned());
        }
        self.session.apply(Command::PlayFixture { id: fixture.id, is_forced })?;
        Ok(format!("{} is on the board.", words::pairing(tournament, fixture)))
    }

    fn enter_result(&mut self, tournament: &Tournament, text: &str) -> Result<String> {
        let (entrants, verb) =
            two_entrants(tournament, text, &["beat", "tied"], "result Ada beat Ben, or result Ada tied Ben")?;
        let [first, second] = entrants.map(|entrant| tournament.player(entrant));
        let fixture = tournament.open_fixtures().find(|fixture| fixture.is_between(entrants));
        let fixture =
            fixture.ok_or_else(|| anyhow!("{first} and {second} have no open game with each other"))?;
        let decision = fixture.decision_for((verb == "beat").then_some(entrants[0]));
        self.change(TournamentChange::Decide(fixture.id, decision))?;
        Ok(format!("Entered: {first} {verb} {second}."))
    }

    fn reopen(&mut self, tournament: &Tournament, text: &str) -> Result<String> {
        let (entrants, _) = two_entrants(tournament, text, &["v", "vs", "v.", "vs."], "reopen Ada v Ben")?;
        let theirs = tournament.fixtures.iter().filter(|fixture| fixture.is_between(entrants));
        // The forfeits of games that they had yet to play are no later than a game that they did play.
        let latest = theirs
            .filter(|fixture| !fixture.is_open())
            .max_by_key(|fixture| (fixture.is_played(), fixture.round));
        let latest = latest.ok_or(TournamentError::NoResult)?;
        self.change(TournamentChange::Reopen(latest.id))?;
        Ok(format!("Reopened: {}.", words::result(tournament, latest)))
    }

    /// Puts off the next pairing that has no game under way.
    fn postpone(&mut self, tournament: &Tournament, _: &str) -> Result<String> {
        let view = self.session.view();
        let is_begun = |next: &Fixture| {
            tournament.fixtures.iter().any(|game| game.is_under_way() && game.is_same_pairing(next))
        };
        let mut candidates = self.next_game().into_iter().chain(view.free_fixtures().cloned());
        let next = candidates.find(|next| !is_begun(next)).ok_or(TournamentError::NothingElse)?;
        let is_on_board = view.fixture().is_some_and(|fixture| fixture.is_same_pairing(&next));
        drop(candidates);
        self.change(TournamentChange::Postpone(next.id))?;
        if is_on_board {
            self.session.apply(Command::NewGame)?;
        }
        Ok(format!("{} is put off.", words::pairing(tournament, &next)))
    }

    fn withdraw(&mut self, tournament: &Tournament, name: &str) -> Result<String> {
        let entrant = entrant_called(tournament, name)?;
        self.change(TournamentChange::Withdraw(entrant))?;
        Ok(format!("{} has withdrawn.", tournament.player(entrant)))
    }

    fn add(&mut self, _: &Tournament, name: &str) -> Result<String> {
        let player: Player = name.parse()?;
        self.change(TournamentChange::Enter(player.clone()))?;
        Ok(format!("{player} is in."))
    }

    fn end(&mut self, tournament: &Tournament, _: &str) -> Result<String> {
        tournament.check_unfinished()?;
        let round = tournament.last_complete_round()?;
        if !self.agrees(&format!("{} ", words::end_question(tournament, round)))? {
            return Ok("The tournament goes on.".to_owned());
        }
        self.change(TournamentChange::End(round))?;
        Ok(format!("The tournament has ended after round {round}."))
    }
}

/// The entrant with this name, or else the only one whose name has these words in it, such as a first name.
pub fn entrant_called(tournament: &Tournament, name: &str) -> Result<usize> {
    let asked: Player = name.parse()?;
    let words = |player: &Player| format!(" {} ", player.key().replace(',', ""));
    let is_meant = |&entrant: &usize| words(tournament.player(entrant)).contains(&words(&asked));
    let meant: Vec<_> = (0..tournament.entrants.len()).filter(is_meant).collect();
    let namesake = meant.iter().find(|&&entrant| tournament.player(entrant).key() == asked.key());
    match (namesake, &meant[..]) {
        (Some(&entrant), _) | (_, &[entrant]) => Ok(entrant),
        (_, []) => bail!("{}: {asked}", TournamentError::NoSuchEntrant),
        _ => bail!("{asked} could be {}", list(meant.iter().map(|&each| tournament.player(each)), "or")),
    }
}

/// Reads two entrants' names with one of some words between them. A name may itself have such a word in it.
fn two_entrants(
    tournament: &Tournament,
    text: &str,
    between: &[&'static str],
    example: &str,
) -> Result<([usize; 2], &'static str)> {
    let words: Vec<_> = text.split(' ').collect();
    let mut error = anyhow!("type it as in: {example}");
    for (at, word) in words.iter().enumerate() {
        let Some(verb) = between.iter().find(|verb| verb.eq_ignore_ascii_case(word)) else { continue };
        match [&words[..at], &words[at + 1..]].map(|name| entrant_called(tournament, &name.join(" "))) {
            [Ok(first), Ok(second)] if first != second => return Ok(([first, second], verb)),
            [Err(wrong), _] | [_, Err(wrong)] => error = wrong,
            _ => {}
        }
    }
    Err(error)
}

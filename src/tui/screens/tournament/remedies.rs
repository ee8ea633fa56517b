//! What can be done about a mishap in the tournament that is on the board.

use crate::engine::Mark;
use crate::play::{Act, Command, Contest, Entry, Person, View};
use crate::store::Session;
use crate::tui::screens::Effect;
use crate::tui::screens::menu::Menu;
use crate::tui::screens::prompt::Prompt;
use crate::wording;

type Item = (String, Vec<Effect>);

/// The ways out of a game that is not going to be finished as it stands.
pub fn for_game(view: &View, contest: &Contest) -> Menu {
    let (game, tournament) = (&contest.game, &contest.tournament);
    let mut items = Vec::new();
    if view.allows(Act::TakeBack).is_ok() {
        items.push(("Take back the last move".to_owned(), take_back(view)));
    }
    if view.allows(Act::Postpone).is_ok()
        && tournament.next_pairing().is_some_and(|next| next.game == game.id)
    {
        items.push(("Play this pairing later".to_owned(), postpone(contest)));
    }
    let marks = [game.board().opener(), game.board().opener().other()];
    items.extend(marks.into_iter().filter_map(|mark| resignation(view, mark)));
    let entrants = marks.into_iter().filter_map(|mark| tournament.entrant_of(game.players[mark].id()));
    items.extend(entrants.map(|entrant| coming_or_going(contest, entrant)));
    Menu::new(format!("{} v {}", game.opener(), game.replier()), items)
}

pub fn for_entrant(session: &Session, contest: &Contest, entrant: usize) -> Menu {
    let (view, player) = (session.view(), &contest.tournament.entrants[entrant].player);
    let correction = || ("Correct the name".to_owned(), vec![correct_name(session, contest, entrant)]);
    let mut items = Vec::from_iter(player.is_human().then(correction));
    items.extend(contest.game.mark_of(player.id()).and_then(|mark| resignation(view, mark)));
    items.extend(view.allows(Act::ComeOrGo(entrant)).ok().map(|()| coming_or_going(contest, entrant)));
    Menu::new(player.to_string(), items)
}

/// A mistyped name may be that of someone else, whose other games must stay theirs.
pub fn correct_name(session: &Session, contest: &Contest, entrant: usize) -> Effect {
    let player = &contest.tournament.entrants[entrant].player;
    let has_history = |person: &&Person| {
        session.read(|database| database.has_other_history(person.id, contest.tournament.id)).unwrap_or(true)
    };
    let Some(person) = player.person().filter(has_history).cloned() else {
        return Prompt::for_renaming(player);
    };
    let (title, old) = (format!("Rename {player}"), player.to_string());
    Effect::open(Prompt::new(title, "Only this tournament's games follow.", &old, move |text, _| {
        let name = Person::read_name(text)?;
        let command = match name.resembles(person.name.as_str()) {
            true => Command::Rename(person.clone(), name),
            false => Command::Replace(entrant, name),
        };
        Ok(vec![Effect::Do(command), Effect::Close])
    }))
}

fn resignation(view: &View, mark: Mark) -> Option<Item> {
    let player = &view.game().players[mark];
    let effects = vec![Effect::Do(Command::Resign(mark)), Effect::CloseAll];
    (player.is_human() && view.allows(Act::Play).is_ok())
        .then(|| (format!("Resign for {player} ({mark})"), effects))
}

/// Withdraws an entrant, or takes back one who has withdrawn.
pub fn coming_or_going(contest: &Contest, entrant: usize) -> Item {
    let (player, has_left) =
        (&contest.tournament.entrants[entrant].player, contest.tournament.entrants[entrant].withdrawn);
    if has_left {
        return (format!("Bring {player} back"), enter(Entry::from(player)));
    }
    let effects = [Effect::Do(Command::Withdraw(entrant)), Effect::tell(format!("{player} has withdrawn."))];
    (format!("Withdraw {player}"), vec![Effect::ask(format!("Withdraw {player}? (y/n)"), effects)])
}

pub fn add() -> Prompt {
    Prompt::new("Add a late entrant", "Results so far stand.", "", |text, _| {
        let mut effects = enter(text.parse()?);
        effects.insert(1, Effect::Close);
        Ok(effects)
    })
}

fn enter(entry: Entry) -> Vec<Effect> {
    let news = Effect::tell(format!("{entry} is in."));
    vec![Effect::Do(Command::Enter(entry)), news]
}

pub fn postpone(contest: &Contest) -> Vec<Effect> {
    let next = contest.tournament.next_pairing().map(|next| wording::pairing(&contest.tournament, next));
    vec![Effect::Do(Command::Postpone), Effect::tell(format!("{} is put off.", next.unwrap_or_default()))]
}

pub fn take_back(view: &View) -> Vec<Effect> {
    let ask = |()| {
        Effect::ask("Do both agree to take it back? (y/n)", [Effect::Do(Command::TakeBack), Effect::CloseAll])
    };
    vec![view.allows(Act::TakeBack).map_or_else(Effect::refuse, ask)]
}

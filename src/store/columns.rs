//! How the game's own types go into columns, and come back.

use jiff::Timestamp;
use rusqlite::types::{Assign, FromSql, FromSqlError, FromSqlResult, ToSql, ValueRef};

use crate::engine::{Mark, Name, Numbering};
use crate::play::{Decision, Id, PlayerId};

/// A moment, as nanoseconds since 1970.
pub struct Time(pub Timestamp);

impl ToSql for Time {
    fn to_sql(&self, column: Assign) -> rusqlite::Result<()> {
        (self.0.as_nanosecond().clamp(i64::MIN.into(), i64::MAX.into()) as i64).to_sql(column)
    }
}

impl FromSql for Time {
    fn column_result(value: ValueRef) -> FromSqlResult<Time> {
        Timestamp::from_nanosecond(value.as_i64()?.into()).map(Time).map_err(FromSqlError::other)
    }
}

impl ToSql for Id {
    fn to_sql(&self, column: Assign) -> rusqlite::Result<()> {
        self.0.cast_signed().to_sql(column)
    }
}

impl FromSql for Id {
    fn column_result(value: ValueRef) -> FromSqlResult<Id> {
        Ok(Id(value.as_i64()?.cast_unsigned()))
    }
}

impl ToSql for PlayerId {
    fn to_sql(&self, column: Assign) -> rusqlite::Result<()> {
        match self {
            PlayerId::Human(id) => id.to_sql(column),
            PlayerId::Computer(level) => level.name().to_sql(column),
        }
    }
}

impl FromSql for PlayerId {
    fn column_result(value: ValueRef) -> FromSqlResult<PlayerId> {
        let Ok(name) = value.as_str() else { return Id::column_result(value).map(PlayerId::Human) };
        name.parse().map(PlayerId::Computer).map_err(FromSqlError::other)
    }
}

impl ToSql for Name {
    fn to_sql(&self, column: Assign) -> rusqlite::Result<()> {
        self.as_str().to_sql(column)
    }
}

impl FromSql for Name {
    fn column_result(value: ValueRef) -> FromSqlResult<Name> {
        Ok(Name::shortened(value.as_str()?))
    }
}

/// Stores each value of an enum as a word.
macro_rules! as_words {
    ($type:ty, $words:expr) => {
        impl ToSql for $type {
            fn to_sql(&self, column: Assign) -> rusqlite::Result<()> {
                $words.into_iter().find(|(value, _)| value == self).map(|(_, word)| word).to_sql(column)
            }
        }

        impl FromSql for $type {
            fn column_result(column: ValueRef) -> FromSqlResult<$type> {
                let found = $words.into_iter().find(|&(_, word)| column == ValueRef::from(word));
                found.map(|(value, _)| value).ok_or(FromSqlError::InvalidType)
            }
        }
    };
}

const DECISIONS: [(Decision, &str); 6] = [
    (Decision::OpenerWon, "opener won"),
    (Decision::ReplierWon, "replier won"),
    (Decision::Tied, "tied"),
    (Decision::Forfeited([true, false]), "opener forfeited"),
    (Decision::Forfeited([false, true]), "replier forfeited"),
    (Decision::Forfeited([true, true]), "both forfeited"),
];

as_words!(Decision, DECISIONS);
as_words!(Mark, [(Mark::X, "X"), (Mark::O, "O")]);
as_words!(Numbering, [(Numbering::Reading, "reading"), (Numbering::Magic, "magic")]);

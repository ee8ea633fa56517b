//! How the game's own types go into columns, and come back.

use anyhow::Result;
use jiff::Timestamp;
use rusqlite::types::{Assign, FromSql, FromSqlError, FromSqlResult, ToSql, ValueRef};
use rusqlite::{Connection, OptionalExtension, Params, Row};

use crate::engine::{Mark, Name, Numbering};
use crate::play::{Id, Person, PlayerId};
use crate::solver::Level;

/// Statements that are prepared once for each connection.
pub trait Cached {
    /// Returns how many rows it changed.
    fn run(&self, sql: &str, params: impl Params) -> Result<usize>;

    fn row<T>(
        &self,
        sql: &str,
        params: impl Params,
        read: impl FnOnce(&Row) -> rusqlite::Result<T>,
    ) -> Result<Option<T>>;

    fn rows<T>(&self, sql: &str, params: impl Params, read: impl FnMut(&Row) -> Result<T>) -> Result<Vec<T>>;

    /// The first column of the first row, unless that is null.
    fn value<T: FromSql>(&self, sql: &str, params: impl Params) -> Result<Option<T>> {
        Ok(self.row(sql, params, |row| row.get(0))?.flatten())
    }

    /// Whoever has this id, or has taken it over in a merger.
    fn person(&self, id: Id) -> Result<Option<Person>> {
        let sql = "SELECT id, name FROM person WHERE id = (SELECT coalesce(merged_into, id) FROM person WHERE id = ?)";
        self.row(sql, [id], read_person)
    }

    fn person_called(&self, name: &Name) -> Result<Option<Person>> {
        self.row("SELECT id, name FROM person WHERE key = ?", [name.key()], read_person)
    }

    /// Whether two people have played each other, or entered the same tournament.
    fn have_met(&self, one: Id, other: Id) -> Result<bool> {
        let sql =
            "SELECT 1 FROM entrant a JOIN entrant b USING (tournament) WHERE a.player = ?1 AND b.player = ?2
                   UNION ALL SELECT 1 FROM game WHERE (x = ?1 AND o = ?2) OR (x = ?2 AND o = ?1)";
        Ok(self.value::<bool>(sql, [one, other])?.is_some())
    }

    fn setting<T: serde::de::DeserializeOwned>(&self, key: &str) -> Result<Option<T>> {
        self.value::<String>("SELECT value FROM setting WHERE key = ?", [key])?
            .map(|text| from_json(&text))
            .transpose()
    }
}

impl Cached for Connection {
    fn run(&self, sql: &str, params: impl Params) -> Result<usize> {
        Ok(self.prepare_cached(sql)?.execute(params)?)
    }

    fn row<T>(
        &self,
        sql: &str,
        params: impl Params,
        read: impl FnOnce(&Row) -> rusqlite::Result<T>,
    ) -> Result<Option<T>> {
        Ok(self.prepare_cached(sql)?.query_row(params, read).optional()?)
    }

    fn rows<T>(&self, sql: &str, params: impl Params, read: impl FnMut(&Row) -> Result<T>) -> Result<Vec<T>> {
        self.prepare_cached(sql)?.query_and_then(params, read)?.collect()
    }
}

fn read_person(row: &Row) -> rusqlite::Result<Person> {
    Ok(Person { id: row.get(0)?, name: row.get(1)? })
}

pub fn from_json<T: serde::de::DeserializeOwned>(text: &str) -> Result<T> {
    Ok(serde_json::from_str(text).map_err(|_| super::Nonsense)?)
}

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
        let level = Level::ALL.into_iter().find(|level| level.name() == name);
        level.map(PlayerId::Computer).ok_or(FromSqlError::InvalidType)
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
    ($type:ident { $($value:ident => $word:literal),+ }) => {
        impl ToSql for $type {
            fn to_sql(&self, column: Assign) -> rusqlite::Result<()> {
                match self { $($type::$value => $word.to_sql(column)),+ }
            }
        }

        impl FromSql for $type {
            fn column_result(value: ValueRef) -> FromSqlResult<$type> {
                match value.as_str()? {
                    $($word => Ok($type::$value),)+
                    _ => Err(FromSqlError::InvalidType),
                }
            }
        }
    };
}

as_words!(Mark { X => "X", O => "O" });
as_words!(Numbering { Reading => "reading", Magic => "magic" });

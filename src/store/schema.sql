-- Format version 3. docs/saved-data.md describes it.

CREATE TABLE person (
    id INTEGER PRIMARY KEY,
    name TEXT NOT NULL,
    -- The name without its case or Unicode form. Null once merged, which frees the name.
    key TEXT UNIQUE,
    merged_into INTEGER
) STRICT;

-- The whole board, so that a game outlives the file that its board came from.
CREATE TABLE board (
    id INTEGER PRIMARY KEY,
    name TEXT NOT NULL,
    k INTEGER NOT NULL,
    opens TEXT NOT NULL,
    numbering TEXT NOT NULL,
    picture TEXT NOT NULL,
    UNIQUE (name, k, opens, numbering, picture)
) STRICT;

-- A board's settings, and the games to come back to on it. `opened` is a counter, or -1 for a board that
-- has been taken off the list of recent ones.
CREATE TABLE board_state (
    board INTEGER PRIMARY KEY,
    opened INTEGER NOT NULL,
    setup TEXT,
    casual INTEGER,
    practice INTEGER,
    waiting TEXT NOT NULL
) STRICT;
CREATE INDEX board_state_opened ON board_state (opened);

CREATE TABLE game (
    number INTEGER PRIMARY KEY,
    id INTEGER NOT NULL UNIQUE,
    board INTEGER NOT NULL,
    -- A player is a person's id, or the name of a level.
    x ANY NOT NULL,
    o ANY NOT NULL,
    moves TEXT NOT NULL,
    resigned TEXT,
    assisted INTEGER NOT NULL,
    time INTEGER NOT NULL,
    practice INTEGER NOT NULL,
    tournament INTEGER,
    -- Once a game other than practice is over: its place in the order of those, and the winning mark.
    finished INTEGER,
    winner TEXT,
    -- Whether a tournament's organiser has taken its result away.
    reopened INTEGER NOT NULL
) STRICT;
CREATE INDEX game_by_finish ON game (finished, reopened, board, x, o, winner) WHERE finished IS NOT NULL;
CREATE INDEX game_by_players ON game (board, x, o, finished) WHERE finished IS NOT NULL AND NOT reopened;

CREATE TABLE fresh_start (
    after_finished INTEGER PRIMARY KEY
) STRICT;

-- A count of the games since the last fresh start, so that a long record does not slow the game down. Only the
-- triggers below write to it. A tie's winner is empty.
CREATE TABLE running_score (
    board INTEGER NOT NULL,
    x ANY NOT NULL,
    o ANY NOT NULL,
    winner TEXT NOT NULL,
    games INTEGER NOT NULL,
    PRIMARY KEY (board, x, o, winner)
) STRICT, WITHOUT ROWID;

CREATE VIEW running_game AS
SELECT number, board, x, o, coalesce(winner, '') AS winner FROM game
WHERE NOT reopened AND finished > (SELECT coalesce(max(after_finished), 0) FROM fresh_start);

CREATE TRIGGER count_new_game AFTER INSERT ON game BEGIN
    INSERT INTO running_score SELECT board, x, o, winner, 1 FROM running_game WHERE number = new.number
    ON CONFLICT DO UPDATE SET games = games + 1;
END;
CREATE TRIGGER count_changed_game AFTER UPDATE OF board, x, o, finished, winner, reopened ON game BEGIN
    INSERT INTO running_score SELECT board, x, o, winner, 1 FROM running_game WHERE number = new.number
    ON CONFLICT DO UPDATE SET games = games + 1;
END;
CREATE TRIGGER discount_changed_game BEFORE UPDATE OF board, x, o, finished, winner, reopened ON game BEGIN
    UPDATE running_score SET games = games - 1
    WHERE (board, x, o, winner) = (SELECT board, x, o, winner FROM running_game WHERE number = old.number);
END;
CREATE TRIGGER discount_deleted_game BEFORE DELETE ON game BEGIN
    UPDATE running_score SET games = games - 1
    WHERE (board, x, o, winner) = (SELECT board, x, o, winner FROM running_game WHERE number = old.number);
END;
CREATE TRIGGER start_afresh AFTER INSERT ON fresh_start BEGIN
    DELETE FROM running_score;
END;

CREATE TABLE tournament (
    number INTEGER PRIMARY KEY,
    id INTEGER NOT NULL UNIQUE,
    board INTEGER NOT NULL,
    games_a_pairing INTEGER NOT NULL,
    -- Null for a round-robin.
    swiss_rounds INTEGER,
    started INTEGER NOT NULL,
    -- A counter: the greatest is the tournament that was played in or changed last.
    touched INTEGER NOT NULL,
    over INTEGER NOT NULL,
    was_ended INTEGER NOT NULL
) STRICT;
CREATE INDEX tournament_touched ON tournament (touched);

CREATE TABLE entrant (
    tournament INTEGER NOT NULL,
    number INTEGER NOT NULL,
    player ANY NOT NULL,
    withdrawn INTEGER NOT NULL,
    -- Their name on the list that started the tournament. Null for a late entrant.
    listed_as TEXT,
    PRIMARY KEY (tournament, number)
) STRICT, WITHOUT ROWID;

CREATE TABLE fixture (
    tournament INTEGER NOT NULL,
    game INTEGER NOT NULL,
    turn INTEGER NOT NULL,
    round INTEGER NOT NULL,
    opener INTEGER NOT NULL,
    replier INTEGER NOT NULL,
    -- A result that was entered, or a forfeit.
    decision TEXT,
    PRIMARY KEY (tournament, game)
) STRICT, WITHOUT ROWID;

CREATE TABLE bye (
    tournament INTEGER NOT NULL,
    round INTEGER NOT NULL,
    entrant INTEGER NOT NULL,
    PRIMARY KEY (tournament, round, entrant)
) STRICT, WITHOUT ROWID;

-- `seats`, `tournament`, `puzzles`, `imported`, and a row for each piece of advice that has been given.
CREATE TABLE setting (
    key TEXT PRIMARY KEY,
    value TEXT NOT NULL
) STRICT, WITHOUT ROWID;

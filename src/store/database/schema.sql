-- Format version 2. docs/saved-data.md describes it.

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

-- No row is ever deleted, so `number` and `finished` have no gaps.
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
    -- For a game that counts and is over: its turn among those, and the winning mark.
    finished INTEGER,
    winner TEXT,
    -- The game that this one is a spare ending of, where two copies played it differently.
    branch_of INTEGER
) STRICT;
CREATE INDEX game_results ON game (finished, board, x, o, winner) WHERE finished IS NOT NULL;
CREATE INDEX game_branches ON game (branch_of) WHERE branch_of IS NOT NULL;

CREATE TABLE fresh_start (
    after_finished INTEGER PRIMARY KEY
) STRICT;

CREATE TABLE tournament (
    number INTEGER PRIMARY KEY,
    id INTEGER NOT NULL UNIQUE,
    revision INTEGER NOT NULL,
    board INTEGER NOT NULL,
    games_a_pairing INTEGER NOT NULL,
    -- Null for a round-robin.
    swiss_rounds INTEGER,
    started INTEGER NOT NULL,
    touched INTEGER NOT NULL,
    over INTEGER NOT NULL
) STRICT;

CREATE TABLE entrant (
    tournament INTEGER NOT NULL,
    number INTEGER NOT NULL,
    player ANY NOT NULL,
    withdrawn INTEGER NOT NULL,
    PRIMARY KEY (tournament, number)
) STRICT, WITHOUT ROWID;

CREATE TABLE fixture (
    tournament INTEGER NOT NULL,
    game INTEGER NOT NULL,
    turn INTEGER NOT NULL,
    round INTEGER NOT NULL,
    opener INTEGER NOT NULL,
    replier INTEGER NOT NULL,
    forfeited_by INTEGER,
    PRIMARY KEY (tournament, game)
) STRICT, WITHOUT ROWID;

CREATE TABLE bye (
    tournament INTEGER NOT NULL,
    round INTEGER NOT NULL,
    entrant INTEGER NOT NULL,
    PRIMARY KEY (tournament, round, entrant)
) STRICT, WITHOUT ROWID;

-- A board's settings, and what to come back to on it. The greatest `opened` is the board on show.
CREATE TABLE venue (
    board INTEGER PRIMARY KEY,
    opened INTEGER NOT NULL DEFAULT 0,
    setup TEXT,
    casual INTEGER,
    practice INTEGER,
    tournament INTEGER,
    waiting TEXT NOT NULL DEFAULT ''
) STRICT;
CREATE INDEX venue_opened ON venue (opened);

-- `seats`, `puzzles`, and a row for each piece of advice that has been given.
CREATE TABLE setting (
    key TEXT PRIMARY KEY,
    value TEXT NOT NULL
) STRICT, WITHOUT ROWID;

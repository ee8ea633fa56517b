-- Fills the tables of schema.sql from those of format version 2, whose names have been given the prefix `old_`.

INSERT INTO person SELECT * FROM old_person;
INSERT INTO board SELECT * FROM old_board;
INSERT INTO board_state SELECT board, opened, setup, casual, practice, waiting FROM old_venue;
INSERT INTO fresh_start SELECT * FROM old_fresh_start;
INSERT INTO bye SELECT * FROM old_bye;
INSERT INTO setting SELECT * FROM old_setting;

INSERT INTO game
SELECT number, id, board, x, o, moves, resigned, assisted, time, practice, tournament, finished, winner, FALSE
FROM old_game;

INSERT INTO tournament
SELECT number, id, board, games_a_pairing, swiss_rounds, started, touched, over, FALSE FROM old_tournament;

INSERT INTO entrant
SELECT tournament, number, player, withdrawn,
       coalesce((SELECT name FROM person WHERE id = player), 'Computer (' || player || ')')
FROM old_entrant;

-- Version 2 noted only the first to forfeit a game. The other lost it too if they withdrew before a later round.
INSERT INTO fixture
SELECT tournament, game, turn, round, opener, replier, CASE
    WHEN forfeited_by IS NULL THEN NULL
    WHEN EXISTS (
        SELECT 1 FROM old_entrant other
        WHERE other.tournament = f.tournament AND other.number = f.opener + f.replier - f.forfeited_by
        AND other.withdrawn AND NOT EXISTS (
            SELECT 1 FROM old_fixture later JOIN old_game ON old_game.id = later.game
            WHERE later.tournament = f.tournament AND later.round > f.round AND finished IS NOT NULL
            AND other.number IN (later.opener, later.replier)))
    THEN 'both forfeited'
    WHEN forfeited_by = opener THEN 'opener forfeited'
    ELSE 'replier forfeited' END
FROM old_fixture f;

-- Each board had a tournament of its own open. The latest stays open, and the others are in the scores.
INSERT INTO setting
SELECT 'tournament', printf('"%016x"', tournament) FROM old_venue WHERE tournament IS NOT NULL
ORDER BY opened DESC LIMIT 1;

//! Where an arrow key takes the cursor.

use crate::engine::{Direction, Shape, Square};

/// The next square in a direction, over any holes, or `from` at the edge.
///
/// Some shapes have islands that share no row or column with the rest. A vertical step that meets a row
/// of another island lands on that row's nearest square, so that every square can be reached.
pub fn step(shape: &Shape, from: Square, direction: Direction) -> Square {
    let own_rows = rows_in_reach(shape, from.row);
    let landing = |place: Square| match shape.has(place) {
        true => Some(place),
        false if own_rows[usize::from(place.row)] => None,
        false => shape
            .squares()
            .filter(|square| square.row == place.row)
            .min_by_key(|square| square.col.abs_diff(place.col)),
    };
    from.ray(direction).skip(1).take_while(|&place| shape.spans(place)).find_map(landing).unwrap_or(from)
}

/// For each row, whether straight steps lead to it from `start`.
fn rows_in_reach(shape: &Shape, start: u8) -> Vec<bool> {
    let mut reached = vec![false; shape.rows().into()];
    let mut waiting = vec![start];
    while let Some(row) = waiting.pop() {
        if !std::mem::replace(&mut reached[usize::from(row)], true) {
            let shares_column = |&other: &u8| {
                (0..shape.cols()).any(|col| [row, other].iter().all(|&row| shape.has(Square::new(row, col))))
            };
            waiting.extend(
                (0..shape.rows()).filter(|&other| !reached[usize::from(other)]).filter(shares_column),
            );
        }
    }
    reached
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;
    use crate::engine::text;

    const ARROWS: [Direction; 4] = [Direction::UP, Direction::DOWN, Direction::LEFT, Direction::RIGHT];

    #[test]
    fn it_skips_holes_and_stops_at_edges() {
        let shape = text::from_rows(&["..#.", "..##", "...."]).unwrap();
        assert_eq!(step(&shape, Square::new(0, 1), Direction::RIGHT), Square::new(0, 3));
        assert_eq!(step(&shape, Square::new(0, 3), Direction::DOWN), Square::new(2, 3));
        assert_eq!(step(&shape, Square::new(1, 1), Direction::RIGHT), Square::new(1, 1));
        assert_eq!(step(&shape, Square::new(2, 2), Direction::UP), Square::new(2, 2));
    }

    #[test]
    fn it_reaches_every_square_of_every_shape_from_anywhere() {
        let mut rng = fastrand::Rng::with_seed(1);
        for _ in 0..1_000 {
            let density = rng.f64().powi(2);
            let shape =
                Shape::from_fn(rng.usize(1..=10), rng.usize(1..=10), |_| rng.f64() < density).unwrap();
            let squares: BTreeSet<_> = shape.squares().collect();
            let mut waiting = Vec::from_iter(rng.choice(&squares).copied());
            let mut reached = BTreeSet::new();
            while let Some(square) = waiting.pop() {
                if reached.insert(square) {
                    waiting.extend(ARROWS.map(|arrow| step(&shape, square, arrow)));
                }
            }
            assert_eq!(reached, squares, "{:?}", text::rows(&shape));
        }
    }
}

//! Where an arrow key takes the cursor.

use crate::engine::{Direction, Shape, Square};

/// The next square in a direction, over any holes, or `from` at the edge.
///
/// Some shapes have islands that share no row or column with the rest. On those, a vertical step lands on
/// the nearest square of the next row that has any, so that every square can still be reached.
pub fn step(shape: &Shape, from: Square, direction: Direction) -> Square {
    let may_veer = direction.down != 0 && has_islands(shape, from);
    let nearest_in_row = |place: Square| {
        shape
            .squares()
            .filter(|square| square.row == place.row)
            .min_by_key(|square| square.col.abs_diff(place.col))
    };
    let landing =
        |place: Square| if may_veer { nearest_in_row(place) } else { shape.has(place).then_some(place) };
    from.ray(direction).skip(1).take_while(|&place| shape.spans(place)).find_map(landing).unwrap_or(from)
}

/// Whether there is a square that straight steps from `start` never reach.
fn has_islands(shape: &Shape, start: Square) -> bool {
    let (mut rows, mut cols) = (1u32 << start.row, 0u32);
    loop {
        let before = (rows, cols);
        for square in shape.squares() {
            if rows >> square.row & 1 == 1 || cols >> square.col & 1 == 1 {
                (rows, cols) = (rows | 1 << square.row, cols | 1 << square.col);
            }
        }
        if (rows, cols) == before {
            return shape.squares().any(|square| rows >> square.row & 1 == 0);
        }
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;
    use crate::engine::text;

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
                    waiting.extend(Direction::ARROWS.map(|arrow| step(&shape, square, arrow)));
                }
            }
            assert_eq!(reached, squares, "{:?}", text::rows(&shape));
        }
    }
}

use std::sync::Arc;

use fastrand::Rng;
use tictactoe::engine::{Board, Name, Position, Shape};
use tictactoe::solver::grid::{Grid, SquareIndex, Threat};
use tictactoe::solver::network::weights::Weights;
use tictactoe::solver::network::{Evaluator, Network};

use crate::gradient::{Backpropagator, VALUE_WEIGHT};
use crate::model::Model;
use crate::sample::{self, Sample};
use crate::{fit, selfplay};

fn shipped_weights() -> Weights {
    Weights::from_bytes(include_bytes!("../../assets/weights.bin"))
}

/// Random marks on a board with holes, and a move that the search would try there.
fn random_case(rng: &mut Rng) -> (Grid, SquareIndex) {
    loop {
        let shape = Shape::from_fn(rng.usize(7..=12), rng.usize(7..=12), |_| rng.f32() > 0.05).unwrap();
        let board = Board::new(Name::shortened("test"), shape, rng.u8(4..=6)).unwrap();
        let mut position = Position::new(Arc::new(board));
        for _ in 0..rng.usize(1..=6) {
            position.play(rng.choice(Vec::from_iter(position.legal_moves())).unwrap()).unwrap();
        }
        let grid = Grid::new(&position);
        let is_forced =
            [grid.to_move(), grid.to_move().other()].iter().any(|&mark| grid.can_make(mark, Threat::Five));
        if !is_forced && let Some(square) = rng.choice(Vec::from_iter(grid.candidates().iter())) {
            return (grid, square);
        }
    }
}

fn loss(weights: &Weights, samples: &[Sample]) -> f64 {
    let (loss, _) = Backpropagator::new().gradient(weights, samples);
    f64::from(VALUE_WEIGHT) * loss.value + loss.policy
}

#[test]
fn the_network_that_plays_is_the_one_that_is_trained() {
    let (mut rng, weights, mut worker) = (Rng::with_seed(1), shipped_weights(), Backpropagator::new());
    for case in 0..40 {
        let (grid, square) = random_case(&mut rng);
        let (loss, _) = worker.gradient(&weights, &[sample::sample(&grid, Some(square), 1.0)]);

        let mut evaluator = Evaluator::new(Network::trained());
        let chance = 1.0 / (1.0 + (-f64::from(evaluator.evaluate(&grid).log_odds())).exp());
        let rated = evaluator.order(&grid, &grid.candidates());
        let total: f32 = rated.iter().map(|rated| rated.logit().exp()).sum();
        let surprise = total.ln() - rated.iter().find(|rated| rated.square() == square).unwrap().logit();
        assert!((chance - (-loss.value).exp()).abs() < 0.03, "case {case}: {chance}, {loss}");
        assert!((f64::from(surprise) - loss.policy).abs() < 0.3, "case {case}: {surprise}, {loss}");
    }
}

#[test]
fn a_small_step_in_any_part_changes_the_loss_as_the_gradient_says() {
    const STEP: f32 = 2e-4;
    let mut rng = Rng::with_seed(2);
    let random_sample = |_| {
        let (grid, square) = random_case(&mut rng);
        sample::sample(&grid, Some(square), rng.f32())
    };
    let samples: Vec<_> = (0..20).map(random_sample).collect();
    let (_, mut gradients) = Backpropagator::new().gradient(&shipped_weights(), &samples);
    for (part, gradients) in gradients.parts().into_iter().enumerate() {
        let norm = gradients.iter().map(|gradient| gradient * gradient).sum::<f32>().sqrt();
        let loss_after = |step: f32| {
            let mut weights = shipped_weights();
            for (weight, gradient) in weights.parts()[part].iter_mut().zip(&*gradients) {
                *weight += step * gradient / norm;
            }
            loss(&weights, &samples)
        };
        let measured = (loss_after(STEP) - loss_after(-STEP)) / f64::from(2.0 * STEP);
        assert!((measured / f64::from(norm) - 1.0).abs() < 0.05, "part {part}: {measured}, not {norm}");
    }
}

#[test]
fn fitting_games_played_from_random_weights_lowers_the_loss_on_others() {
    let mut rng = Rng::with_seed(3);
    let mut model = Model::new(&mut rng);
    let board = Arc::new(Board::new(Name::shortened("test"), Shape::rectangle(8, 8).unwrap(), 5).unwrap());
    let network = Arc::new(Network::new(model.composed()));
    let games = selfplay::play(&[board], &network, 80, 100, &mut rng).unwrap();
    let (unseen, seen) = games.split_at(20);
    let unseen: Vec<_> =
        unseen.iter().flat_map(|game| sample::extract(game, &mut Grid::new(&game.position))).collect();

    let before = loss(&model.composed(), &unseen);
    fit::fit(&mut model, seen, 8, &mut rng);
    let stored = Weights::from_bytes(&model.composed().into_bytes().try_into().unwrap());
    assert!(loss(&stored, &unseen) < before);
}

#[test]
fn new_weights_replace_the_old_whole_and_a_missing_folder_is_refused_before_training() {
    let folder = tempfile::tempdir().unwrap();
    let (file, bytes) = (folder.path().join("weights.bin"), shipped_weights().into_bytes());
    std::fs::write(&file, "old").unwrap();
    crate::replace(&file, &bytes).unwrap();
    assert_eq!((std::fs::read(&file).unwrap(), folder.path().read_dir().unwrap().count()), (bytes, 1));

    let file = folder.path().join("missing/weights.bin");
    let error = crate::train(&crate::Options { file, rounds: 20.try_into().unwrap(), seed: 1 }).unwrap_err();
    assert!(error.to_string().starts_with("cannot write"), "{error}");
}

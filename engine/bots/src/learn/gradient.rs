//! Adds up the gradients of the network's rows, and takes a step.
//!
//! The optimiser is RMSProp (Tieleman and Hinton, 2012). It keeps one mean square for each row, not one for each
//! weight, and updates it only when the row has a gradient.
//!
//! It steps as if each input had its mean taken off (Wiesler and others, 2014). Most features are on in most
//! positions, so otherwise they would all learn the same bias, and only slowly what tells them apart. The inputs stay
//! sparse, because the bias takes up the difference.

use cardwright_core::base::rng::{Rng, mix};

use super::network::{BIASES, CONTEXT_LAYER, DENSE_ROWS, Network, SLOT_BITS, random_row, rows_in};
use super::vector::{Row, WIDTH, ZERO};

const MAX_ROWS: usize = 60_000;
/// A feature gets its rows in the third batch that it comes up in, with weights up to this size.
const SIGHTINGS: u8 = 3;
const FIRST_WEIGHTS: f32 = 0.04;
/// How much of a row's sum of squares is left after a step.
const MEMORY: f32 = 0.99;
/// Added to that sum, so that a rare feature does not leap at its first gradient.
const LEAST_SQUARES: f32 = 0.1;

/// A gradient for the few rows that have one.
#[derive(Default)]
pub struct Gradient {
    /// For each row, 1 more than its place in `rows`, or 0.
    places: Vec<u16>,
    numbers: Vec<u16>,
    rows: Vec<Row>,
    /// For each of `rows`, the layer that it feeds and the sum of its inputs. The sum is 0 for a move's row.
    inputs: Vec<(usize, f32)>,
}

impl Gradient {
    pub fn clear(&mut self, network: &Network) {
        self.numbers.drain(..).for_each(|row| self.places[usize::from(row)] = 0);
        self.rows.clear();
        self.inputs.clear();
        self.places.resize(network.rows.len(), 0);
    }

    #[inline(always)]
    pub fn row(&mut self, row: usize) -> &mut Row {
        let place = self.place(row);
        &mut self.rows[place]
    }

    /// For a row that was added to a layer's sum `amount` times.
    #[inline(always)]
    pub fn add_input(&mut self, row: usize, layer: usize, by_sum: &Row, amount: f32) {
        let place = self.place(row);
        self.rows[place].add(by_sum, amount);
        self.inputs[place] = (layer, self.inputs[place].1 + amount);
    }

    #[inline(always)]
    fn place(&mut self, row: usize) -> usize {
        let place = &mut self.places[row];
        if *place == 0 {
            self.numbers.push(row as u16);
            self.rows.push(ZERO);
            self.inputs.push((0, 0.0));
            *place = self.rows.len() as u16;
        }
        usize::from(*place) - 1
    }
}

pub struct Optimiser {
    sum: Gradient,
    squares: Vec<f32>,
    sightings: Vec<u8>,
    seed: u64,
}

impl Optimiser {
    pub fn new(seed: u64) -> Self {
        Self { sum: Gradient::default(), squares: Vec::new(), sightings: vec![0; 1 << SLOT_BITS], seed }
    }

    /// Gives rows to the features that keep coming up, so that one-off strings do not use them up. They start at
    /// random, or the hidden units would all learn alike.
    pub fn admit(&mut self, network: &mut Network, unseen_features: &[u32]) {
        for slot in unseen_features.iter().map(|&slot| slot as usize) {
            self.sightings[slot] = self.sightings[slot].saturating_add(1);
            if self.sightings[slot] == SIGHTINGS && network.row_of(slot) == 0 && network.rows.len() < MAX_ROWS
            {
                let mut rng = Rng::new(mix(self.seed, slot as u64));
                network.add_feature(slot, (0..rows_in(slot)).map(|_| random_row(&mut rng, FIRST_WEIGHTS)));
            }
        }
    }
}

/// Takes one step by the sum of these gradients.
#[multiversion::multiversion(targets("x86_64+avx512f", "x86_64+avx2"))]
pub fn step(optimiser: &mut Optimiser, network: &mut Network, gradients: &[&Gradient], rate: f32) {
    let Optimiser { sum, squares, .. } = optimiser;
    sum.clear(network);
    for gradient in gradients {
        for ((&number, row), &(layer, amount)) in
            gradient.numbers.iter().zip(&gradient.rows).zip(&gradient.inputs)
        {
            let place = sum.place(number.into());
            sum.rows[place].add(row, 1.0);
            sum.inputs[place] = (layer, sum.inputs[place].1 + amount);
        }
    }
    squares.resize(network.rows.len(), 0.0);
    let places = [0, 1, 2].map(|layer| sum.place(BIASES + layer));
    let (by_biases, choices) = (places.map(|place| sum.rows[place]), sum.inputs[places[0]].1.max(1.0));
    let mut shifts = [ZERO; 3];
    for ((&number, gradient), &(layer, amount)) in sum.numbers.iter().zip(&mut sum.rows).zip(&sum.inputs) {
        let number = usize::from(number);
        let mean = if (BIASES..BIASES + 3).contains(&number) { 0.0 } else { amount / choices };
        gradient.add(&by_biases[layer], -mean);
        squares[number] = MEMORY * squares[number] + gradient.dot(gradient) / WIDTH as f32;
        // Each kind of row has its own pace, and its own decay, which lets noise fade.
        let (rate, decay) = match layer {
            _ if number < DENSE_ROWS => (0.8 * rate, 0.05),
            _ if amount == 0.0 => (2.3 * rate, 0.0),
            CONTEXT_LAYER => (1.3 * rate, 0.02),
            _ => (rate, 0.05),
        };
        let (row, mut change) = (&mut network.rows[number], ZERO);
        change.add(row, -decay * rate);
        change.add(gradient, rate / (squares[number] + LEAST_SQUARES).sqrt());
        row.add(&change, 1.0);
        shifts[layer].add(&change, -mean);
    }
    for (layer, shift) in shifts.iter().enumerate() {
        network.rows[BIASES + layer].add(shift, 1.0);
    }
}

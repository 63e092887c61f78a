//! From the features of a position and of its moves to each move's logit and the position's value, and back.
//!
//! ```text
//! first   = rectify(sum of the position's first rows)
//! summary = first + rectify(first x the hidden layer)
//! value   = summary . the value's row
//! context = sum of the position's second rows + summary x the context layer
//! logit   = rectify(front half of the context + front half of the move) . fixed signs
//!         + back half of the context . back half of the move
//! ```
//!
//! So a move can be good only in some positions, and can build on what the value has found to matter. The dense
//! layers are rows too, one for each unit of their input, so one kind of gradient and one optimiser serve all.

use super::gradient::Gradient;
use super::inputs::{Inputs, Term};
use super::network::{BIASES, CONTEXT, CONTEXT_LAYER, FIRST_LAYER, HIDDEN, HIDDEN_LAYER, Network, VALUE};
use super::vector::{HALF, Row, ZERO, add, dot, rectify};

const PRODUCT_WEIGHT: f32 = 0.25;
/// The context's back half has this added to its first unit, so that a move can be good in any position.
const CONSTANT: f32 = 2.0;
const SIGNS: [f32; HALF] = {
    let (mut signs, mut unit) = ([0.25; HALF], 1);
    while unit < HALF {
        signs[unit] = -0.25;
        unit += 2;
    }
    signs
};

/// What the network made of a choice.
#[derive(Default)]
pub struct Outputs {
    pub value: f32,
    pub logits: Vec<f32>,
    /// What `backward` needs: the first layer, the hidden layer, the context, and then each move's sum.
    pub layers: Vec<Row>,
}

#[multiversion::multiversion(targets("x86_64+avx512f", "x86_64+avx2"))]
pub fn evaluate(network: &Network, inputs: &Inputs, outputs: &mut Outputs) {
    let (rows, mut lists) = (network.rows.as_slice(), inputs.lists());
    let (mut first, mut context) = (rows[BIASES + FIRST_LAYER], rows[BIASES + CONTEXT_LAYER]);
    for &(row, amount) in &inputs.terms[lists.next().unwrap_or_default()] {
        let pair = &rows[usize::from(row)..][..2];
        first.add(&pair[0], amount);
        context.add(&pair[1], amount);
    }
    let (first, mut hidden) = (first.rectified(), rows[BIASES + HIDDEN_LAYER]);
    for unit in first.active() {
        hidden.add(&rows[HIDDEN + unit], first.units()[unit]);
    }
    let (hidden, mut summary) = (hidden.rectified(), first);
    summary.add(&hidden, 1.0);
    for unit in summary.active() {
        context.add(&rows[CONTEXT + unit], summary.units()[unit]);
    }
    context.0[1][0] += CONSTANT;

    outputs.value = summary.dot(&rows[VALUE]);
    outputs.logits.clear();
    outputs.layers.clear();
    outputs.layers.extend([first, hidden, context]);
    for (list, &market_card) in lists.zip(&inputs.market_cards) {
        let mut own = ZERO;
        for &(row, amount) in &inputs.terms[list] {
            own.add(&rows[usize::from(row)], amount);
        }
        let mut joint = own.0[0];
        for (unit, context) in joint.iter_mut().zip(&context.0[0]) {
            *unit = rectify(*unit + context);
        }
        outputs.logits.push(
            dot(&joint, &SIGNS) + PRODUCT_WEIGHT * dot(&own.0[1], &context.0[1]) + network.prior(market_card),
        );
        outputs.layers.push(own);
    }
}

/// One choice as it was evaluated, with the gradients by its value and by each of its logits.
pub struct Lesson<'a> {
    pub terms: &'a [Term],
    /// Where the position's terms start, and then where each list of terms ends.
    pub bounds: &'a [usize],
    pub layers: &'a [Row],
    pub by_value: f32,
    pub by_logits: &'a [f32],
}

/// Adds the lesson's gradient by each row.
#[multiversion::multiversion(targets("x86_64+avx512f", "x86_64+avx2"))]
pub fn backward(network: &Network, lesson: &Lesson, gradient: &mut Gradient) {
    let (rows, list) =
        (network.rows.as_slice(), |at: usize| &lesson.terms[lesson.bounds[at]..lesson.bounds[at + 1]]);
    let Some(([first, hidden, context], moves)) = lesson.layers.split_first_chunk() else { return };
    let mut by_context = ZERO;
    for (at, (own, &by_logit)) in moves.iter().zip(lesson.by_logits).enumerate() {
        // Most moves are so unlikely that they have next to nothing to learn.
        if by_logit.abs() < 1e-4 {
            continue;
        }
        let mut by_own = ZERO;
        for (unit, sign) in SIGNS.iter().enumerate() {
            by_own.0[0][unit] = if context.0[0][unit] + own.0[0][unit] > 0.0 { by_logit * sign } else { 0.0 };
        }
        add(&mut by_own.0[1], &context.0[1], by_logit * PRODUCT_WEIGHT);
        add(&mut by_context.0[0], &by_own.0[0], 1.0);
        add(&mut by_context.0[1], &own.0[1], by_logit * PRODUCT_WEIGHT);
        for &(row, amount) in list(at + 1) {
            gradient.row(row.into()).add(&by_own, amount);
        }
    }

    let (mut summary, mut by_summary) = (*first, ZERO);
    summary.add(hidden, 1.0);
    gradient.row(VALUE).add(&summary, lesson.by_value);
    by_summary.add(&rows[VALUE], lesson.by_value);
    for unit in summary.active() {
        by_summary.units_mut()[unit] += rows[CONTEXT + unit].dot(&by_context);
        gradient.add_input(CONTEXT + unit, CONTEXT_LAYER, &by_context, summary.units()[unit]);
    }
    let (by_hidden, mut by_first) = (by_summary.where_positive(hidden), by_summary.where_positive(first));
    for unit in first.active() {
        by_first.units_mut()[unit] += rows[HIDDEN + unit].dot(&by_hidden);
        gradient.add_input(HIDDEN + unit, HIDDEN_LAYER, &by_hidden, first.units()[unit]);
    }
    for &(row, amount) in list(0) {
        gradient.add_input(row.into(), FIRST_LAYER, &by_first, amount);
        gradient.add_input(usize::from(row) + 1, CONTEXT_LAYER, &by_context, amount);
    }
    for (layer, by_sum) in [by_first, by_context, by_hidden].iter().enumerate() {
        gradient.add_input(BIASES + layer, layer, by_sum, 1.0);
    }
}

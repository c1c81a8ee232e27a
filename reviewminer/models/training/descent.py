"""Adagrad on the linear model's weights."""

import numpy as np

from reviewminer.arrays import Bounds, Floats, Indices, Weights
from reviewminer.models.linear import EFFORT, SCALE

RATE = 0.6
DROPOUT = 0.5
SQUARED_ERROR = 2.0  # added to the log loss, since stars are ordered and judged by their distance
LEAST_EFFORT = 0.01
_BIAS_INPUT = 0.2
_DROPPED_BELOW = np.uint32(DROPOUT * 2**32)
_SPREAD = np.uint32(0x9E3779B1)


def descend(
    order: Bounds,
    salts: Indices,
    numbers: Indices,
    bounds: Bounds,
    ratings: Floats,
    table: Weights,
    bias: Weights,
) -> None:
    """One step for each row in `order`. Here the effort column holds its square."""
    kept = np.empty(np.diff(bounds).max(), np.uint32)
    odds, gradient = np.empty(5), np.empty(5, np.float32)
    for step in range(len(order)):
        row, count = order[step], 0
        for number in numbers[bounds[row] : bounds[row + 1]]:
            kept[count] = number
            count += int(np.uint32(np.uint32(number ^ salts[step]) * _SPREAD) >= _DROPPED_BELOW)
        one = two = three = four = five = squares = np.float32(0)
        for feature in kept[:count]:  # a short loop first, so that its cache misses overlap
            squares += table[feature, SCALE] * table[feature, SCALE]
        for feature in kept[:count]:
            scale = table[feature, SCALE]
            one += scale * table[feature, 0]
            two += scale * table[feature, 1]
            three += scale * table[feature, 2]
            four += scale * table[feature, 3]
            five += scale * table[feature, 4]
        if squares == 0:
            continue

        shrink = np.float32(1) / np.sqrt(squares)
        for star, logit in enumerate((one, two, three, four, five)):
            odds[star] = np.exp(np.float64(logit * shrink + bias[star]))
        odds /= odds.sum()
        expected = odds[0] + 2 * odds[1] + 3 * odds[2] + 4 * odds[3] + 5 * odds[4]
        size = np.float32(0)
        for star in range(5):
            target = max(0.0, 1 - abs(star + 1 - ratings[row]))  # a half star is shared by its neighbours
            distance = (expected - ratings[row]) * odds[star] * (star + 1 - expected)
            gradient[star] = odds[star] - target + SQUARED_ERROR * distance
            size += gradient[star] * gradient[star]

        bias[EFFORT] += size
        for star in range(5):
            bias[star] -= RATE * _BIAS_INPUT * gradient[star] / np.sqrt(bias[EFFORT] + 1)
        one, two, three, four, five = gradient[0], gradient[1], gradient[2], gradient[3], gradient[4]
        for feature in kept[:count]:
            value = table[feature, SCALE] * shrink
            effort = table[feature, EFFORT] + size * value * value
            stride = np.float32(RATE) * value / np.sqrt(effort + np.float32(LEAST_EFFORT))
            table[feature, EFFORT] = effort
            table[feature, 0] -= stride * one
            table[feature, 1] -= stride * two
            table[feature, 2] -= stride * three
            table[feature, 3] -= stride * four
            table[feature, 4] -= stride * five

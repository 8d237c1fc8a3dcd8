"""A Gaussian process on ordered grades.

A grade is the band into which an essay's hidden quality falls (Chu and Ghahramani 2005), so a very good
essay is no error for having only the top grade. The kernels' weights maximise the marginal likelihood,
and expectation propagation gives each essay's leave-one-out prediction for nothing (Rasmussen and
Williams 2006, sections 3.6 and 5.4).
"""

import numpy as np
from scipy.linalg import lapack
from scipy.special import ndtr, ndtri

from scoring.arrays import Array, Floats, Part
from scoring.auto.features import Blocks
from scoring.auto.kernels import USUAL_NOISE, Kernel, covariance, matrices, rows_of, usual_kernels

_WEIGH_ON = 900  # Essays.
_DOUBT = 0.7  # The standard deviation of a weight's logarithm around its usual value.
_LARGEST_EXACT = 3500  # More essays are dealt out to several processes, whose predictions are averaged.
_SWEEPS = 4
_EXTRA_NOISE = 0.05
_FAR = 30.0


def _invert(matrix: Floats) -> tuple[Floats, float]:
    """The inverse of a positive definite matrix, and half the logarithm of its determinant."""
    factor, _ = lapack.dpotrf(matrix.T, lower=True, overwrite_a=True)
    half_log = float(np.log(factor.diagonal()).sum())
    lower, _ = lapack.dpotri(factor, lower=True, overwrite_c=True)
    inverse = lower + lower.T
    inverse.flat[:: len(inverse) + 1] /= 2
    return inverse, half_log


def weigh(blocks: Blocks, grades: Floats) -> tuple[list[Kernel], float]:
    """The kernels weighted for these grades, and the variance that they leave unexplained."""
    from scipy.optimize import minimize

    kernels = usual_kernels(blocks)
    sample = np.random.default_rng(0).permutation(len(grades))[:_WEIGH_ON]
    blocks, target = rows_of(blocks, sample), ((grades - grades.mean()) / grades.std())[sample]
    count = len(target)
    flat = np.array([matrix.ravel() for matrix in matrices(kernels, blocks, blocks)])
    usual = np.log([*(kernel.weight for kernel in kernels), USUAL_NOISE])

    def surprise(logs: Floats) -> tuple[float, Floats]:
        weights, away = np.exp(logs), (logs - usual) / _DOUBT
        matrix = (weights[:-1] @ flat + 1).reshape(count, count)
        matrix.flat[:: count + 1] += weights[-1]
        inverse, half_log = _invert(matrix)
        solved = inverse @ target
        inverse -= np.outer(solved, solved)
        slopes = np.append(flat @ inverse.ravel(), inverse.trace()) * weights / 2
        return target @ solved / 2 + half_log + away @ away / 2, slopes + away / _DOUBT

    bounds = [(-7, 3)] * len(usual)
    found = minimize(surprise, usual, jac=True, bounds=bounds, options={"maxfun": 20, "ftol": 3e-4})
    *weights, noise = np.exp(found.x).tolist()
    return [k.model_copy(update={"weight": w}) for k, w in zip(kernels, weights, strict=True)], noise


def _propagate(prior: Floats, low: Floats, high: Floats, noise: float) -> tuple[Floats, Floats, Floats]:
    """Each essay's coefficient, and the mean and variance of its quality given the others' grades."""
    precision = np.full(len(low), 1 / noise)
    pull = precision * ndtri((ndtr(low) + ndtr(high)) / 2)
    for _ in range(_SWEEPS):
        matrix = prior.copy()
        matrix.flat[:: len(low) + 1] += 1 / precision
        inverse, _ = _invert(matrix)
        coefficients = inverse @ (pull / precision)
        mean = pull / precision - coefficients / inverse.diagonal()
        variance = np.maximum(1 / inverse.diagonal() - 1 / precision, 1e-6)
        width = np.sqrt(variance + noise)
        below, above = (low - mean) / width, (high - mean) / width
        mass = np.where(below > 0, ndtr(-below) - ndtr(-above), ndtr(above) - ndtr(below)) + 1e-14
        at_below, at_above = (np.exp(-(edge**2) / 2) / np.sqrt(2 * np.pi) / mass for edge in (below, above))
        slope = (at_below - at_above) / width
        bend = np.clip(slope**2 + (above * at_above - below * at_below) / width**2, 1e-4, 1 / width**2)
        precision = 0.2 * precision + 0.8 * bend / (1 - variance * bend)
        pull = 0.2 * pull + 0.8 * (mean * bend + slope) / (1 - variance * bend)
    return coefficients, mean, variance


class Process(Part, frozen=True):
    kernels: list[Kernel]
    graded: dict[str, Array]
    coefficients: Array
    grades: Array
    """The distinct grades, in order."""
    edges: Array
    """The qualities at which one grade turns into the next."""
    width: float
    """The standard deviation of an essay's quality around its prediction."""

    @classmethod
    def fit(
        cls, blocks: Blocks, grades: Floats, kernels: list[Kernel], noise: float
    ) -> tuple["Process", Floats]:
        """The process, and each essay's expected grade had its own grade been left out."""
        noise += _EXTRA_NOISE
        values, bands, counts = np.unique(grades, return_inverse=True, return_counts=True)
        edges = np.concatenate([[-_FAR], 1.1 * ndtri(np.cumsum(counts)[:-1] / len(grades)), [_FAR]])
        coefficients, quality, variance = np.zeros((3, len(grades)))
        experts = -(-len(grades) // _LARGEST_EXACT)
        for expert in range(experts):
            own = slice(expert, None, experts)
            theirs = rows_of(blocks, own)
            low, high = edges[bands[own]], edges[bands[own] + 1]
            fitted = _propagate(covariance(kernels, theirs, theirs), low, high, noise)
            coefficients[own], left_out, variance[own] = fitted
            quality[own] += left_out
            for other in set(range(experts)) - {expert}:
                rest = slice(other, None, experts)
                quality[rest] += covariance(kernels, rows_of(blocks, rest), theirs) @ coefficients[own]
        process = cls(
            kernels=kernels,
            graded=dict(blocks.items()),
            coefficients=coefficients / experts,
            grades=values,
            edges=edges,
            width=float(np.sqrt(variance.mean() + noise)),
        )
        return process, process._expected(quality / experts)

    def predict(self, blocks: Blocks) -> Floats:
        graded: Blocks = {kernel.block: self.graded[kernel.block] for kernel in self.kernels}
        return self._expected((covariance(self.kernels, blocks, graded) * self.coefficients).sum(axis=1))

    def _expected(self, quality: Floats) -> Floats:
        chances = np.diff(ndtr((self.edges - quality[:, None]) / self.width), axis=1)
        expected: Floats = (chances * self.grades).sum(axis=1)
        return expected

from math import exp

import numpy as np
import pytest

from engine.irt import ability_grid, response_curves


def test_the_four_parameter_curve_is_the_textbook_one():
    right = 0.2 + (0.95 - 0.2) / (1 + exp(-1.3 * (0.7 - -0.4)))
    assert response_curves(np.array([0.7]), 1.3, [-0.4], 0.2, 0.95)[0] == pytest.approx([1 - right, right])


def test_a_graded_response_takes_the_differences_of_its_thresholds_curves():
    first, second = (1 / (1 + exp(-2 * (0.5 - threshold))) for threshold in (-1, 1))
    assert response_curves(np.array([0.5]), 2, [-1, 1])[0] == pytest.approx(
        [1 - first, first - second, second]
    )


def test_an_extreme_item_gives_no_overflow():
    with np.errstate(all="raise"):
        assert response_curves(np.array([-3.0, 3.0]), 1000, [0]).tolist() == [[1, 0], [0, 1]]


def test_the_grid_is_standard_normal_and_parts_at_each_cut():
    abilities, shares = ability_grid([0.27, 1.2816])
    assert shares @ abilities == pytest.approx(0, abs=1e-9)
    assert shares @ abilities**2 == pytest.approx(1, abs=0.02)
    assert shares[abilities > 1.2816].sum() == pytest.approx(0.1, abs=1e-4)
    assert shares[abilities > 0.27].sum() == pytest.approx(0.3936, abs=1e-4)

"""The recursion, in plain loops: run as it stands for tiny tests, and compiled by numba for the rest.

A cell's value is the probability of its answers, in one given order, times the expected loss from there, with
the cost of every question included. So the value of asking an item is the sum of its outcomes' cells, and no
posterior is ever normalised. It is all in one file because numba's cache watches only that one.
"""

from engine.arrays import Floats, Ints
from engine.exact.bank import Bank, Scratch

NEVER = 1e30


def sweep(bank: Bank, own: Scratch, size: int, first: int, last: int, layer: Floats, parents: Floats) -> None:
    """Finish selections `first` to `last` of this size, and offer each to the selections one item smaller."""
    for rank in range(first, last):
        distinct = _select(bank, own, size, rank)
        debt = _debt(bank, own)
        if size + debt > bank.most or not _opens_rightly(bank, own, distinct, size):
            continue
        table = own.table
        if size < bank.top:
            table = layer[_place(bank, own, distinct, size) :]
        if size == bank.top or (size >= bank.least and debt == 0):
            cells = _weigh(bank, own, distinct)
            if size == bank.top:
                _settle_top(bank, own, cells, debt)
            else:
                _offer_stop(bank, own, cells, size, table)
        _offer_to_parents(bank, own, distinct, size, table, parents)


def probe(bank: Bank, own: Scratch, layers: Floats, rows: Ints, stopping: bool, found: Floats) -> None:
    """For each row of answers, find its probability and its value, or else the value of `stopping` there."""
    for index in range(len(rows)):
        size, distinct, cell = _read_row(bank, own, rows[index])
        chance = 0.0
        for state in range(len(bank.prior)):
            chance += own.weights[state, 0]
        found[index, 0] = chance
        own.table[0] = NEVER
        if stopping:
            _offer_stop(bank, own, 1, size, own.table)
        elif size < bank.top:
            own.table[0] = layers[bank.layer_start[size] + _place(bank, own, distinct, size) + cell]
        else:
            _settle_top(bank, own, 1, _debt(bank, own))
        found[index, 1] = own.table[0]


def _select(bank: Bank, own: Scratch, size: int, rank: int) -> int:
    """Make the selection with this rank the current one."""
    for group in range(len(bank.members) - 1, -1, -1):
        times = 0
        while rank >= bank.selections[group, size]:
            rank -= bank.selections[group, size]
            size -= 1
            times += 1
        own.times[group] = times
    return _list_picked(own)


def _list_picked(own: Scratch) -> int:
    distinct = 0
    for group in range(len(own.times)):
        if own.times[group]:
            own.picked[distinct] = group
            distinct += 1
    return distinct


def _read_row(bank: Bank, own: Scratch, row: Ints) -> tuple[int, int, int]:
    """Make one set of answers the current selection, with a table of one cell."""
    for group in range(len(own.times)):
        own.times[group] = own.pattern[group] = 0
    size = 0
    for item in range(len(row)):
        if row[item] >= 0:
            group = bank.item_class[item]
            before = bank.first_pattern[group, own.times[group]] + own.pattern[group]
            own.pattern[group] = bank.successor[before, row[item]]
            own.times[group] += 1
            size += 1
    distinct = _list_picked(own)
    for state in range(len(bank.prior)):
        own.weights[state, 0] = bank.prior[state]
    own.earned[0] = cell = 0
    for place in range(distinct - 1, -1, -1):
        group = own.picked[place]
        cell = cell * bank.patterns[group, own.times[group]] + own.pattern[group]
        pattern = bank.first_pattern[group, own.times[group]] + own.pattern[group]
        own.earned[0] += bank.earned[pattern]
        for state in range(len(bank.prior)):
            own.weights[state, 0] *= bank.likelihood[pattern, state]
    return size, distinct, cell


def _place(bank: Bank, own: Scratch, distinct: int, size: int) -> int:
    """Where the current selection's table begins in its layer."""
    start, width = 0, 1
    for place in range(distinct - 1, -1, -1):
        group = own.picked[place]
        for fewer in range(own.times[group]):
            start += width * bank.patterns[group, fewer] * bank.cells[group, size]
            size -= 1
        width *= bank.patterns[group, own.times[group]]
    return start


def _opens_rightly(bank: Bank, own: Scratch, distinct: int, size: int) -> bool:
    others = size
    for place in range(distinct):
        group = own.picked[place]
        if bank.required[group] and group != bank.opening:
            others -= own.times[group]
    return (others == size or others >= bank.warm_up) and (bank.opening < 0 or own.times[bank.opening] > 0)


def _debt(bank: Bank, own: Scratch) -> int:
    """How many more questions the rules require."""
    for topic in range(len(own.owed)):
        own.owed[topic] = bank.topic_least[topic]
    debt = 0
    for group in range(len(own.times)):
        counted = bank.members[group] if bank.required[group] else own.times[group]
        debt += counted - own.times[group]
        if bank.topic[group] >= 0:
            own.owed[bank.topic[group]] -= counted
    for topic in range(len(own.owed)):
        debt += max(own.owed[topic], 0)
    return debt


def _weigh(bank: Bank, own: Scratch, distinct: int) -> int:
    """Fill in p(state, answers) and the points earned for every cell, and count the cells."""
    for state in range(len(bank.prior)):
        own.weights[state, 0] = bank.prior[state]
    own.earned[0] = 0
    cells = 1
    for place in range(distinct):
        group = own.picked[place]
        first, count = bank.first_pattern[group, own.times[group]], bank.patterns[group, own.times[group]]
        for pattern in range(count):
            # Backwards, so that the block which the others copy is changed last.
            block = count - 1 - pattern
            for state in range(len(bank.prior)):
                _scale(own.weights[state], block * cells, cells, bank.likelihood[first + block, state])
            if len(bank.cuts):
                for cell in range(cells):
                    own.earned[block * cells + cell] = own.earned[cell] + bank.earned[first + block]
        cells *= count
    return cells


def _scale(values: Floats, to: int, count: int, factor: float) -> None:
    if to == 0:
        for index in range(count):
            values[index] *= factor
    else:
        target = values[to:]
        for index in range(count):
            target[index] = values[index] * factor


def _settle_top(bank: Bank, own: Scratch, cells: int, debt: int) -> None:
    """Fill the scratch table with the values of a largest selection."""
    if bank.top < bank.horizon:
        _play_endgame(bank, own, cells)
        return
    for cell in range(cells):
        own.table[cell] = NEVER
    if bank.top < bank.most:
        for cell in range(cells):
            chance = 0.0
            for state in range(len(bank.prior)):
                chance += own.weights[state, cell]
            own.table[cell] = chance * bank.cost * max(bank.top + max(debt, 1), bank.least)
    if debt == 0 and bank.top >= bank.least:
        _offer_stop(bank, own, cells, bank.top, own.table)


def _offer_stop(bank: Bank, own: Scratch, cells: int, size: int, table: Floats) -> None:
    """Lower each cell to the value of naming the best level now."""
    banded = len(bank.cuts) > 0
    reach = _price_totals(bank, own, size) if banded else 0
    value = own.work[0]
    for named in range(len(bank.loss)):
        for cell in range(cells):
            value[cell] = 0
        for state in range(len(bank.prior)):
            weights, risks = own.weights[state], own.risks[named, state]
            if banded:
                for cell in range(cells):
                    value[cell] += weights[cell] * risks[own.earned[cell]]
            else:
                risks[0] = bank.state_loss[named, state] + bank.cost * size
                risk = risks[0]
                for cell in range(cells):
                    value[cell] += weights[cell] * risk
        if bank.until_certain and size < bank.most:
            for cell in range(cells):
                if _band(bank, own.earned[cell]) != _band(bank, own.earned[cell] + reach):
                    value[cell] = NEVER
        for cell in range(cells):
            table[cell] = min(table[cell], value[cell])


def _band(bank: Bank, total: int) -> int:
    level = 0
    while level < len(bank.cuts) and total >= bank.cuts[level]:
        level += 1
    return level


def _price_totals(bank: Bank, own: Scratch, size: int) -> int:
    """The loss of each level named, by state and points earned. Returns the most that the rest can add."""
    fresh, reach = False, 0
    for group in range(len(own.times)):
        fresh |= own.priced[group] != own.times[group]
        own.priced[group] = own.times[group]
        reach += bank.spans[group] * (bank.members[group] - own.times[group])
    if not fresh:
        return reach
    states = len(bank.prior)
    rest, longer = own.rest[0], own.rest[1]
    for state in range(states):
        rest[0, state] = 1
    reach = 0
    for group in range(len(own.times)):
        for _ in range(bank.members[group] - own.times[group]):
            for total in range(reach + bank.spans[group] + 1):
                for state in range(states):
                    longer[total, state] = 0
            for outcome in range(bank.outcomes[group]):
                shifted, chances = longer[bank.steps[group, outcome] :], bank.chances[group, outcome]
                for total in range(reach + 1):
                    for state in range(states):
                        shifted[total, state] += rest[total, state] * chances[state]
            reach += bank.spans[group]
            rest, longer = longer, rest
    for total in range(reach):
        for state in range(states):
            rest[total + 1, state] += rest[total, state]
    for earned in range(len(rest) - reach):
        for named in range(len(bank.loss)):
            for state in range(states):
                risk, below = bank.cost * size, 0.0
                for level in range(len(bank.loss)):
                    last = reach if level == len(bank.cuts) else min(reach, bank.cuts[level] - earned - 1)
                    if last >= 0:
                        risk += bank.loss[named, level] * (rest[last, state] - below)
                        below = rest[last, state]
                own.risks[named, state, earned] = risk
    return reach


def _offer_to_parents(
    bank: Bank, own: Scratch, distinct: int, size: int, table: Floats, parents: Floats
) -> None:
    """For each class in the selection, lower the cells without it to the value of asking it."""
    outer = 1
    for place in range(distinct):
        outer *= bank.patterns[own.picked[place], own.times[own.picked[place]]]
    inner = 1
    for place in range(distinct):
        group = own.picked[place]
        after = bank.patterns[group, own.times[group]]
        outer //= after
        own.times[group] -= 1
        before, first = bank.patterns[group, own.times[group]], bank.first_pattern[group, own.times[group]]
        parent = parents[_place(bank, own, distinct, size - 1) :]
        own.times[group] += 1
        for pattern in range(before):
            target, successors = parent[pattern * inner :], bank.successor[first + pattern]
            if bank.outcomes[group] == 2:
                wrong, right = table[successors[0] * inner :], table[successors[1] * inner :]
                _offer_sums(target, before * inner, wrong, right, after * inner, outer, inner)
                continue
            for block in range(outer):
                for cell in range(inner):
                    value = 0.0
                    for outcome in range(bank.outcomes[group]):
                        value += table[(block * after + successors[outcome]) * inner + cell]
                    at = block * before * inner + cell
                    target[at] = min(target[at], value)
        inner *= after


def _offer_sums(
    target: Floats, gap: int, one: Floats, other: Floats, stride: int, blocks: int, run: int
) -> None:
    if run >= 16:
        for block in range(blocks):
            to, left, right = target[block * gap :], one[block * stride :], other[block * stride :]
            for cell in range(run):
                to[cell] = min(to[cell], left[cell] + right[cell])
    else:
        for cell in range(run):
            for block in range(blocks):
                # Provably non-negative indices spare numba its check for counting from the end.
                at, source = (block * gap + cell) & 0x7FFFFFFFFFFF, (block * stride + cell) & 0x7FFFFFFFFFFF
                target[at] = min(target[at], one[source] + other[source])


def _play_endgame(bank: Bank, own: Scratch, cells: int) -> None:
    """The value of two more right/wrong questions, with one state to a level.

    The last answer can only choose between two levels, and what it then gets right is linear in their two
    weights. So for each pair of levels, only the convex hull of the remaining items need be tried.
    """
    states, spare = len(bank.prior), len(bank.class_by_pair)
    best, after_wrong, after_right = own.table, own.work[0], own.work[1]
    for pair in range(spare):
        _shortlist(bank, own, pair)
        own.lengths[pair, 1] = _hull(bank, own, pair, -1, pair)
    for cell in range(cells):
        best[cell] = after_wrong[cell] = after_right[cell] = 0
    for group in range(len(own.times)):
        left = bank.members[group] - own.times[group]
        if left == 0:
            continue
        pair = 0
        for one in range(states):
            for other in range(one + 1, states):
                slot, corners = pair, own.lengths[pair, 1]
                for corner in range(1, corners + 1):
                    if own.hull_classes[pair, corner] == group and left == 1:
                        slot = spare
                if slot == spare:
                    corners = _hull(bank, own, pair, group, slot)
                for corner in range(1, max(corners, 1) + 1, 4):
                    _try_four_rules(bank, own, cells, group, one, other, own.hulls[slot, corner:])
                pair += 1
        for cell in range(cells):
            best[cell] = max(best[cell], after_wrong[cell] + after_right[cell])
            after_wrong[cell] = after_right[cell] = 0
    for cell in range(cells):
        best[cell] = -best[cell]
    for state in range(states):
        own.risks[0, 0, 0] = bank.stakes[state] + bank.cost * bank.most
        weights, stake = own.weights[state], own.risks[0, 0, 0]
        for cell in range(cells):
            best[cell] += weights[cell] * stake


def _shortlist(bank: Bank, own: Scratch, pair: int) -> None:
    """The remaining rules that at most one other beats on both counts: any item may yet be taken."""
    length, highest, second = 0, -1.0, -1.0
    for place in range(len(own.times)):
        group, height = bank.class_by_pair[pair, place], bank.rules_by_pair[pair, place, 1]
        if height > second and own.times[group] < bank.members[group]:
            own.shortlist[pair, length] = place
            length += 1
            highest, second = max(highest, height), min(highest, height)
    own.lengths[pair, 0] = length


def _hull(bank: Bank, own: Scratch, pair: int, taken: int, slot: int) -> int:
    """Put the hull's corners between always naming one level and always the other at 1, 2, …; count them."""
    hull, last = own.hulls[slot], 0
    hull[0, 0], hull[0, 1] = 1, 0
    for entry in range(own.lengths[pair, 0] + 1):
        group, x, y = -2, 0.0, 1.0
        if entry < own.lengths[pair, 0]:
            place = own.shortlist[pair, entry]
            group = bank.class_by_pair[pair, place]
            x, y = bank.rules_by_pair[pair, place, 0], bank.rules_by_pair[pair, place, 1]
            if group == taken or y <= hull[last, 1]:
                continue
        while last and (hull[last, 0] - hull[last - 1, 0]) * (y - hull[last - 1, 1]) <= (
            hull[last, 1] - hull[last - 1, 1]
        ) * (x - hull[last - 1, 0]):
            last -= 1
        last += 1
        hull[last, 0], hull[last, 1], own.hull_classes[slot, last] = x, y, group
    for padding in range(last + 1, last + 4):
        hull[padding, 0] = hull[padding, 1] = 0
    return last - 1


def _try_four_rules(
    bank: Bank, own: Scratch, cells: int, group: int, one: int, other: int, rules: Floats
) -> None:
    """Four at a time, so that the loop is bound by arithmetic and not by memory."""
    ones, others, after_wrong, after_right = own.weights[one], own.weights[other], own.work[0], own.work[1]
    chances, stakes = bank.chances[group], bank.stakes
    one_wrong, other_wrong = chances[0, one] * stakes[one], chances[0, other] * stakes[other]
    one_right, other_right = chances[1, one] * stakes[one], chances[1, other] * stakes[other]
    x0, x1, x2, x3 = rules[0, 0], rules[1, 0], rules[2, 0], rules[3, 0]
    y0, y1, y2, y3 = rules[0, 1], rules[1, 1], rules[2, 1], rules[3, 1]
    for cell in range(cells):
        a, b = ones[cell] * one_wrong, others[cell] * other_wrong
        c, d = ones[cell] * one_right, others[cell] * other_right
        after_wrong[cell] = max(
            after_wrong[cell], a, b, a * x0 + b * y0, a * x1 + b * y1, a * x2 + b * y2, a * x3 + b * y3
        )
        after_right[cell] = max(
            after_right[cell], c, d, c * x0 + d * y0, c * x1 + d * y1, c * x2 + d * y2, c * x3 + d * y3
        )

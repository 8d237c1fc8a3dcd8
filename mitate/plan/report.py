"""What `mitate plan` prints."""

from dataclasses import asdict
from typing import Any

from config.exam import Exam
from config.levels import levels_of
from config.modelling import is_provisional
from engine.model import Answers
from engine.policy import Policy
from engine.posterior import best_level, posterior
from engine.solution import Solution
from engine.tradeoffs import Price
from engine.tree import Node
from mitate.plan.answers import outcome_names

_METHODS = {
    "full form": "everyone answers everything, so there is nothing to choose",
    "exact": "exact (proven optimal)",
    "search": "approximate, by search (not proven optimal)",
    "one-step": "approximate, one question ahead (not proven optimal)",
}
_RULES = {
    "always": "items always asked",
    "opening": "the opening item",
    "quotas": "the minimum per topic",
    "max_exposure": "exposure control",
    "explore": "exploring",
}


def summary(
    exam: Exam, policy: Policy, solution: Solution, prices: list[Price], after: Answers | None, seed: int
) -> dict[str, Any]:
    performance, names = solution.performance, [level.name for level in levels_of(exam)]
    item = policy.next_item(after or {}, seed)
    fields: dict[str, Any] = {
        "expected_error": solution.expected_error,
        "expected_questions": solution.expected_questions,
        "expected_loss": solution.expected_loss,
        "lower_bound": solution.lower_bound,
        "exact": solution.exact,
        "next": None if item is None else exam.items[item].id,
        "method": solution.method,
        "cost": solution.cost,
        "too_low": solution.missed,
        "too_high": solution.false_alarms,
        "error_standard_error": performance.error_spread,
        "questions_standard_error": performance.questions_spread,
        "max_exposure": float(performance.exposure.max()),
        "provisional": is_provisional(exam),
        "random": policy.is_random,
        "prices": [asdict(price) for price in prices],
    }
    if after is not None:
        levels = posterior(policy.model, after)
        fields["level"] = names[best_level(policy.model, levels)]
        fields["posterior"] = dict(zip(names, levels.tolist(), strict=True))
    return fields


def describe(exam: Exam, fields: dict[str, Any], tree: Node) -> str:
    def figure(name: str, digits: int) -> str:
        spread = fields[f"{name}_standard_error"]
        return f"{fields[f'expected_{name}']:.{4 if spread else digits}g}{_give_or_take(spread)}"

    lines = [
        f"{exam.title}: {len(exam.items)} items, {len(levels_of(exam))} levels",
        f"Policy: {_METHODS[fields['method']]}",
        f"Expected error: {figure('error', 6)}"
        f" (level too low: {fields['too_low']:.2%}; too high: {fields['too_high']:.2%})",
        f"Expected questions: {figure('questions', 4)}",
        f"Expected loss: {fields['expected_loss']:.6g} at a cost of {fields['cost']:.4g} a question"
        + ("" if fields["exact"] else f"; no policy can do better than {fields['lower_bound']:.6g}"),
        f"The most asked item is met by {fields['max_exposure']:.0%} of people.",
    ]
    if fields["provisional"]:
        lines.append("These figures are provisional: they rest on judgement or on little data.")
    lines += [
        f"Price of {_RULES[price['rule']]}: {'' if price['exact'] else 'about '}"
        f"{price['error']:+.4f}{_give_or_take(price['error_standard_error'])} in error,"
        f" {price['questions']:+.2f} in questions"
        for price in fields["prices"]
    ]
    if "posterior" in fields:
        shares = ", ".join(f"{name} {share:.1%}" for name, share in fields["posterior"].items())
        lines.append(f"After these answers: {fields['level']} ({shares})")
    if fields["random"]:
        lines.append("Some items are drawn at random. Below are one person's draws; --seed gives another's.")
    if fields["method"] != "full form" or "posterior" in fields:
        lines += ["", _decision(exam, tree), *_branches(exam, tree, "")]
    return "\n".join(lines)


def _give_or_take(standard_error: float) -> str:
    return f" ± {standard_error:.1g}" if standard_error else ""


def verdict(exam: Exam, node: Node) -> str:
    return f"{clipped(levels_of(exam)[node.level].name, 24)} ({node.confidence:.1%})"


def clipped(text: str, length: int) -> str:
    line = " ".join(text.split())
    return line if len(line) <= length else line[: length - 1] + "…"


def _decision(exam: Exam, node: Node) -> str:
    if node.item is None:
        return verdict(exam, node)
    item = exam.items[node.item]
    wording = "" if item.text == item.id else f" “{clipped(item.text, 36)}”"
    return f"ask {item.id}{wording}" + ("" if node.children else " →")


def _branches(exam: Exam, node: Node, indent: str) -> list[str]:
    lines = []
    for outcome, child in reversed(node.children.items()):
        assert node.item is not None
        last = outcome == min(node.children)
        name = outcome_names(exam.items[node.item])[outcome]
        lines.append(f"{indent}{'└' if last else '├'}─ {name}: {_decision(exam, child)}")
        lines += _branches(exam, child, indent + ("   " if last else "│  "))
    return lines

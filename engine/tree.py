"""The likeliest part of a policy, laid out for people to read."""

from dataclasses import dataclass, field

from engine.model import Answers
from engine.policy import Policy
from engine.posterior import best_level, posterior, state_posterior


@dataclass
class Node:
    answers: Answers
    share: float
    """Of the people at the root, those who come here."""
    item: int | None
    level: int
    confidence: float
    children: dict[int, "Node"] = field(default_factory=dict)
    """By outcome. Empty where the test ends, and where it goes on but is not shown."""


def policy_tree(policy: Policy, leaves: int, answers: Answers, seed: int) -> Node:
    """Open the likeliest questions after these answers until there are about `leaves` ends."""
    model = policy.model

    def node(answers: Answers, share: float) -> Node:
        levels = posterior(model, answers)
        level = best_level(model, levels)
        return Node(answers, share, policy.next_item(answers, seed), level, float(levels[level]))

    root = node(answers, 1.0)
    ends = [root]
    while len(ends) < leaves and (going := [end for end in ends if end.item is not None]):
        parent = max(going, key=lambda end: end.share)
        assert parent.item is not None
        chances = model.probabilities[parent.item] @ state_posterior(model, parent.answers)
        for outcome, chance in enumerate(chances.tolist()):
            if chance > 0:
                parent.children[outcome] = node(
                    {**parent.answers, parent.item: outcome}, parent.share * chance
                )
        ends = [end for end in ends if end is not parent] + list(parent.children.values())
    return root

"""From judgement and recorded answers to p(outcome | item, state)."""

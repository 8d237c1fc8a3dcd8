"""From a test to the policy that gives it. Only `plan_exam` can load numba."""

from config.exam import Exam
from config.modelling import build_model
from engine.plan import Plan
from engine.planner import SECONDS, is_exact_within, is_tiny, make_plan, tiny_plan
from engine.policy import Policy
from engine.progress import Progress, silent
from engine.solution import Solution

# A worker shares its machine with a chat and with essay scoring.
WORKER_MEMORY = 1e9


def plan_exam(
    exam: Exam,
    *,
    seconds: float = SECONDS,
    memory: float = WORKER_MEMORY,
    seed: int = 0,
    progress: Progress = silent,
) -> Solution:
    """Work for a job or a command. Store `solution.plan.to_bytes()`."""
    return make_plan(build_model(exam), seconds=seconds, memory=memory, seed=seed, progress=progress)


def needs_plan(exam: Exam) -> bool:
    """False when `load_policy(exam, None)` is already the best there is."""
    if not exam.items:
        return False
    model = build_model(exam)
    return not (model.asks_everything or is_tiny(model))


def worth_waiting_for(exam: Exam) -> bool:
    """Whether the plan that the test needs will be exact, and take only a moment."""
    return needs_plan(exam) and is_exact_within(build_model(exam), 3, WORKER_MEMORY)


def load_policy(exam: Exam, plan: bytes | None) -> Policy:
    """Without a plan, a tiny test is solved on the spot and any other looks one step ahead."""
    model = build_model(exam)
    if plan is not None:
        return Policy(model, Plan.from_bytes(plan))
    return Policy(model, tiny_plan(model) if not model.asks_everything and is_tiny(model) else None)

"""The routes of this package."""

from bot.conversation.instructor import (
    allowances,
    assignments,
    classes,
    deadlines,
    exams,
    health_rules,
    home,
    invitations,
    levels,
    members,
    proposals,
    questions,
    rules,
    uploads,
)

FEATURES = (
    *(one.routes for one in (home, invitations, classes, members, uploads, assignments, allowances)),
    *(one.routes for one in (exams, rules, deadlines, health_rules, questions, levels, proposals)),
)

"""Each job's name and its handler, `async def handler(job: Job, workshop: Workshop) -> None`.

A handler is named as "module:function" and imported when first needed, so that no process loads
a library for a job that it never runs.
"""

HANDLERS: dict[str, str] = {
    "plan": "bot.jobs.planning:plan",
    "read-test": "bot.jobs.uploads:read_test",
    "read-roster": "bot.jobs.uploads:read_roster",
    "attach-media": "bot.jobs.uploads:attach_media",
    "template": "bot.jobs.uploads:send_template",
    "class-qr": "bot.jobs.classes:send_qr_code",
    "list-members": "bot.jobs.classes:list_members",
    "pick-member": "bot.jobs.classes:pick_member",
    "list-instructors": "bot.jobs.classes:list_instructors",
    "apply-rules": "bot.jobs.rules:apply_rules",
    "re-mark": "bot.jobs.rules:re_mark",
    "my-data": "bot.jobs.privacy:send_my_data",
    "forget": "bot.jobs.privacy:forget",
    "erase-index": "bot.jobs.privacy:erase_index",
    "score-essays": "bot.jobs.essays.scoring:score_essays",
    "train-scorer": "bot.jobs.essays.training:train_scorer",
    "explain-score": "bot.jobs.essays.explaining:explain_score",
    "release-essays": "bot.jobs.essays.releasing:release_essays",
    "send-grade-sheet": "bot.jobs.essays.grade_sheets:send_grade_sheet",
    "read-grade-sheet": "bot.jobs.essays.grade_sheets:read_grades",
    "import-essays": "bot.jobs.essays.importing:import_essays",
    "remove-imported": "bot.jobs.essays.importing:remove_imported",
    "check-member": "bot.jobs.results.members:check_member",
    "results-screen": "bot.jobs.results.screens:show_screen",
    "results-reminder": "bot.jobs.results.screens:send_reminders",
    "results-export": "bot.jobs.results.files:send_export",
    "results-report": "bot.jobs.results.files:send_report",
    "results-chart": "bot.jobs.results.pictures:send_class_chart",
    "attempt-picture": "bot.jobs.results.pictures:send_attempt_picture",
    "trend-picture": "bot.jobs.results.pictures:send_trend_picture",
    "recalibrate": "bot.jobs.results.recalibration:recalibrate",
}

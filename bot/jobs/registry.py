"""Each job's name and its handler, `async def handler(job: Job, workshop: Workshop) -> None`.

A handler is named as "module:function" and imported when first needed, so that no process loads
a library for a job that it never runs.
"""

HANDLERS: dict[str, str] = {
    # "name": "bot.jobs.module:function",
}

import asyncio
import inspect
import time


async def until(condition, what="the condition", within=60):
    """Wait for a function, plain or async, to return something true, and return that."""
    deadline = time.monotonic() + within
    while True:
        result = condition()
        if result := await result if inspect.isawaitable(result) else result:
            return result
        assert time.monotonic() < deadline, f"Waited {within} s for {what}."
        await asyncio.sleep(0.02)

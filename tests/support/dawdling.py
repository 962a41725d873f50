"""An item pipeline in which items could overtake each other. It prints the order they leave in."""

import asyncio
from itertools import count


class DawdlingPipeline:
    def __init__(self):
        self._numbers = count()

    async def process_item(self, item):
        number = next(self._numbers)
        await asyncio.sleep(0.02 * (number % 3 == 0))
        print(number)
        return item

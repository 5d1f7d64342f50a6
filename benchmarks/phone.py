"""A phone in a room. It speaks to the server as `rooms/phone/socket.js` does."""

import asyncio
import json
import random
import secrets
from typing import Any
from urllib.parse import parse_qsl, urlsplit

from websockets.asyncio.client import ClientConnection, connect
from websockets.exceptions import WebSocketException


class Phone:
    """A made-up participant with this join link. `screen` is the last that the server sent."""

    def __init__(self, link: str) -> None:
        self._url = urlsplit(link)
        self._identity = {"me": secrets.token_hex(16)} | dict(parse_qsl(self._url.query))
        self._socket: ClientConnection | None = None
        self._serial = 0
        self.screen: dict[str, Any] = {}
        self.problem = ""
        self.reconnections = 0

    async def scan(self) -> None:
        """Fetches the page, and then its first screen."""
        reader, writer = await asyncio.open_connection(self._url.hostname, self._url.port)
        request = f"GET {self._url.path} HTTP/1.0\r\nHost: {self._url.netloc}\r\n"
        writer.write(f"{request}Accept-Encoding: gzip\r\n\r\n".encode())
        page = await reader.read()
        writer.close()
        assert page.split()[1] == b"200", page[:200]
        await self.send()

    async def send(self, **message: object) -> None:
        """Send a message until it is answered, through any number of lost connections."""
        self._serial += 1
        text = json.dumps({**self._identity, **message, "serial": self._serial})
        while True:
            try:
                self._socket = self._socket or await self._connected()
                await self._socket.send(text)
                while (reply := await self._receive())["serial"] != self._serial:
                    pass
                if not reply["retry"]:
                    return
            except (WebSocketException, OSError):
                self._socket = None
                self.reconnections += 1
            await asyncio.sleep(random.uniform(0.15, 0.45))

    async def answer(self, rng: random.Random) -> str:
        """Give a random answer to the current question, and return it."""
        value: str = rng.choice(self.screen["choices"])[0]
        comment = ""
        if rng.random() < 0.2:
            comment = "A made-up reason, of the length that people write."
        place = {"step": self.screen["step"], "round": self.screen["round"]}
        await self.send(answer={**place, "value": value, "comment": comment})
        return value

    async def wait_for_a_question(self) -> None:
        while self.step is None:
            await self._receive()

    async def close(self) -> None:
        if self._socket:
            await self._socket.close()

    @property
    def step(self) -> int | None:
        return self.screen.get("step")

    async def _connected(self) -> ClientConnection:
        address = f"ws://{self._url.netloc}{self._url.path}"
        return await connect(address, open_timeout=60, ping_interval=None, proxy=None)

    async def _receive(self) -> dict[str, Any]:
        assert self._socket
        reply: dict[str, Any] = json.loads(await self._socket.recv())
        self.screen = reply["screen"] or self.screen
        self.problem = reply["problem"]
        return reply

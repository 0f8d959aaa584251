"""Asks Perfetto's own trace processor about a trace, by the RPC of its trace_processor.proto."""

import struct
import subprocess
from collections import defaultdict
from io import BytesIO
from pathlib import Path
from typing import IO, Any

APPEND, FINALIZE, QUERY, RESET = 1, 2, 3, 11
NULL, INTEGER, REAL, TEXT = 1, 2, 3, 4


def varint(number: int) -> bytes:
    return bytes([number]) if number < 128 else bytes([number & 127 | 128]) + varint(number >> 7)


def encode(*fields: tuple[int, Any]) -> bytes:
    """A protobuf message of integers and byte strings."""
    return b"".join(
        varint(field << 3) + varint(value) if isinstance(value, int) else
        varint(field << 3 | 2) + varint(len(value)) + value for field, value in fields)


def read_varint(stream: IO[bytes]) -> int:
    number = shift = 0
    while True:
        byte = stream.read(1)
        if not byte:
            raise EOFError("the trace processor's answer was cut short")
        number |= (byte[0] & 127) << shift
        shift += 7
        if byte[0] < 128:
            return number


def read_field(stream: IO[bytes]) -> tuple[int, Any]:
    key, value = read_varint(stream), read_varint(stream)
    return key >> 3, stream.read(value) if key & 7 == 2 else value


def decode(message: bytes) -> dict[int, list[Any]]:
    stream, fields = BytesIO(message), defaultdict(list)
    while stream.tell() < len(message):
        field, value = read_field(stream)
        fields[field].append(value)
    return fields


def cells_of(batch: dict[int, list[Any]]) -> list[Any]:
    kinds, integers, reals, texts = (b"".join(batch[field]) for field in (1, 2, 3, 5))
    stream, doubles = BytesIO(integers), struct.iter_unpack("<d", reals)
    words = iter(texts.decode().split("\0"))
    take = {NULL: lambda: None, INTEGER: lambda: (read_varint(stream) + 2**63) % 2**64 - 2**63,
            REAL: lambda: next(doubles)[0], TEXT: lambda: next(words)}
    return [take[kind]() for kind in kinds]


class TraceProcessor:
    def __init__(self, folder: Path) -> None:
        self.process = subprocess.Popen(["node", Path(__file__).with_name("worker.js"), folder],
                                        stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self.requests = 0

    def close(self) -> None:
        self.process.communicate()

    def call(self, method: int, *arguments: tuple[int, Any]) -> dict[int, list[Any]]:
        self.requests += 1
        self.process.stdin.write(encode((1, encode((1, self.requests), (2, method), *arguments))))
        self.process.stdin.flush()
        return self.reply()

    def reply(self) -> dict[int, list[Any]]:
        return decode(read_field(self.process.stdout)[1])

    def load(self, trace: bytes) -> None:
        self.call(RESET, (107, b""))
        for error in decode(self.call(APPEND, (101, trace))[201][0])[2]:
            raise ValueError(error.decode())
        self.call(FINALIZE)

    def rows(self, sql: str) -> list[tuple[Any, ...]]:
        result = decode(self.call(QUERY, (103, encode((1, sql.encode()))))[203][0])
        columns, cells = len(result[1]), []
        while True:
            for error in result[2]:
                raise ValueError(error.decode())
            for batch in map(decode, result[3]):
                cells += cells_of(batch)
                if any(batch[6]):
                    return list(zip(*[iter(cells)] * columns))
            result = decode(self.reply()[203][0])

    def complaints(self) -> list[tuple[Any, ...]]:
        return self.rows("select name, value from stats where value > 0 and (severity != 'info' or "
                         "name in ('misplaced_end_event', 'clock_sync_failure'))")

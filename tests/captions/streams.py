"""Builds MPEG-TS with ARIB STD-B24 captions, packet by packet."""

import binascii
import struct
from collections import Counter

PMT_PID, SOUND_PID, CAPTION_PID = 0x100, 0x110, 0x130
CLEAR, SMALL, NORMAL = b"\x0c", b"\x88", b"\x8a"
CAPTIONS, ONE_SEG = b"\x52\x01\x30\xfd\x03\x00\x08\x3d", b"\x52\x01\x87\xfd\x03\x00\x12\xad"
# A silent frame of MPEG audio, 24 ms long.
SILENCE = b"\xff\xfd\x14\xc0".ljust(96, b"\0")


def at(row, text):
    return bytes([0x1C, 0x40 + row, 0x40]) + bytes(byte & 0x7F for byte in text.encode("euc_jp"))


class Stream:
    def __init__(self, clock=10):
        self.clock, self.packets, self._counts, self._version = clock, [], Counter(), 0

    def announce(self, *services, sound=False):
        """Each service is a dict from a stream's PID to its descriptors."""
        self._version += 1
        self._table(0, 0, 1, b"".join(struct.pack(">HH", n + 1, 0xE000 | PMT_PID + n) for n in range(len(services))))
        for number, service in enumerate(services):
            streams = [(3, SOUND_PID, b"\x52\x01\x10")] * sound + [(6, *stream) for stream in service.items()]
            listed = (struct.pack(">BHH", kind, 0xE000 | pid, 0xF000 | len(d)) + d for kind, pid, d in streams)
            self._table(PMT_PID + number, 2, number + 1, b"\xff\xff\xf0\x00" + b"".join(listed))
        return self

    def sound(self, start, end):
        for tick in range(round(start / 0.24), round(end / 0.24)):
            self.pes(SOUND_PID, tick * 0.24, SILENCE * 10, 0xC0)
        return self

    def caption(self, second, text=b"", pid=CAPTION_PID):
        unit = b"\x1f\x20" + (len(text) + 1).to_bytes(3) + CLEAR + text
        for group_id, data in enumerate([b"\x3f\x01\x1ajpn\x80\0\0\0", b"\x3f" + len(unit).to_bytes(3) + unit]):
            group = struct.pack(">BBBH", group_id << 2, 0, 0, len(data)) + data
            self.pes(pid, second, b"\x80\xff\xf0" + group + binascii.crc_hqx(group, 0).to_bytes(2))
        return self

    def pes(self, pid, second, data, stream_id=0xBD):
        pts = round((self.clock + second) * 90_000) % 2**33
        time = struct.pack(">BHH", 0x21 | pts >> 29 & 0xE, pts >> 14 & 0xFFFE | 1, pts << 1 & 0xFFFE | 1)
        self._send(pid, struct.pack(">3sBH3s", b"\0\0\1", stream_id, len(data) + 8, b"\x84\x80\x05") + time + data)

    def bytes(self, before=b"", after=b""):
        padding = [b"\x47\x1f\xff\x10".ljust(188, b"\xff")] * 12
        return b"".join(before + packet + after for packet in self.packets + padding)

    def _table(self, pid, table_id, number, body):
        data = struct.pack(">BHHBBB", table_id, 0xB000 | len(body) + 9, number, 0xC1 | self._version << 1, 0, 0) + body
        crc = 0xFFFFFFFF
        for byte in data:
            crc ^= byte << 24
            for _ in range(8):
                crc = crc << 1 ^ (0x104C11DB7 if crc >> 31 else 0)
        self._send(pid, b"\0" + data + crc.to_bytes(4))

    def _send(self, pid, data):
        for start in range(0, len(data), 182):
            payload = data[start : start + 182]
            header = struct.pack(">BHB", 0x47, (0 if start else 0x4000) | pid, 0x30 | self._counts[pid] % 16)
            self.packets.append(header + bytes([183 - len(payload), 0]) + payload.rjust(182, b"\xff"))
            self._counts[pid] += 1

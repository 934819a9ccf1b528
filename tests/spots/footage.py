"""Test footage that has its own frame number drawn in each frame, and a reader of what was rendered from it."""

import subprocess

import numpy as np

from teikei.video.ffmpeg import find_ffmpeg

NTSC = 30000 / 1001
WIDTH, HEIGHT, BITS = 160, 90, 16
BAND = slice(32, 48)  # rows that neither a label nor a subtitle covers
SAMPLES = 48_000
GREY = 110
# A tone that stops for the first tenth of every second.
TONE = "aevalsrc='0.5*sin(2000*PI*t)*gte(mod(t,1),0.1)':sample_rate=8000"


def ffmpeg(*arguments, data=None):
    done = subprocess.run([find_ffmpeg(), "-v", "error", "-y", *map(str, arguments)], input=data, capture_output=True)
    assert not done.returncode, done.stderr.decode()
    return done.stdout


def write_footage(path, seconds, rate="30000/1001", options=("-c:v", "libx264", "-preset", "superfast")):
    """The number is in binary, as bars."""
    numerator, _, denominator = rate.partition("/")
    numbers = np.arange(round(seconds * int(numerator) / int(denominator or 1)))
    frames = np.full((len(numbers), HEIGHT, WIDTH), GREY, np.uint8)
    frames[:, BAND] = np.repeat((numbers[:, None] >> np.arange(BITS) & 1) * 255, WIDTH // BITS, axis=1)[:, None]
    raw = ("-f", "rawvideo", "-pix_fmt", "gray", "-s", f"{WIDTH}x{HEIGHT}", "-r", rate, "-i", "-")
    tone = ("-f", "lavfi", "-t", seconds, "-i", TONE)
    ffmpeg(*raw, *tone, "-pix_fmt", "yuv420p", *options, f"file:{path}", data=frames.tobytes())
    return path


def pictures(path):
    """Every frame as it is stored, with none added or dropped."""
    raw = ("-fps_mode", "passthrough", "-s", f"{WIDTH}x{HEIGHT}", "-pix_fmt", "gray", "-f", "rawvideo", "-")
    return np.frombuffer(ffmpeg("-i", f"file:{path}", *raw), np.uint8).reshape(-1, HEIGHT, WIDTH)


def numbers_in(frames):
    bars = frames[:, (BAND.start + BAND.stop) // 2, WIDTH // BITS // 2 :: WIDTH // BITS] > 128
    return (bars @ (1 << np.arange(BITS))).tolist()


def has_subtitle(frames):
    return frames[:, 66:].max(axis=(1, 2)) > GREY + 50


def timestamps(path):
    """Of the frames, in seconds."""
    lines = ffmpeg("-i", f"file:{path}", "-map", "0:v", "-c", "copy", "-f", "framecrc", "-").decode().splitlines()
    ticks = int(next(line for line in lines if line.startswith("#tb")).rpartition("/")[2])
    return np.sort([int(line.split(",")[2]) for line in lines if line[0] != "#"]) / ticks


def loudness(path):
    """The peak of each millisecond."""
    samples = np.frombuffer(ffmpeg("-i", f"file:{path}", "-af", "pan=mono|c0=c0", "-f", "f32le", "-"), np.float32)
    return np.abs(samples[: len(samples) // 48 * 48]).reshape(-1, SAMPLES // 1000).max(axis=1)

"""Settings, from TEIKEI_* environment variables."""

import os
import re
from datetime import time
from pathlib import Path
from typing import Literal
from zoneinfo import ZoneInfo

from pydantic import Field, PositiveFloat, PositiveInt, ValidationError, field_validator
from pydantic_settings import BaseSettings, SettingsConfigDict

from teikei.errors import Invalid


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="TEIKEI_", env_ignore_empty=True)

    store: str = "teikei-store"
    s3_endpoint: str | None = None  # for a server other than Amazon's
    broker_url: str | None = Field(None, repr=False)  # it may hold a password
    workers: PositiveInt = Field(default_factory=_cores)
    shards: PositiveInt | None = None  # of patterns; by default one for each process
    cache: Path = Field(
        default_factory=lambda: Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "teikei")
    )
    cache_gigabytes: PositiveFloat = 4
    lapse_seconds: float = Field(10, ge=1, le=3600)  # silent for so long, a worker or a driver is taken for dead
    inbox: Path | None = None  # the folder that the nightly run ingests
    nightly_fast: bool = False  # the nightly run extracts without the encoder stage
    nightly_at: time = time(2)
    time_zone: ZoneInfo = ZoneInfo("Asia/Tokyo")
    flower_login: str | None = Field(None, repr=False)  # user:password
    font: Path | None = None  # for the text in videos
    health_file: Path | None = None
    log_format: Literal["json", "text"] | None = None  # by default text at a terminal

    @field_validator("nightly_at", mode="before")
    @classmethod
    def _clock_time(cls, value: object) -> object:
        if isinstance(value, str) and not re.fullmatch(r"\d?\d:\d\d(:\d\d)?", value):
            raise ValueError("write a time of day, as 02:00")
        return f"0{value}" if isinstance(value, str) and value[1] == ":" else value

    @field_validator("flower_login")
    @classmethod
    def _user_and_password(cls, value: str | None) -> str | None:
        if value is not None and not re.fullmatch(r"[!-9;-~]+:[ -~]+", value):
            raise ValueError("write user:password, in ASCII")
        return value

    def needed_broker_url(self) -> str:
        if not self.broker_url:
            raise Invalid("TEIKEI_BROKER_URL is not set. Set it to your Redis, as redis://127.0.0.1:6379/0.")
        return self.broker_url


def read_settings() -> Settings:
    try:
        return Settings()
    except ValidationError as error:
        fault = error.errors()[0]
        cause = fault["msg"].removeprefix("Value error, ")
        raise Invalid(f"TEIKEI_{str(fault['loc'][0]).upper()}: {cause}. Correct it or unset it.") from None

"""The operator's settings, from the environment or `.env`."""

import re
from pathlib import Path
from typing import Annotated, Literal

from platformdirs import user_data_path
from pydantic import Field, SecretStr, ValidationError, field_validator
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict

from config.errors import InputError, fault


class Settings(BaseSettings):
    model_config = SettingsConfigDict(
        env_file=".env", env_file_encoding="utf-8-sig", env_ignore_empty=True, extra="ignore"
    )

    telegram_bot_token: SecretStr | None = None
    telegram_api_url: str = "https://api.telegram.org"
    redis_url: SecretStr | None = None
    port: int = Field(default=8080, ge=0, le=65535)
    mitate_data_dir: Path = Field(default_factory=lambda: user_data_path("mitate", appauthor=False))
    mitate_webhook_url: str | None = None
    mitate_instructors: Annotated[tuple[str, ...], NoDecode] = ()
    mitate_send_rate: float = Field(default=30, ge=0)
    mitate_flood_limit: int | None = Field(default=None, ge=0)
    mitate_host: str | None = None
    mitate_accept_risks: Annotated[tuple[Literal["eviction", "no-persistence"], ...], NoDecode] = ()
    mitate_encoder: str | None = None

    @field_validator("mitate_instructors", mode="before")
    @classmethod
    def _telegram_ids(cls, value: object) -> object:
        if not isinstance(value, str):
            return value
        ids = tuple(re.findall(r"[^\s,;]+", value))
        for one in ids:
            if not (one.isascii() and one.isdigit()):
                raise ValueError(f"{one!r} is not a numeric Telegram id (send /id to the bot to see yours)")
        return ids

    @field_validator("mitate_accept_risks", mode="before")
    @classmethod
    def _names(cls, value: object) -> object:
        return tuple(re.findall(r"[^\s,;]+", value)) if isinstance(value, str) else value

    @property
    def bot_id(self) -> str | None:
        """What comes before the token's colon, which stays the same when BotFather replaces the token."""
        token = self.telegram_bot_token
        return token.get_secret_value().strip().partition(":")[0] if token else None

    @property
    def flood_limit(self) -> int:
        """Updates a minute from one person; 0 is no limit, which a send rate of 0 implies."""
        if self.mitate_flood_limit is not None:
            return self.mitate_flood_limit
        return 120 if self.mitate_send_rate else 0


def load_settings() -> Settings:
    try:
        return Settings()
    except ValidationError as error:
        raise InputError(
            *(
                fault(
                    "errors.setting",
                    name=str(found["loc"][0]).upper(),
                    cause=found["msg"].removeprefix("Value error, "),
                )
                for found in error.errors()
            )
        ) from None

"""The user's settings, declared once and kept in a TOML file."""

from dataclasses import asdict, dataclass, fields
from pathlib import Path
from typing import Any, Literal, get_args, get_origin

import tomlkit
from tomlkit.exceptions import TOMLKitError

from virgule.errors import VirguleError
from virgule.files import config_folder, failure, read_text, write_atomically

AUTO = "auto"
PunctuatorChoice = Literal["main", "light"]


@dataclass(frozen=True)
class Settings:
    model: str = AUTO
    """A Whisper model's name or folder."""
    language: str = AUTO
    """A code such as "de". With "auto": English, unless the model is multilingual."""
    device: Literal["auto", "cpu", "cuda"] = "auto"
    punctuator: PunctuatorChoice = "main"
    style: str = AUTO
    microphone: str = ""
    """Empty for the system's default."""
    theme: Literal["system", "light", "dark"] = "system"
    font_size: int = 14
    hotkey: str = "Ctrl+Alt+Space"
    """Empty for none."""
    start_at_login: bool = False
    commands: bool = True
    automatic_marks: bool = True
    """Off, dictation has only the marks that are spoken."""
    drop_fillers: bool = True
    vocabulary: tuple[str, ...] = ()
    replacements: tuple[tuple[str, str], ...] = ()
    """What is said, and what to write for it."""
    history: bool = True
    keep_audio: bool = False
    watched_folder: str = ""
    export_format: Literal["txt", "md", "docx", "srt", "vtt", "json"] = "txt"


def settings_path() -> Path:
    return config_folder() / "settings.toml"


def load_settings() -> Settings:
    stored = {key.lower(): value for key, value in _read_document().unwrap().items()}
    values = {}
    for field in fields(Settings):
        if field.name in stored:
            value = stored[field.name]
            is_choice = get_origin(field.type) is Literal or field.default == AUTO
            if is_choice and isinstance(value, str) and not _is_folder(field.name, value):
                value = value.lower()
            if not _fits(value, field.type):
                raise VirguleError(f"{settings_path()}: {value!r} is not a valid {field.name}")
            values[field.name] = _frozen(value)
    return Settings(**values)


def save_settings(settings: Settings) -> None:
    """Keeps the file's comments and unknown keys. A damaged file is set aside, not replaced."""
    path = settings_path()
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            load_settings()
        except VirguleError:
            path.replace(path.with_name(f"settings-damaged-{path.stat().st_mtime_ns}.toml"))
    except OSError as error:
        raise failure(path, error) from error
    document = _read_document()
    defaults = asdict(Settings())
    keys = {key.lower(): key for key in document}
    for name, value in asdict(settings).items():
        if name in keys or value != defaults[name]:
            document[keys.get(name, name)] = value
    write_atomically(path, tomlkit.dumps(document))


def _read_document() -> tomlkit.TOMLDocument:
    path = settings_path()
    try:
        return tomlkit.parse(read_text(path) if path.exists() else "")
    except TOMLKitError as error:
        raise VirguleError(f"{path}: damaged settings ({error})") from error


def _is_folder(name: str, value: str) -> bool:
    return name == "model" and ("/" in value or "\\" in value or Path(value).is_dir())


def _frozen(value: Any) -> Any:
    return tuple(map(_frozen, value)) if isinstance(value, list) else value


def _fits(value: Any, kind: Any) -> bool:
    if get_origin(kind) is Literal:
        return value in get_args(kind)
    if get_origin(kind) is tuple:
        first, second = get_args(kind)
        sized = isinstance(value, list) and (second is ... or len(value) == 2)
        return sized and all(_fits(item, first) for item in value)
    return type(value) is kind

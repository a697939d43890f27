import errno
import os
import shlex
import sys
from dataclasses import replace

import pytest

from virgule.errors import VirguleError
from virgule.files import write_atomically
from virgule.launchers import install_menu_entry, set_start_at_login
from virgule.settings import Settings, load_settings, save_settings

MINE = Settings(
    model="small.en", vocabulary=("Žofie", 'a "b"'), replacements=(("my address", "1\nYork"),)
)


def test_settings_come_back_and_the_users_comments_stay(home):
    (home / "settings.toml").write_text("# mine\nfrom_the_future = 1\n")
    save_settings(MINE)
    assert load_settings() == MINE
    assert (home / "settings.toml").read_text().startswith("# mine\nfrom_the_future = 1\n")
    save_settings(Settings())
    assert load_settings() == Settings()


def test_a_bom_crlf_and_empty_lines_change_nothing(home):
    save_settings(MINE)
    path = home / "settings.toml"
    path.write_bytes(path.read_text().replace("\n", "\r\n\r\n").encode("utf-8-sig"))
    assert load_settings() == MINE


@pytest.mark.parametrize(
    "content",
    [
        b"model = ",
        b"font_size = 'big'",
        b"replacements = [['a']]",
        "theme = 'dark'".encode("utf-16"),
    ],
)
def test_damaged_settings_are_named_and_never_destroyed(home, content):
    (home / "settings.toml").write_bytes(content)
    with pytest.raises(VirguleError, match=r"settings\.toml"):
        load_settings()
    save_settings(replace(Settings(), theme="dark"))
    assert [path.read_bytes() for path in home.glob("settings-damaged-*")] == [content]


def test_a_full_disk_leaves_the_old_file(tmp_path, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    (tmp_path / "out").mkdir()
    (path := tmp_path / "out/a.txt").write_text("old")
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(VirguleError, match=r"a\.txt: No space left"):
        write_atomically(path, "new")
    assert [file.read_text() for file in path.parent.iterdir()] == ["old"]


@pytest.mark.skipif(sys.platform != "linux", reason="desktop entries")
def test_the_menu_entry_and_starting_at_login(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path))
    command = install_menu_entry().read_text().partition("Exec=")[2].splitlines()[0]
    assert shlex.split(command) == [sys.executable, "-m", "virgule"]
    assert (tmp_path / "icons/hicolor/scalable/apps/virgule.svg").exists()
    set_start_at_login(True)
    assert "--hidden" in (tmp_path / "autostart/virgule.desktop").read_text()
    set_start_at_login(False)
    assert not list((tmp_path / "autostart").iterdir())


def test_settings_in_capitals_are_read_and_kept_up_to_date(home):
    path = home / "settings.toml"
    path.write_text('MODEL = "SMALL.EN"\nTHEME = "DARK"\nVOCABULARY = ["NASA"]\n')
    assert load_settings() == Settings(model="small.en", theme="dark", vocabulary=("NASA",))
    save_settings(mine := Settings(model="~/Models/Mine"))
    assert load_settings() == mine
    assert path.read_text().lower().count("model =") == 1

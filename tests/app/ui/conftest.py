import pytest

from virgule.ui.application import make_window


@pytest.fixture
def open_window(qapp, qtbot, models, monkeypatch, home):
    """Opens the real window. It is given the real models that are loaded already."""
    monkeypatch.setattr("virgule.loading.load_models", lambda *_: models)
    windows = []

    def opened():
        windows.append(window := make_window(qapp))
        window.show()
        window.activateWindow()
        qtbot.waitUntil(lambda: window.loader.ready and window.isActiveWindow(), timeout=20_000)
        return window

    yield opened
    for window in windows:
        window.dictator.stop()
        window.runner.watch("", "txt")
        workers = window.dictator, window.runner, window.runner.clerk, window.keeper
        qtbot.waitUntil(lambda workers=workers: not any(w.busy for w in workers), timeout=30_000)
        window.close()


@pytest.fixture
def window(open_window):
    return open_window()

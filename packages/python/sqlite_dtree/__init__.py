"""Decision trees inside SQLite: load(connection) adds the SQL functions."""
import ctypes
import functools
import os
import shutil
import sqlite3
import sys
import tempfile
from pathlib import Path

__all__ = ["load", "loadable_path"]


def loadable_path() -> str:
    """The path of the extension, for any library that can load one."""
    name = {"win32": "dtree.dll", "darwin": "dtree.dylib"}.get(sys.platform, "dtree.so")
    return str(Path(__file__).resolve().with_name(name))


def load(connection: sqlite3.Connection) -> None:
    """Adds the functions to a connection. Loading extensions stays as allowed or forbidden as it was."""
    if not hasattr(connection, "load_extension"):
        raise sqlite3.NotSupportedError(
            "sqlite_dtree.load: this Python was built so that it cannot load SQLite extensions. "
            "Use conda-forge's, uv's, Homebrew's, or on Linux /usr/bin/python3; or with pyenv, install it again with "
            'PYTHON_CONFIGURE_OPTS="--enable-loadable-sqlite-extensions".'
        )
    try:
        _load_file(connection, loadable_path())
    except sqlite3.OperationalError as error:
        if "forked after loading" not in str(error):
            raise
        _load_file(connection, _own_copy(os.getpid()))


def _load_file(connection: sqlite3.Connection, path: str) -> None:
    try:
        connection.load_extension(path)
    except sqlite3.OperationalError as error:
        if "not authorized" not in str(error):
            raise
        connection.enable_load_extension(True)
        try:
            connection.load_extension(path)
        finally:
            connection.enable_load_extension(False)


@functools.lru_cache(maxsize=1)
def _own_copy(process: int) -> str:
    """Go's threads do not survive a fork, so the child loads a copy of the library, which starts its own."""
    with tempfile.TemporaryDirectory(prefix=f"dtree-{process}-") as folder:
        path = str(shutil.copy(loadable_path(), folder))
        ctypes.CDLL(path)  # after which the loader knows it by that path, though the file is gone
    return path

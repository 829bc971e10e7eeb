"""The last finished build of a graph folder, whichever that is at each request."""

from pathlib import Path
from threading import Lock

from kgx.explore.explorer import Explorer
from kgx.profile import AnyProfile
from kgx.store.asking import manifest_of

Reference = tuple[Path, str | None]
"""A folder and a profile, as another process can take them."""


class Live:
    def __init__(self, folder: Path, profile: AnyProfile | None) -> None:
        self.reference: Reference = folder, manifest_of(profile).reference if profile else None
        self._explorer, self._lock = self._opened(), Lock()

    def current(self) -> Explorer:
        with self._lock:
            if not self._explorer.is_current():
                self._explorer = self._opened()
            return self._explorer

    def _opened(self) -> Explorer:
        explorer = Explorer(*self.reference)
        _ = explorer.atlas, explorer.period  # So that a fault in them is told at once.
        return explorer

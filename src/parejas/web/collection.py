"""A folder of collected news: its corpus files, and the memory of what has been fetched."""

import json
import sqlite3
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager
from datetime import UTC, datetime
from pathlib import Path

from filelock import FileLock, Timeout

from parejas.errors import InputError
from parejas.store.atomic import require_folder, whole
from parejas.web.feeds import Link

FORMAT = 1
_TABLES = """
create table if not exists feeds (url text primary key, conditions text, sitemaps text);
create table if not exists hosts (host text primary key, not_before real);
create table if not exists waiting (url text primary key, feed text, date text, title text,
    tries int);
create table if not exists fetched (url text primary key);
create table if not exists unwritten (file text, record text);
"""
MAX_TRIES = 5


class Collection:
    """An article is stored in the same transaction that marks it as fetched."""

    def __init__(self, folder: Path, database: sqlite3.Connection) -> None:
        self._folder, self._sql = folder, database
        self._file = f"{datetime.now(UTC):%Y-%m-%dT%H%M%S-%f}.jsonl"
        self.not_before: dict[str, float] = dict(database.execute("select * from hosts"))

    def known_of(self, feed: str) -> tuple[dict[str, str], list[str]]:
        """The headers of a conditional request, and the sitemaps that the feed last listed."""
        row = self._sql.execute("select * from feeds where url = ?", [feed]).fetchone()
        return (json.loads(row[1]), json.loads(row[2])) if row else ({}, [])

    def note_feed(
        self, feed: str, given: str, conditions: Mapping[str, str], links: list[Link]
    ) -> None:
        """Its articles wait here, since a feed that has not changed will not list them again."""
        sitemaps = [link.url for link in links if link.is_sitemap]
        with self._sql:
            self._sql.execute(
                "insert or replace into feeds values (?, ?, ?)",
                [feed, json.dumps(conditions), json.dumps(sitemaps)],
            )
            self._sql.executemany(
                "insert or ignore into waiting select ?1, ?2, ?3, ?4, 0 "
                "where ?1 not in (select url from fetched)",
                ((link.url, given, link.date, link.title) for link in links if not link.is_sitemap),
            )

    def waiting(self, given: str) -> list[Link]:
        query = (
            "select url, date, title from waiting where feed = ? order by tries, date desc, rowid"
        )
        return [Link(*row) for row in self._sql.execute(query, [given])]

    def was_fetched(self, url: str) -> bool:
        return bool(self._sql.execute("select 1 from fetched where url = ?", [url]).fetchone())

    def finish(self, urls: list[str], record: Mapping[str, object] | None = None) -> None:
        with self._sql:
            self._sql.executemany("insert or ignore into fetched values (?)", zip(urls))
            self._sql.executemany("delete from waiting where url = ?", zip(urls))
            if record:
                line = json.dumps(record, ensure_ascii=False)
                self._sql.execute("insert into unwritten values (?, ?)", [self._file, line])

    def wait_again(self, link: Link, given: str) -> None:
        with self._sql:
            self._sql.execute("delete from fetched where url = ?", [link.url])
            self._sql.execute(
                "insert or ignore into waiting values (?, ?, ?, ?, 1)",
                [link.url, given, link.date, link.title],
            )

    def forget(self, url: str) -> None:
        with self._sql:
            self._sql.execute("delete from waiting where url = ?", [url])

    def put_off(self, url: str) -> None:
        with self._sql:
            self._sql.execute("update waiting set tries = tries + 1 where url = ?", [url])
            self._sql.execute("delete from waiting where tries >= ?", [MAX_TRIES])

    def write(self) -> list[Path]:
        """Write this run's articles, and those of any run that was killed, each to its own file."""
        with self._sql:
            self._sql.executemany(
                "insert or replace into hosts values (?, ?)", self.not_before.items()
            )
        names = [name for (name,) in self._sql.execute("select distinct file from unwritten")]
        for name in names:
            with whole(self._folder / name) as partial, partial.open("w", encoding="utf-8") as file:
                rows = self._sql.execute("select record from unwritten where file = ?", [name])
                file.writelines(f"{record}\n" for (record,) in rows)
            with self._sql:
                self._sql.execute("delete from unwritten where file = ?", [name])
        return [self._folder / name for name in names]


@contextmanager
def opened(folder: Path) -> Iterator[Collection]:
    require_folder(folder)
    state = folder / ".collect"
    state.mkdir(parents=True, exist_ok=True)
    try:
        with (
            FileLock(state / "lock", blocking=False),
            closing(sqlite3.connect(state / "state.sqlite")) as database,
        ):
            if database.execute("pragma user_version").fetchone()[0] > FORMAT:
                raise InputError(f"{folder} comes from a later parejas. Upgrade parejas.")
            database.executescript(f"{_TABLES} pragma user_version = {FORMAT};")
            yield Collection(folder, database)
    except Timeout:
        raise InputError(f"Another run is collecting into {folder}. Wait for it to end.") from None

"""The review server: the report's pages over the whole corpus, for this machine's user alone."""

import hmac
import io
import secrets
import threading
from functools import lru_cache
from typing import Any

import flask
import waitress
from flask import Response, abort, request

from ..errors import InputError, MetaphorError
from ..tables import Sheet, private_folder, write_table
from . import wording
from .controls import export_columns
from .corpus import Corpus
from .editing import Conflict, Editor
from .findings import Findings
from .page import Pages
from .search import lines_at, ordered

HOST = "127.0.0.1"
MAX_LINES = 5000
_HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": "frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


def _guard(app: flask.Flask, token: str) -> None:
    """Another site in the same browser, or another user of the machine, must get nothing."""
    lock = threading.Lock()

    @app.before_request
    def admit() -> None:
        port = request.environ["SERVER_PORT"]
        own = f"http://{request.headers.get('Host')}"
        if own not in (f"http://{HOST}:{port}", f"http://localhost:{port}"):
            abort(403, "This server answers only at the address that it printed.")
        if request.headers.get("Origin", own) != own:
            abort(403, "This server answers only its own pages.")
        if not hmac.compare_digest(request.args.get("token", "").encode(), token.encode()):
            abort(403, "Open the whole address that `spacy-metaphor review` printed last.")
        # The corpus is one object in memory, so requests take turns.
        flask.g.holds_lock = lock.acquire()

    @app.teardown_request
    def release(_: BaseException | None) -> None:
        if flask.g.pop("holds_lock", False):
            lock.release()

    @app.after_request
    def seal(response: Response) -> Response:
        response.headers.update(_HEADERS)
        return response


def _posted(**kinds: type) -> list[Any]:
    body = request.get_json()
    if not isinstance(body, dict) or any(
        type(body.get(k)) is not kind for k, kind in kinds.items()
    ):
        abort(400, f"Expected {', '.join(kinds)}.")
    return [body[key] for key in kinds]


def make_app(corpus: Corpus, coder: str, title: str, token: str) -> flask.Flask:
    app, editor = flask.Flask(__name__, static_folder=None), Editor(corpus, coder)
    app.config["MAX_CONTENT_LENGTH"] = 1 << 20
    _guard(app, token)
    app.before_request(corpus.refresh)

    @lru_cache(maxsize=2)
    def pages_at(seen: int, only: tuple[tuple[str, str], ...] = ()) -> Pages:
        return Pages(Findings(corpus, dict(only)), live=True)

    def within(number: int, things: Any) -> int:
        return number if 0 <= number < len(things) else abort(404)

    def page(number: int) -> dict[str, Any]:
        corpus.refresh()
        coder_shown = coder if request.args.get("blind") else None
        return corpus.page(within(number, corpus.part_documents), coder_shown)

    app.get("/part/<int:number>")(page)

    @app.get("/")
    def whole() -> str:
        pages = pages_at(corpus.seen)
        return "".join(pages.whole(title, pages.findings.warnings(), coder=coder))

    @app.get("/screen/<name>")
    def screen(name: str) -> dict[str, str]:
        only = tuple((k, v) for k, v in request.args.items() if v and k in corpus.codes.annotations)
        pages = pages_at(corpus.seen, only)
        return {"html": pages.screen(name)} if name in pages.figure_screens else abort(404)

    @app.get("/tally")
    def tally() -> dict[str, str]:
        return {"text": wording.tally(pages_at(corpus.seen).findings)}

    @app.get("/lines")
    def lines() -> dict[str, Any]:
        limit = max(0, min(request.args.get("limit", 100, int), MAX_LINES))
        total, found = ordered(corpus, request.args, limit)
        return {"total": total, "lines": list(lines_at(corpus, found))}

    @app.get("/lines.<any(csv, xlsx):suffix>")
    def export(suffix: str) -> Response:
        columns, made = export_columns(corpus), {"provenance": corpus.facts.tools()}
        found = lines_at(corpus, ordered(corpus, request.args)[1])
        rows = (list(map((line | made).get, columns)) for line in found)
        with private_folder(corpus.index.path.parent) as folder:
            write_table(
                path := folder / f"lines.{suffix}", Sheet("Lines", [*columns.values()], rows)
            )
            return flask.send_file(io.BytesIO(path.read_bytes()), download_name=path.name)

    @app.get("/find")
    def find() -> dict[str, int | None]:
        documents = corpus.index.find("", request.args.get("id"))
        return {"part": corpus.parts_of(documents[0]).start if documents else None}

    @app.get("/next")
    def next_passage() -> dict[str, Any]:
        return editor.next_passage(request.args)

    @app.post("/decide")
    def decide() -> dict[str, Any]:
        part, layer, start, end, *rest = _posted(
            part=int, layer=str, start=int, end=int, verdict=str, values=dict, seen=int
        )
        rest.append(bool(request.args.get("blind")))
        action = editor.decide(within(part, corpus.part_documents), layer, (start, end), *rest)
        return {"action": action, "page": page(part)}

    @app.post("/check")
    def check() -> dict[str, Any]:
        passage, seen = _posted(passage=int, seen=int)
        action = editor.check(within(passage, corpus.passage_parts), seen)
        return {"action": action, "page": page(int(corpus.passage_parts[passage]))}

    @app.post("/undo")
    def undo() -> dict[str, Any]:
        action, part = _posted(action=int, part=int)
        editor.undo(action, part, bool(request.args.get("blind")))
        return {"page": page(part)}

    @app.errorhandler(MetaphorError)
    @app.errorhandler(OSError)
    def refuse(error: Exception) -> tuple[dict[str, Any], int]:
        if isinstance(error, Conflict):
            return {"error": str(error), "page": page(error.part)}, 409
        is_storage = isinstance(error, InputError | OSError)
        return {"error": f"Not saved: {error}"}, 507 if is_storage else 400

    return app


def listen(corpus: Corpus, coder: str, title: str, port: int = 0) -> tuple[str, Any]:
    """The address to open, and a server to `run`. Port 0 is any free one."""
    token = secrets.token_urlsafe(24)
    app = make_app(corpus, coder, title, token)
    # Waitress would otherwise put large answers, which hold texts, in the shared temporary folder.
    server: Any = waitress.create_server(app, host=HOST, port=port, outbuf_overflow=1 << 31)
    return f"http://{HOST}:{server.effective_port}/?token={token}", server

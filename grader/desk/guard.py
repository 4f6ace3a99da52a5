"""What keeps other sites out, and keeps whatever a student wrote from running as a page."""

from collections.abc import Collection
from urllib.parse import urlsplit

from flask import Response, abort, request

LOOPBACK_NAMES = ("127.0.0.1", "localhost", "::1")
_PAGE_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data:; "
    "connect-src 'self'; frame-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
)
_HEADERS = {
    "Content-Security-Policy": _PAGE_POLICY,
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cache-Control": "no-store",
}


def refuse_other_sites(host_names: Collection[str], public_origin: str) -> None:
    """Any port will do, for a tunnel may end on another. A proxy sends `public_origin` with a Host of its own."""
    host = request.headers.get("Host", "")
    try:
        name = urlsplit(f"//{host}").hostname
    except ValueError:
        name = None
    if name not in host_names or "@" in host:
        abort(403, "The desk does not answer under this host name. Use the link that `grader review` printed.")
    if request.method in ("GET", "HEAD"):
        return
    own = f"http://{host}"
    from_elsewhere = request.headers.get("Sec-Fetch-Site", "same-origin") != "same-origin"
    if from_elsewhere or request.headers.get("Origin", own) not in (own, public_origin or own):
        abort(403, "The desk takes changes from its own pages only.")


def with_security_headers(response: Response) -> Response:
    if response.location:
        # Only the browser knows the scheme and the host in front of a proxy.
        response.location = urlsplit(response.location)._replace(scheme="", netloc="").geturl()
        response.set_data(b"")
    for name, value in _HEADERS.items():
        response.headers.setdefault(name, value)
    return response

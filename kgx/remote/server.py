"""HTTP to one address: authentication, time-outs and retries. No redirect is followed."""

import os
import time
from base64 import b64encode
from collections.abc import Mapping
from urllib.parse import quote, urljoin, urlsplit

import requests
from requests.auth import AuthBase, HTTPBasicAuth, HTTPDigestAuth

from kgx.errors import RemoteError, UsageError, unknown

TIMEOUT = 300
"""The seconds for which a server may stay silent."""
PAUSES = (1, 4, 15)
"""The seconds before each new attempt."""

_LONGEST_PAUSE = 120
_BUSY = (429, 502, 503)
_LOOPBACK = ("localhost", "127.0.0.1", "::1")
_SCHEMES = ("digest", "basic")
_CREDENTIALS = "KGX_USER and KGX_PASSWORD"


class Server:
    """`hint` says what the address should look like. An `anonymous` one gets no password."""

    def __init__(
        self, url: str, timeout: float | None, hint: str, *, anonymous: bool = False
    ) -> None:
        try:
            self._parts = urlsplit(url)
            requests.Request("GET", url).prepare()
            if self._parts.scheme not in ("http", "https"):
                raise ValueError
        except ValueError:  # The address is not repeated, as it may hold a secret.
            raise UsageError(f"the server's address is not an http or https URL; {hint}") from None
        if "@" in self._parts.netloc:
            raise UsageError(f"take the user and password out of the URL, and set {_CREDENTIALS}")
        self.url, self.name, self.hint = url, public_address(url), hint
        self._timeout = timeout or TIMEOUT
        self._user, self._password, scheme = (
            "" if anonymous else os.environ.get(f"KGX_{n}", "")
            for n in ("USER", "PASSWORD", "AUTH")
        )
        self._auth: AuthBase | None = None
        if scheme := scheme.lower():
            if scheme not in _SCHEMES:
                raise UsageError(unknown("KGX_AUTH", scheme, _SCHEMES))
            self._sign_in(scheme)

    def send(
        self,
        method: str,
        headers: Mapping[str, str],
        body: bytes | None = None,
        params: Mapping[str, str] | None = None,
        *,
        repeat_if_late: bool = False,
    ) -> requests.Response:
        """Try until the server gives an answer of its own. A GET's content is read on demand.

        A request that timed out may still be running, so it is repeated only if `repeat_if_late`.
        """
        pauses = iter(PAUSES)
        while True:
            asked, late = 0, False
            try:
                response = requests.request(
                    method,
                    self.url,
                    params=params,
                    data=body,
                    headers=headers,
                    auth=self._auth or (lambda request: request),  # Not that of ~/.netrc.
                    timeout=self._timeout,
                    allow_redirects=False,
                    stream=method == "GET",
                )
            except requests.exceptions.SSLError:
                cause = "no trusted TLS connection; check the URL, or set REQUESTS_CA_BUNDLE"
                raise self.error(cause) from None
            except requests.Timeout:
                late = True
                failure = self.error(f"no answer in {self._timeout:g} s; raise --timeout")
            except requests.RequestException:
                failure = self.error(
                    "the connection failed; check the URL and that the server runs"
                )
            else:
                if response.status_code == 401 and self._meet_challenge(response):
                    continue
                late = response.status_code == 504
                if not late and response.status_code not in _BUSY:
                    return response
                failure = self.refusal(response)
                wait = response.headers.get("Retry-After", "")
                asked = min(int(wait), _LONGEST_PAUSE) if wait.isdecimal() else 0
            if (late and not repeat_if_late) or (pause := next(pauses, None)) is None:
                raise failure
            time.sleep(max(pause, asked))

    def error(self, cause: str) -> RemoteError:
        return RemoteError(f"{self.name}: {cause}")

    def refusal(self, response: requests.Response) -> RemoteError:
        """Why a response is not a success."""
        status = response.status_code
        if response.is_redirect:
            target = self._redacted(public_address(urljoin(self.url, response.headers["Location"])))
            remedy = f"it redirects to {target}; if you trust that address, give it instead"
        elif status in (401, 403):
            remedy = f"{'check' if self._auth else 'set'} {_CREDENTIALS}, and that user's rights"
        elif status in (404, 405, 406, 415):
            remedy = self.hint
        elif "html" in response.headers.get("Content-Type", "") or not response.text.strip():
            remedy = "see the server's log, and try again"
        else:
            remedy = (
                "the server says: " + self._redacted(response.text).strip().splitlines()[0][:300]
            )
        return self.error(f"HTTP {status}; {remedy}")

    def _meet_challenge(self, response: requests.Response) -> bool:
        offered = response.headers.get("WWW-Authenticate", "").lower()
        scheme = next((scheme for scheme in _SCHEMES if scheme in offered), None)
        if self._auth or not self._user or not scheme:
            return False
        exposed = self._parts.scheme == "http" and self._parts.hostname not in _LOOPBACK
        if scheme == "basic" and exposed:
            raise self.error(
                "Basic authentication over http would send the password in clear; "
                "use https, or set KGX_AUTH=basic to accept that"
            )
        self._sign_in(scheme)
        return True

    def _sign_in(self, scheme: str) -> None:
        if scheme == "digest":
            self._auth = HTTPDigestAuth(self._user, self._password)
        else:
            self._auth = HTTPBasicAuth(os.fsencode(self._user), os.fsencode(self._password))

    def _redacted(self, text: str) -> str:
        """A server may echo what it was sent."""
        secrets = [self._parts.query]
        if self._password:
            token = b64encode(os.fsencode(f"{self._user}:{self._password}")).decode()
            secrets += [token, quote(os.fsencode(self._password)), self._password]
        for secret in filter(None, secrets):
            text = text.replace(secret, "***")
        return text


def public_address(url: str) -> str:
    """An address without the parts that may hold a secret."""
    parts = urlsplit(url)
    return f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}{parts.path}"

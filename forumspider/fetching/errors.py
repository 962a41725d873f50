"""A failed download in a user's words."""

from http import HTTPStatus

from scrapy import exceptions
from scrapy.settings import BaseSettings

from forumspider.console.text import duration
from forumspider.failures import Outcome, PageError

_OUTCOMES = {
    401: Outcome.LOGIN_NEEDED,
    402: Outcome.BLOCKED,
    403: Outcome.BLOCKED,
    406: Outcome.BLOCKED,
    418: Outcome.BLOCKED,
    429: Outcome.BLOCKED,
    451: Outcome.BLOCKED,
}
_REASONS: dict[type[Exception], str] = {
    exceptions.CannotResolveHostError: "the host's name is not known",
    exceptions.DownloadConnectionRefusedError: "the connection was refused",
    exceptions.ResponseDataLossError: "the page came cut short",
    exceptions.DecompressionError: "the page came garbled",
}
_PHRASES = {status.value: status.phrase for status in HTTPStatus}


def status_error(url: str, status: int) -> PageError:
    reason = f"HTTP {status} {_PHRASES.get(status, '')}".strip()
    return PageError(url, reason, status, _OUTCOMES.get(status, Outcome.UNREACHABLE))


def download_error(url: str, error: Exception, settings: BaseSettings) -> PageError:
    return PageError(url, _reason(error, settings))


def tls_fault(error: Exception) -> str | None:
    """Twisted tells these only in the text of a list of failures."""
    text = str(error)
    if any(
        sign in text for sign in ("certificate verify", "VerificationError", "CertificateError")
    ):
        return "the certificate is not valid"
    return "the secure connection failed" if "SSL routines" in text else None


def _reason(error: Exception, settings: BaseSettings) -> str:
    if isinstance(error, exceptions.DownloadTimeoutError):
        limit = duration(settings.getfloat("DOWNLOAD_TIMEOUT"))
        return f"no whole answer within {limit} (DOWNLOAD_TIMEOUT)"
    if isinstance(error, exceptions.DownloadCancelledError) or "DOWNLOAD_MAXSIZE" in str(error):
        return f"larger than {settings.getint('DOWNLOAD_MAXSIZE'):,} bytes (DOWNLOAD_MAXSIZE)"
    if reason := _REASONS.get(type(error)) or tls_fault(error):
        return reason
    if isinstance(error, exceptions.DownloadFailedError):
        return "the connection broke"
    return str(error).rstrip(".") or type(error).__name__

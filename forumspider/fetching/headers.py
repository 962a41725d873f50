"""What a response's headers say."""

from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from functools import lru_cache

from scrapy.http import Response


def response_time(response: Response) -> datetime:
    return _http_date(response.headers.get(b"Date") or b"") or datetime.now(UTC)


def retry_after(response: Response) -> float | None:
    """Seconds. A date is read against the server's own clock."""
    if response.status not in (429, 503):
        return None
    value = (response.headers.get(b"Retry-After") or b"").strip()
    if value.replace(b".", b"", 1).isdigit():
        return min(float(value), 1e9)
    until = _http_date(value)
    return None if until is None else max(0, (until - response_time(response)).total_seconds())


def is_challenge(response: Response) -> bool:
    headers = response.headers
    return headers.get(b"Cf-Mitigated") == b"challenge" or b"X-Amzn-Waf-Action" in headers


@lru_cache(maxsize=16)
def _http_date(value: bytes) -> datetime | None:
    try:
        at = parsedate_to_datetime(value.decode("latin-1"))
    except (ValueError, OverflowError):
        return None
    return at if at.tzinfo else at.replace(tzinfo=UTC)

"""Keys and digests as a card writes them. They are stored, and given in `fight.json`, in hexadecimal."""

from base64 import urlsafe_b64encode

_DIGITS_IN_128_BITS = 32


def compact(hexadecimal: str) -> str:
    """Write a whole value in base64url, with no padding."""
    return urlsafe_b64encode(bytes.fromhex(hexadecimal)).decode().rstrip("=")


def short_digest(hexadecimal: str) -> str:
    """Write a digest's first 128 bits, in 22 characters."""
    return compact(hexadecimal[:_DIGITS_IN_128_BITS])

"""A checksum of the markup around a link, by which a profile remembers what is no row."""

from zlib import crc32

from selectolax.lexbor import LexborNode


def kind_of_link(anchor: LexborNode) -> str:
    steps: list[str] = []
    node: LexborNode | None = anchor
    while node is not None and node.is_element_node:
        first_class = (node.attrs.get("class") or "").partition(" ")[0] if len(steps) < 5 else ""
        steps.append(f"{node.tag}.{first_class.rstrip('0123456789')}")
        node = node.parent
    return f"{crc32('<'.join(steps).encode(errors='replace')):08x}"

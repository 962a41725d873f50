"""What a crawler's store holds, to compare with another's."""


def stored_posts(crawler):
    """As exported, by id, less the time of fetching."""
    result = crawler.export()
    assert result.code == 0, result
    posts = {record["post_id"]: {**record, "fetched_at": None} for record in result.records}
    assert len(posts) == len(result.records)
    return posts


def unlike(ours, theirs):
    """In words, each way in which two results of `stored_posts` differ."""
    return [f"only one has {key}" for key in ours.keys() ^ theirs.keys()] + [
        f"{key} {name}: {value!r} != {theirs[key][name]!r}"
        for key in ours.keys() & theirs.keys()
        for name, value in ours[key].items()
        if value != theirs[key][name]
    ]

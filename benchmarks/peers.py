"""Time forumspider beside forumscraper and forum-dl on the lab's largest recording.

python benchmarks/peers.py ../shared/lab --python-312 python3.12

Each tool runs as a whole process with no delays, in turn, and its output is checked for every post.
The peers are installed into virtual environments of their own; forumscraper needs Python 3.12.
"""

import argparse
import compileall
import re
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from importlib import import_module
from pathlib import Path

WIDTH = "8"
PEERS = {"forumscraper": ["forumscraper==0.1.21"], "forum-dl": ["forum-dl==0.3.0", "pydantic<2"]}
POST_KEY = re.compile(rb"zq[a-z]{6}")


def install(name, python, folder):
    program = folder / name / "bin" / name
    if not program.exists():
        subprocess.run([python, "-m", "venv", folder / name], check=True)
        subprocess.run([program.with_name("pip"), "install", "-q", *PEERS[name]], check=True)
    return program


def commands(url, peers):
    ours = [sys.executable, "-m", "forumspider", "crawl", "board_forum", "-a", f"site={url}"]
    ours += ["-o", "posts.jsonl", "-s", "FORUM_STORE=sqlite:///store/forum.db", "-L", "WARNING"]
    ours += ["-s", "DOWNLOAD_DELAY=0", "-s", "AUTOTHROTTLE_ENABLED=0"]
    ours += ["-s", f"CONCURRENT_REQUESTS_PER_DOMAIN={WIDTH}"]
    return {
        "forumspider": ours,
        "forumspider, profile=learn": [*ours, "-a", "profile=learn"],
        "forumscraper": [peers["forumscraper"], url],
        f"forumscraper, {WIDTH} threads": [peers["forumscraper"], "--threads", WIDTH, url],
        "forum-dl": [peers["forum-dl"], "-q", "--no-files", "-o", "posts.jsonl", url],
    }


def children_cpu():
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def run(command, server, wanted):
    server.log.clear()
    with tempfile.TemporaryDirectory() as folder:
        wall, cpu = time.perf_counter(), children_cpu()
        subprocess.run(command, cwd=folder, capture_output=True, timeout=900, check=False)
        wall, cpu = time.perf_counter() - wall, children_cpu() - cpu
        outputs = [path for path in Path(folder).iterdir() if path.is_file()]
        found = {key.decode() for path in outputs for key in POST_KEY.findall(path.read_bytes())}
    return wall, cpu, len(server.log), len(found & wanted) / len(wanted)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("lab", type=Path)
    parser.add_argument("--python-312", default="python3.12")
    parser.add_argument("--peers", type=Path, default=Path(tempfile.gettempdir(), "forum-peers"))
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--only", default="", help="a regular expression for the tools to run")
    options = parser.parse_args()
    sys.path.insert(0, str(options.lab))
    site = import_module("recording").Site("phpbb-large")
    wanted = {p["key"] for t in site.truth["threads"] for p in t["posts"] if p["epoch"] == 0}
    peers = {name: install(name, options.python_312, options.peers) for name in PEERS}
    # pip does this for the peers.
    compileall.compile_dir(Path(__file__).parents[1] / "forumspider", quiet=1)
    with import_module("serve").Replay(site) as server:
        # forumscraper takes no address that is a number.
        tools = commands(server.url.replace("127.0.0.1", "localhost"), peers)
        runs = {name: [] for name in tools if re.search(options.only, name)}
        for _ in range(options.rounds):
            for name, results in runs.items():
                results.append(run(tools[name], server, wanted))
    print("| Tool | Seconds | CPU seconds | Requests | Posts found |\n|---|---|---|---|---|")
    for name, results in runs.items():
        wall, cpu, requests, coverage = map(statistics.median, zip(*results, strict=True))
        print(f"| {name} | {wall:.1f} | {cpu:.1f} | {requests:,.0f} | {coverage:.1%} |")


if __name__ == "__main__":
    main()

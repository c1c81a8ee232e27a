"""Run the README's examples in the current folder, with the demo's invented shops as their reviews."""

import re
import shlex
import subprocess
import sys
from pathlib import Path

import reviewminer as rm
from reviewminer.demo_site import SHOPS, demo_site

README_SITE = "zulily.com"


def run(*command: str) -> None:
    print("$", shlex.join(command).partition("\n")[0], flush=True)
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)


def main(readme: str) -> None:
    commands = re.findall(r"^reviewminer [a-z]+\b.*", "".join(blocks("sh", readme)), re.M)
    programs = blocks("python", readme)
    if not commands or not programs:
        raise SystemExit("The README has lost its examples.")
    with demo_site() as base_url:
        elsewhere = rm.Workspace("elsewhere")
        rm.scrape("sitejabber", SHOPS[0], base_url=base_url, delay=0, workspace=elsewhere)
        rm.export(output="reviews.csv", workspace=elsewhere)
        for command in commands:
            words = shlex.split(command.replace(README_SITE, SHOPS[1]), comments=True)
            run(*words, *(["--base-url", base_url, "--delay", "0"] if "scrape" in words else []))
    for program in programs:
        if "scrape" in program:
            raise SystemExit("That Python example would contact a live site.")
        run(sys.executable, "-c", program)


def blocks(language: str, readme: str) -> list[str]:
    return re.findall(rf"^```{language}\n(.*?)^```", readme, re.M | re.S)


if __name__ == "__main__":
    main(Path(sys.argv[1]).read_text("utf-8"))

"""The releases that the tests run on, by the names that `install-pythons` gives their builds.

Run it to print those that CI installs, or with `all` to print the optional ones too.
With `special` it prints the debug build and those for other platforms.
"""

import sys

ALL = "3.4 3.5 3.6 3.7 3.8 3.9 3.10 3.11 3.12.0 3.12.3 3.12 3.13 3.13t 3.14 3.14t 3.15".split()
#: CI doesn't install these. The tests of the claims use them if they are there.
OPTIONAL = ["3.4", "3.6", "3.7", "3.12.0"]
INSTALLED = [release for release in ALL if release not in OPTIONAL]


def since(first: str) -> "list[str]":
    return INSTALLED[INSTALLED.index(first) :]


def minor(release: str) -> int:
    return int(release.rstrip("t").split(".")[1])


def is_free_threaded(release: str) -> bool:
    return release.endswith("t")


def is_old_patch(release: str) -> bool:
    return release.count(".") == 2


#: The releases for which snippets are modelled.
MODELLED = since("3.8")

#: Builds for other platforms that CI installs, with the platform of each.
FOREIGN = {
    "3.11-i386": "linux-i686",
    "3.11-s390x": "linux-s390x",
    "3.12-win64": "windows-x86_64",
    "3.14t-win64": "windows-x86_64",
}
DEBUG_BUILD = "3.11-dbg"
DEBUG_BUILDS = [DEBUG_BUILD, "3.13-dbg"]


def target_options(build: str) -> "list[str]":
    """The options that make the command model this build."""
    options = ["--python", build.split("-")[0], "--platform", FOREIGN.get(build, "linux-x86_64")]
    return [*options, "--debug-build"] if build in DEBUG_BUILDS else options


if __name__ == "__main__":
    print(*{"all": ALL, "special": [*FOREIGN, *DEBUG_BUILDS], "": INSTALLED}["".join(sys.argv[1:])])

"""What a Python string really is in memory.

`inspect(s)` maps one string object, and `audit(root)` reports the memory use of a program's strings.
In a notebook, `%load_ext pystr_inspect` gives `%%pystr`, which models a cell.
"""

from ._audit import audit
from ._inspect import Found, inspect
from ._magic import load_ipython_extension as load_ipython_extension
from ._picture import Picture
from ._report import Advice, Bill, Change, KeyBill, Malformed, PathBill, PathChange, Skipped, Unseen

__all__ = [
    "Advice",
    "Bill",
    "Change",
    "Found",
    "KeyBill",
    "Malformed",
    "PathBill",
    "PathChange",
    "Picture",
    "Skipped",
    "Unseen",
    "audit",
    "inspect",
]

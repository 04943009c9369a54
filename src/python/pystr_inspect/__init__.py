"""What a Python string really is in memory.

`inspect(s)` maps one string object, and `audit(root)` adds up all that a program holds.
"""

from ._audit import Bill, KeyBill, audit
from ._inspect import Found, inspect
from ._picture import Picture

__all__ = ["Bill", "Found", "KeyBill", "Picture", "audit", "inspect"]

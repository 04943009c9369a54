"""The walk over objects in which `audit` finds strings. Start reading at `walk.py`.

It runs none of the user's code. It therefore avoids every operation that a class can override, such as
`isinstance`, `len`, `==` and `hash`, on an unknown object and on its class.
"""

"""The search for strings behind `audit`. Start reading at `walk.py`.

It runs none of the user's code, so it never asks an object a question that its class could
answer: no `isinstance`, `len`, `==` or `hash` on what it doesn't know, nor on its class.
"""

"""Parses arithmetic on fields. The longest run of words that names a field is taken whole, hyphens and all."""

import re
from collections.abc import Container
from dataclasses import dataclass
from decimal import Decimal

from bot.core.quantity import Quantity, interpretations
from bot.core.result import Reason
from bot.core.units import dimension
from bot.goal.values import unquoted
from bot.records.table import Doubt, code

MAX_OPERANDS = 20
MAX_DEPTH = 20
_MAX_PIECES_IN_NAME = 12
_OPERATORS = {"+": "+", "-": "-", "−": "-", "–": "-", "*": "*", "×": "*", "x": "*", "/": "/", "÷": "/"}
# A quoted name, an operator, a bracket, or the words between them.
_PIECE = re.compile(r'"[^"]*"|“[^”]*”|[-−–+*×/÷()]|(?<= )x(?= )|(?:(?! x )[^-−–+*×/÷()"“\s]| (?!x |[\s"“]))+|\S')
_PLAIN_OPERATOR = re.compile(r"[*×÷+]| [-−–/x] ")


@dataclass(frozen=True)
class Operation:
    operator: str
    left: "Expression"
    right: "Expression"


Expression = Operation | Quantity | str
"""A string is a field's name."""


class UnknownField(Exception):
    def __init__(self, name: str) -> None:
        self.name = name


def is_plainly_arithmetic(text: str) -> bool:
    """Return whether the text has an operator that names seldom hold."""
    return bool(_PLAIN_OPERATOR.search(text))


def likely_fields(text: str) -> list[str]:
    """Return the fields that the text seems to name, for advice that is given with no records at hand."""
    if not is_plainly_arithmetic(text):
        return [text]
    names = []
    for part in _PLAIN_OPERATOR.split(text):
        name = part.strip().lstrip("(- ")
        while name.endswith(")") and name.count(")") > name.count("("):
            name = name[:-1].strip()
        if name and not _read_number(name):
            names.append(unquoted(name))
    return list(dict.fromkeys(names)) or [text]


def fields_of(expression: Expression) -> list[str]:
    match expression:
        case Operation(_, left, right):
            return list(dict.fromkeys([*fields_of(left), *fields_of(right)]))
        case str():
            return [expression]
    return []


def parse(text: str, fields: Container[str]) -> Expression:
    """Return the expression. Raise `UnknownField` for a name that isn't among `fields`, or a doubt for bad syntax."""
    return _Parser(text, fields).whole()


def _read_number(text: str) -> Quantity | None:
    """Read a constant, with the point as its decimal mark. `5 km` has a unit, and `10k steps` is no constant."""
    ways = interpretations(text)
    number = ways.get(".") or ways.get("")
    if not number or (number.unit and not dimension(number.unit)):
        return None
    return number


class _Parser:
    def __init__(self, text: str, fields: Container[str]) -> None:
        self._text = text
        self._fields = fields
        self._pieces = [piece for piece in _PIECE.finditer(text) if piece[0].strip()]
        self._next = 0
        self._operands = 0

    def whole(self) -> Expression:
        expression = self._sum(0)
        if self._peek():
            raise self._error(f"{code(self._peek())} follows where an operator should")
        if not fields_of(expression):
            raise self._error("it names no field")
        return expression

    def _sum(self, depth: int) -> Expression:
        expression = self._product(depth)
        while operator := self._take("+", "-"):
            expression = Operation(operator, expression, self._product(depth))
        return expression

    def _product(self, depth: int) -> Expression:
        expression = self._operand(depth)
        while operator := self._take("*", "/"):
            expression = Operation(operator, expression, self._operand(depth))
        return expression

    def _operand(self, depth: int) -> Expression:
        if depth > MAX_DEPTH or self._operands >= MAX_OPERANDS:
            raise self._error(f"it is over the limit of {MAX_OPERANDS} values, or of {MAX_DEPTH} brackets deep")
        if name := self._take_field():
            self._operands += 1
            return name
        if self._take("-"):
            return Operation("*", Quantity(Decimal(-1)), self._operand(depth + 1))
        words = self._peek()
        if not words or words == ")" or (words in _OPERATORS and words != "x"):
            raise self._error("a field or a number is missing")
        self._next += 1
        if words == "(":
            inner = self._sum(depth + 1)
            if self._peek() != ")":
                raise self._error("a bracket isn't closed")
            self._next += 1
            return inner
        self._operands += 1
        if number := _read_number(words):
            return number
        raise UnknownField(unquoted(words))

    def _take_field(self) -> str:
        """Take the longest name that starts here. A bare number is a constant, even if a column is called so."""
        for stop in range(min(self._next + _MAX_PIECES_IN_NAME, len(self._pieces)), self._next, -1):
            words = self._text[self._pieces[self._next].start() : self._pieces[stop - 1].end()].strip()
            if stop == self._next + 1 and not re.fullmatch(r"[\d.]+", words):
                words = unquoted(words)
            elif re.search(r'["“]|^[\d.]+$', words):
                continue
            if words in self._fields:
                self._next = stop
                return words
        return ""

    def _peek(self) -> str:
        if self._next == len(self._pieces):
            return ""
        return self._pieces[self._next][0].strip()

    def _take(self, *operators: str) -> str:
        operator = _OPERATORS.get(self._peek(), "")
        if operator not in operators:
            return ""
        self._next += 1
        return operator

    def _error(self, problem: str) -> Doubt:
        cause = f"{code(self._text)} is no field, and it can't be worked out: {problem}."
        return Doubt(Reason.AMBIGUOUS, cause, "Join fields and numbers with `+`, `-`, `*`, `/` and brackets.")

"""The format specifications of fractions and decimals: reading one, and laying a number out."""


class Spec:
    """[[fill]align][sign][z][#][0][width][grouping][.[precision][grouping]][type]"""

    def __init__(self, text: str) -> None:
        self._rest = text
        self.fill = ""
        if text[1:2] and text[1] in "<>=^":
            self.fill, self._rest = text[0], text[1:]
        self.align = self._take("<>=^")
        self.sign = self._take("+- ")
        self.unsigned_zero = self._take("z")
        self.alternate = self._take("#")
        self.zero_padded = self._take("0")
        self.width = self._take_number() or 0
        self.grouping = self._take(",_")
        has_point = self._take(".")
        self.precision = self._take_number() if has_point else None
        self.fraction_grouping = self._take(",_") if has_point else ""
        self.type = self._take("eEfFgGn%")
        has_bare_point = has_point and self.precision is None and not self.fraction_grouping
        self.is_valid = not (self._rest or has_bare_point)

    def _take(self, choices: str) -> str:
        if not self._rest or (first := self._rest[0]) not in choices:
            return ""
        self._rest = self._rest[1:]
        return first

    def _take_number(self) -> int | None:
        digits = self._rest.removesuffix(self._rest.lstrip("0123456789"))
        self._rest = self._rest[len(digits) :]
        return int(digits) if digits else None

    def grouped(self, digits: str) -> str:
        if not self.grouping:
            return digits
        ends = range(len(digits) % 3 or 3, len(digits) + 1, 3)
        return self.grouping.join([digits[max(end - 3, 0) : end] for end in ends])

    def sign_for(self, is_negative: bool) -> str:
        return "-" if is_negative else self.sign.strip("-")

    def padded(self, sign: str, body: str) -> str:
        fill, missing = self.fill or " ", max(self.width - len(sign) - len(body), 0)
        if self.align == "=":
            return sign + fill * missing + body
        before = 0 if self.align == "<" else missing // 2 if self.align == "^" else missing
        return fill * before + sign + body + fill * (missing - before)

    def lay_out(self, is_negative: bool, digits: str, point: int, suffix: str) -> str:
        """`point` is how many of the digits come before the point. It may be beyond either end."""
        whole = digits[: max(point, 0)].ljust(point, "0") or "0"
        fraction = "0" * -point + digits[max(point, 0) :]
        if self.fraction_grouping:
            groups = [fraction[start : start + 3] for start in range(0, len(fraction), 3)]
            fraction = self.fraction_grouping.join(groups)
        sign = self.sign_for(is_negative and not (self.unsigned_zero and not digits.strip("0")))
        tail = ("." if fraction or self.alternate else "") + fraction + suffix
        if self.zero_padded:
            room = self.width - len(sign) - len(tail)
            whole = whole.rjust(room - (room - 1) // 4 if self.grouping else room, "0")
        return self.padded(sign, self.grouped(whole) + tail)

"""Random specs around the kinds of formula that have schedules of their own.

Each has one such core, with random statements before and after it, and says which sizes suit it.
"""

import random

from .generate import FEATURES, SHAPES, Generator, union, without
from .oracle import BATCH
from .specs import DERIVED, Spec, Usual, Value

FEW = (1, 2, 3, 4)
CHANNELS = (1, 3, 8, 16, 16, 24, 32, 32, 40, 64, 64, 72, 128, 192)
SIDES = (1, 3, 5, 7, 8, 12, 14, 16, 17, 28, 32, 56, 64, 67, 112)
TAPS = (1, 2, 2, 3, 3, 3, 4, 5, 7)
TOKENS = (1, 7, 16, 63, 64, 100, 128, 129, 192, 256, 300, 512, 1024, 1100, 2048)
HEAD_WIDTHS = (3, 16, 16, 24, 32, 64, 64, 64, 80, 128, 128, 256)
DEPTHS = (5, 32, 48, 64, 128, 256, 384, 1024, 2048, 4096)
CLASSES = (3, 64, 100, 256, 1000, 1031, 2048, 4096, 5003)


class Shaped(Generator):
    def __init__(self, chance, features):
        super().__init__(chance, features)
        self.batch, self.dims = (), ()
        self.derived, self.require, self.usual = dict(DERIVED), [], Usual({}, {})

    def shuffled(self, dims):
        return tuple(dims if self.sometimes(0.9) else self.chance.sample(dims, len(dims)))

    def dtype(self, kind):
        return "T" if kind == "float" and self.sometimes(0.95) else super().dtype(kind)

    def sized(self, **sizes):
        self.usual.sizes.update(sizes)

    def setting(self, *values):
        """One of these ints, written into the formula or passed with each call."""
        if self.sometimes(0.4):
            return str(self.chance.choice(values))
        name = self.attr("int")
        self.usual.attrs[name] = values
        return name

    def operand(self, *dims):
        """The name of a new input, now and then after a prologue."""
        x = self.input("float", dims)
        if self.sometimes(0.15):
            form = self.chance.choice(["relu({})", "{} * 0.5", "tanh({})", "{} + 1"])
            x = self.add(form.format(x.name), dims, "float")
        return x.name

    def core(self, text, dims, spans=()):
        """`spans` are the dimensions of the largest value on the way, if it is not the result."""
        value = Value(
            f"v{len(self.statements)}", tuple(dims), "float", text, spans=(*spans,) or dims
        )
        self.statements.append(value)
        return value.name

    def slide(self, source, result, taps):
        """The position in `source` that a tap reads for a position in `result`."""
        stride, dilation = self.setting(1, 1, 1, 2, 2, 3), "1"
        tap = f"index({taps})"
        if self.sometimes(0.25):
            dilation = self.setting(1, 2, 3)
            tap += f" * {dilation}"
        reach = f"{dilation} * ({taps} - 1)"
        self.sized(**{source: SIDES, taps: TAPS})
        if self.sometimes(0.2):  # as long as its source, and looking back or both ways
            self.derived[result] = source
            back = self.chance.choice([reach, f"{reach} // 2"])
            return f"{source}=index({result}) + {tap} - {back}"
        padding = self.setting(0, 0, 1, 1, 2, 3)
        self.derived[result] = f"({source} + 2 * {padding} - {reach} - 1) // {stride} + 1"
        self.require += [f"{source} + 2 * {padding} > {reach}", f"{stride} > 0"]
        return f"{source}=index({result}) * {stride} + {tap} - {padding}"

    def windows(self):
        sources, results, taps = zip(
            *["XPR", "YOS"][: self.chance.choice([1, 2, 2, 2])], strict=True
        )
        reads = ", ".join(map(self.slide, sources, results, taps))
        self.sized(B=FEW, C=CHANNELS, F=CHANNELS)
        if len(taps) == 1:
            self.sized(X=TOKENS)
        order = ("B", "C", *sources) if self.sometimes(0.85) else ("B", *sources, "C")
        x, over, dims = self.operand(*order), ", ".join(taps), ("B", "C", *results)
        spans, padded = (*dims, *taps), f"at({x}, {reads}, fill=0)"
        kind = self.chance.choice(["pool", "extreme", "weighted", "weighted", "dense", "dense"])
        if kind == "pool":
            text = f"{self.chance.choice(['sum', 'mean'])}({padded}, {over})"
        elif kind == "extreme":
            word, fill = self.chance.choice([("max", "-inf"), ("max", "-inf"), ("min", "inf")])
            text = f"clamp({word}(at({x}, {reads}, fill={fill}), {over}), -9, 9)"
        elif kind == "weighted":
            weight = self.operand(*["C"] * self.sometimes(0.85), *taps)
            text = f"sum({padded} * {weight}, {over})"
        else:
            dims = ("B", "F", *results)
            text = f"dot({padded}, {self.operand('F', 'C', *taps)}, C, {over})"
        return self.core(text, dims, spans), dims

    def resizes(self):
        self.sized(B=FEW, C=CHANNELS, X=SIDES, Y=SIDES, P=SIDES, O=SIDES)
        dims, pairs = ("B", "C", "X", "Y"), [("X", "P"), ("Y", "O")]
        x = self.operand(*dims)
        for old, new in pairs:
            if self.sometimes(0.5):
                self.derived[new] = self.chance.choice(
                    [f"{old} * 2", f"{old} * 3", f"({old} + 1) // 2"]
                )
        if self.sometimes(0.4):
            reads = ", ".join(f"{old}=index({new}) * {old} // {new}" for old, new in pairs)
            return self.core(f"at({x}, {reads})", dims := ("B", "C", "P", "O")), dims
        for old, new in pairs:
            place = f"maximum((2 * index({new}) + 1) * {old} - {new}, 0)"
            low, part = f"{place} // (2 * {new})", f"({place} % (2 * {new}) / (2 * {new}))"
            high = f"minimum({low} + 1, {old} - 1)"
            dims = tuple(new if dim == old else dim for dim in dims)
            x = self.core(
                f"(1 - {part}) * at({x}, {old}={low}) + {part} * at({x}, {old}={high})", dims
            )
        return x, dims

    def attention(self):
        self.sized(B=(1, 1, 2), A=(1, 2, 4, 6), G=(1, 2, 3), P=TOKENS, S=TOKENS)
        self.sized(D=HEAD_WIDTHS, E=HEAD_WIDTHS)
        heads, width = self.chance.choice("AAG"), self.chance.choice("DDDE")
        queries = ("P",) * self.sometimes(0.9)
        q = self.operand("B", "A", *queries, "D")
        k, v = (self.operand("B", heads, "S", dim) for dim in ("D", width))
        if heads == "G":
            self.require.append("A % G == 0")
            k, v = (f"at({name}, G=index(A) // (A // G))" for name in (k, v))
        pairs = ("B", "A", *queries, "S")
        score = self.core(f"dot({q}, {k}, D) * rsqrt(D)", pairs)
        for change in self.score_changes(queries):
            score = self.core(change.format(score), pairs)
        weights = self.chance.choice(["softmax({}, S)"] * 5 + ["sigmoid({})", "relu({}) / S"])
        dims = ("B", "A", *queries, width)
        return self.core(f"dot({weights.format(score)}, {v}, S)", dims, pairs), dims

    def score_changes(self, queries):
        """No mask hides a whole row."""
        if self.sometimes(0.2):
            yield "5 * tanh({} / 5)"
        if self.sometimes(0.15):
            yield "{} + " + self.input("float", union(self.some(("A", *queries)), "S")).name
        if self.sometimes(0.15):
            yield f"where(index(S) <= {self.positions('S', ['B']).name}, {{}}, -inf)"
        elif queries and self.sometimes(0.8):
            yield from self.position_masks()

    def position_masks(self):
        distance = "(index(P) - index(S))"
        if self.sometimes(0.6):
            self.derived["S"] = "P"
        elif self.sometimes(0.7):
            distance = "(index(P) + (S - P) - index(S))"
            self.require.append("S >= P")
        else:
            yield "where(index(S) <= index(P), {}, -inf)"
            return
        if self.sometimes(0.2):
            slope = self.input("float", ["A"], dtype="float32").name
            yield f"{{}} - abs(detach({slope})) * 0.0625 * abs({distance})"
        window = self.setting(1, 5, 64, 100, 256)
        masks = [
            *[[f"{distance} >= 0"]] * 3,
            [f"{distance} >= 0", f"{distance} < {window}"],
            [f"({distance} < {window}) & ({distance} > -{window})"],
            [f"({distance} >= 0) & (({distance} < {window}) | (index(S) < 4))"],
            [f"{distance} <= 0"],
        ]
        for mask in self.chance.choice(masks):
            yield f"where({mask}, {{}}, -inf)"

    def losses(self):
        self.sized(P=TOKENS, D=DEPTHS, E=DEPTHS, V=CLASSES, **{BATCH: (1, 3, 16, 100, 256)})
        row = self.chance.choice(["P", BATCH])

        def logits(depth):
            text = f"dot({self.operand(row, depth)}, {self.operand('V', depth)}, {depth})"
            text += f" * rsqrt({depth})"
            text += f" + {self.input('float', ['V']).name}" * self.sometimes(0.2)
            return self.core(f"3 * tanh(({text}) / 3)" if self.sometimes(0.2) else text, (row, "V"))

        z = logits("D")
        if self.sometimes(0.65):
            label = self.positions("V", [row]).name
            text = self.chance.choice([
                f"logsumexp({z}, V) - at({z}, V={label})",
                f"where({label} % 3 != 1, -at(log_softmax({z}, V), V={label}), 0)",
                f"logsumexp({z}, V) - 0.875 * at({z}, V={label}) - 0.125 * mean({z}, V)",
            ])  # fmt: skip
        else:
            other = self.chance.choice(["detach({})", "detach({})", "{}"]).format(logits("E"))
            text = f"sum(softmax({other}, V) * (log_softmax({other}, V) - log_softmax({z}, V)), V)"
        loss = self.core(text, (row,), (row, "V"))
        if self.sometimes(0.4):
            return loss, (row,)
        return self.core(f"{self.chance.choice(['sum', 'mean'])}({loss}, {row})", (), (row,)), ()

    def unpacking(self):
        self.sized(P=(1, 1, 2, 5, 16, 16, 17, 64, 256), F=(*CHANNELS, 256, 512), D=DEPTHS)
        dtype, bits, count = self.chance.choice([
            ("uint8", 4, 2), ("uint8", 4, 2), ("uint8", 2, 4), ("int8", 4, 2), ("int32", 4, 8),
        ])  # fmt: skip
        group = self.setting(8, 32, 32, 64, 128)
        self.derived |= {"U": f"D // {count}", "G": f"D // {group}"}
        self.require += [f"{group} > 0", f"D % {group} == 0", f"D % {count} == 0"]
        packed = self.input("int", ("F", "U"), dtype=dtype, full_range=True).name
        byte, shift = self.chance.choice([
            *[(f"index(D) // {count}", f"index(D) % {count} * {bits}")] * 3,
            ("index(D) % U", f"index(D) // U * {bits}"),
        ])  # fmt: skip
        level = f"((at({packed}, U={byte}) >> ({shift})) & {2**bits - 1})"
        zero, scales = str(2 ** (bits - 1)), self.input("float", ("F", "G")).name
        if self.sometimes(0.2):
            zero = f"at({self.input('int', ('F', 'G'), dtype='uint8').name}, G=index(D) // {group})"
        scales = f"detach({scales})" if self.sometimes(0.7) else scales
        weight = self.core(f"({level} - {zero}) * at({scales}, G=index(D) // {group})", ("F", "D"))
        return self.core(f"dot({self.operand('P', 'D')}, {weight}, D)", ("P", "F")), ("P", "F")

    def epilogue(self, name, dims):
        if dims and self.sometimes(0.4):
            bias = self.input("float", dims[1:2] or without(dims, [BATCH])).name
            name = self.core(f"{name} + {bias}", dims)
        if self.sometimes(0.4):
            word = self.chance.choice(["relu", "silu", "gelu", "tanh"])
            name = self.core(f"{word}({name})", dims)
        if self.sometimes(0.15):
            name = self.core(f"{name} + {self.input('float', dims).name}", dims)
        if without(dims, [BATCH]) and self.sometimes(0.1):
            self.pool, self.dims = [self.statements[-1]], without(dims, [BATCH])
            self.chance.choice([self.elementwise, self.reduce, self.idioms])()

    def spec(self):
        shape = self.chance.choice([name for name in SHAPES if name in self.features])
        self.epilogue(*getattr(self, shape)())
        last = self.statements[-1]
        output = Value("y0", self.shuffled(last.dims), last.kind, last.name, self.dtype(last.kind))
        T = self.chance.choice(["bfloat16", "float16", "float32"])
        values = (*self.inputs,), (*self.statements,), (output,)
        return Spec(*values, self.attrs, T, self.derived, (*self.require,), self.usual)


def random_spec(seed, features=FEATURES):
    """Every fourth has a shape, unless the features leave out one kind or the other."""
    chance = random.Random(seed)
    shaped = set(SHAPES) & features and (seed % 4 == 3 or "plain" not in features)
    while not (
        spec := (Shaped if shaped else Generator)(chance, features).spec().pruned()
    ).is_whole():
        pass
    return spec

"""Random valid specs: each step adds a statement whose operands stay inside its word's domain."""

from dataclasses import replace

from .oracle import BATCH
from .specs import DERIVED, Spec, Value

DIMS = ("N", "M", "K", "J")
MOST_DIMS = 4
KINDS = ("bool", "int", "float")
INT_DTYPES = ("int64", "int64", "int32", "int16", "int8", "uint8")
FLOAT_DTYPES = ("float32", "float32", "float32", "float64", "bfloat16", "bfloat16", "float16")
FLOAT8_DTYPES = ("float8_e4m3fn", "float8_e5m2")
_ANY_OPERAND = """abs sign floor ceil round trunc sin cos tanh erf sigmoid logsigmoid softplus relu
    silu gelu gelu_tanh detach"""
_POSITIVE = "(abs({0}) + 0.5)"

# By the kind of the result. {0} and {1} have that kind, {c} is a bool and {s} a host number.
FORMS = {
    "float": [
        *(f"{word}({{0}})" for word in _ANY_OPERAND.split()),
        *(word + _POSITIVE for word in ("sqrt", "rsqrt", "log", "log2", "log1p")),
        *(f"{word}({{0}} * 0.5)" for word in ("exp", "exp2", "expm1")),
        *("{0} + {1}", "{0} - {1}", "{0} * {1}", "{0} * {s}", "{s} - {0}") * 4,
        *("where({c}, {0}, {1})", "where({c}, {s}, {0})", "{0} * {c}", "{0} + {i}") * 2,
        *("-{0}", "tan(tanh({0}))", "{0} ** 2", "{0} ** 3", "{0} % 1.5", "{0} // -0.75"),
        *("{1} / " + _POSITIVE, "{s} / " + _POSITIVE, "{0} / 3", "{i} / 4", "{0} * {0}"),
        *(_POSITIVE + " ** tanh({1})", _POSITIVE + " ** -0.5", "2 ** tanh({0})"),
        *("atan2({1}, " + _POSITIVE + ")", "xlogy({1}, " + _POSITIVE + ")"),
        *("minimum({0}, {1})", "maximum({0}, {1})", "maximum({s}, {0})"),
        *("clamp({0}, -1, 1.5)", "clamp({0}, {1}, 2)"),
    ],
    "int": [
        *("{0} + {1}", "{0} - {1}", "{0} * {1}", "{0} * 3 - 1", "-{0}", "{0} ** 2", "{0} + {c}"),
        *("{0} // 3", "{0} % -4", "{0} // ({1} | 1)", "{0} % ({1} | 1)", "{0} ** ({1} & 3)"),
        *("{0} & {1}", "{0} | {1}", "{0} ^ {1}", "~{0}", "{0} << ({1} & 3)", "{0} >> ({1} & 3)"),
        *("abs({0})", "sign({0})", "relu({0})", "minimum({0}, {1})", "clamp({0}, -2, 3)"),
        *("where({c}, {0}, {1})", "where({c}, 1, -2)", "cast({f} * 3, int32)"),
    ],
    "bool": [
        *("{f} > {g}", "{f} <= {s}", "{f} == {g}", "{f} >= 0", "{i} < {j}", "{i} != 1") * 2,
        *("{0} & {1}", "{0} | {1}", "{0} ^ {1}", "~{0}", "isnan({f})", "~isinf({f})"),
    ],
}

# How often each kind of statement comes. All but the first can be switched off.
STEPS = {
    "elementwise": 12, "reduce": 6, "softmax": 2, "cumsum": 1, "dot": 2, "position": 2, "at": 3,
    "scatter": 1, "cast": 1, "uniform": 0.5, "flags": 1, "optional": 1, "inline": 0.5, "idioms": 2,
}  # fmt: skip
TRAITS = (
    "inplace",
    "lists",
    "float8",
    "gradients",
    "strides",
    "nonfinite",
    "general",
    "tuning",
    "examples",
)
# The kinds of spec in shapes.py, by how often they come. A `plain` spec is none of them.
SHAPES = (
    "windows",
    "windows",
    "windows",
    "resizes",
    "attention",
    "attention",
    "losses",
    "unpacking",
)
FEATURES = frozenset([*list(STEPS)[1:], *TRAITS, *SHAPES, "plain"])


def union(*groups):
    return tuple(dict.fromkeys(dim for group in groups for dim in group))


def without(dims, removed):
    return tuple(dim for dim in dims if dim not in removed)


class Generator:
    def __init__(self, chance, features):
        self.chance, self.features = chance, features
        self.dims = DIMS[: chance.choice([1, 2, 2, 3, 3, 4])]
        self.batch = (BATCH,) if chance.random() < 0.6 else ()
        self.inputs, self.statements, self.attrs = [], [], {}
        self.pool = []

    def sometimes(self, probability, feature=None):
        return (feature is None or feature in self.features) and self.chance.random() < probability

    def shuffled(self, dims):
        if self.sometimes(0.7):
            return tuple(sorted(dims, key=[BATCH, *DIMS[::-1], *DERIVED].index))
        return tuple(self.chance.sample(dims, len(dims)))

    def some(self, dims, least=0):
        return tuple(self.chance.sample(dims, self.chance.randint(least, len(dims))))

    def dtype(self, kind):
        if kind != "float":
            return "bool" if kind == "bool" else self.chance.choice(INT_DTYPES)
        if self.sometimes(0.03, "float8"):
            return self.chance.choice(FLOAT8_DTYPES)
        return "T" if self.sometimes(0.85) else self.chance.choice(FLOAT_DTYPES)

    def input(self, kind, dims, **fields):
        fields = {"dtype": self.dtype(kind)} | fields
        value = Value(f"x{len(self.inputs)}", self.shuffled(dims), kind, **fields)
        self.inputs.append(value)
        if not value.optional:
            self.pool.append(value)
        return value

    def add(self, text, dims, kind):
        value = Value(f"v{len(self.statements)}", tuple(dims), kind, text)
        if len(value.dims) <= MOST_DIMS:
            self.statements.append(value)
            self.pool.append(value)
        return value

    def attr(self, kind):
        name = f"a{len(self.attrs)}"
        self.attrs[name] = kind
        return name

    def pick(self, kind=None, having=()):
        """Mostly a recent value, so that chains and diamonds form; now and then a new input."""
        kind = kind or self.chance.choice(["float"] * 8 + ["int", "int", "bool"])
        fits = [v for v in self.pool if v.kind == kind and set(having) <= set(v.dims)]
        if fits and self.sometimes(0.85):
            return fits[-1] if self.sometimes(0.55) else self.chance.choice(fits)
        others = self.some(self.batch + self.dims, least=0 if fits else 1)
        return self.input(kind, union(having, others)[:MOST_DIMS])

    def pick_along(self, kind=None):
        """A value and one of its named dimensions."""
        value = self.pick(kind)
        if not without(value.dims, [BATCH]):
            value = self.pick(value.kind, [self.chance.choice(self.dims)])
        return value, self.chance.choice(without(value.dims, [BATCH]))

    def host_number(self):
        if self.sometimes(0.6):
            return self.chance.choice(["0.5", "2", "-1.25", "1", "0", "3"])
        forms = ["{a}", "{a}", "({a} * {a} + 1)", "{n}", "{pair}[1]", "rsqrt({d} + 1)", "pi"]
        form = self.chance.choice(forms + ["(size(...) % 5)"] * len(self.batch))
        a, n, pair = map(self.attr, ("float", "int", "floats"))
        return form.format(a=a, n=n, pair=pair, d=self.dims[0])

    def positions(self, dim, dims, **fields):
        dtype = self.chance.choice(["int64", "int32"])
        return self.input("int", dims, dtype=dtype, indexes=dim, **fields)

    def elementwise(self):
        kind = self.chance.choice(["float"] * 8 + ["int", "bool"])
        form = self.chance.choice(FORMS[kind])
        kinds = {"0": kind, "1": kind, "c": "bool", "i": "int", "j": "int"}
        dims = ()
        for key, wanted in (kinds | {"f": "float", "g": "float"}).items():
            if f"{{{key}}}" in form:
                operand = self.pick(wanted)
                form, dims = form.replace(f"{{{key}}}", operand.name), union(dims, operand.dims)
        self.add(form.format(s=self.host_number()), dims, kind)

    def reduce(self):
        x, dim = self.pick_along()
        words = "sum sum sum mean mean max min var logsumexp prod any all argmax argmin"
        word = self.chance.choice(words.split())
        many = self.sometimes(0.4) and not word.startswith("arg")
        over = self.some(x.dims, least=1) if many else (dim,)
        kind = "float" if x.kind == "float" or word in ("mean", "var", "logsumexp") else "int"
        kind = "int" if word.startswith("arg") else "bool" if word in ("any", "all") else kind
        operand = {"prod": "1 + {0} * 0.125", "any": "{0} > 1", "all": "{0} < 2"}.get(word, "{0}")
        kind = "float" if word == "prod" else kind
        self.add(
            f"{word}({operand.format(x.name)}, {', '.join(over)})", without(x.dims, over), kind
        )

    def softmax(self):
        x, dim = self.pick_along("float")
        word = self.chance.choice(["softmax", "log_softmax"])
        self.add(f"{word}({x.name}, {dim})", x.dims, "float")

    def cumsum(self):
        x, dim = self.pick_along()
        self.add(f"cumsum({x.name}, {dim})", x.dims, "float" if x.kind == "float" else "int")

    def dot(self):
        a, dim = self.pick_along("int" if self.sometimes(0.1) else "float")
        over = self.some(a.dims, least=1) if self.sometimes(0.25) else (dim,)
        if self.sometimes(0.6):
            b = self.input(a.kind, union(over, [self.chance.choice(DIMS)]))
        else:
            b = self.pick(a.kind, over)
        text = f"dot({a.name}, {b.name}, {', '.join(over)})"
        self.add(text, without(union(a.dims, b.dims), over), a.kind)

    def position(self):
        x, dim, other = self.pick("float"), *self.chance.choices(self.dims, k=2)
        if self.sometimes(0.25):
            self.add(f"index({dim}) % 7", [dim], "int")
            return
        text, added = self.chance.choice([
            (f"{x.name} + index({dim}) / ({dim} + 1)", [dim]),
            (f"where(index({dim}) <= index({other}), {x.name}, 0)", [dim, other]),
            (x.name if dim in x.dims else f"repeat({x.name}, {dim})", [dim]),
        ])  # fmt: skip
        self.add(text, union(x.dims, added), "float")

    def reading(self, dim, dims):
        """An index into `dim`, its dimensions, and whether it is always in range."""
        other, i = self.chance.choice([*self.dims, *DERIVED]), f"index({dim})"
        if self.sometimes(0.25):
            table = self.positions(dim, self.some(union(without(dims, [dim]), [other]))[:2])
            shift = self.chance.choice(["", "", " - 1"])
            return table.name + shift, table.dims, not shift
        return self.chance.choice([
            (f"{i} + {self.chance.choice([-2, -1, 1, 4])}", [dim], False),
            (f"{i} - {self.attr('int')}", [dim], False),
            (f"{dim} - 1 - {i}", [dim], True),
            (f"({i} + {dim} // 2) % {dim}", [dim], True),
            (f"{i} // 2", [dim], True),
            (f"{i} ^ 1", [dim], False),
            (f"minimum({i} + 1, {dim} - 1)", [dim], True),
            (f"index({other}) * 2 + 1", [other], False),
            (f"index({other}) % {dim}", [other], True),
            (f"{i} + index({other}) - 1", [dim, other], False),
            (f"{i} * 2 - index({other})", [dim, other], False),
            (self.chance.choice(["0", f"{dim} - 1"]), [], True),
        ])  # fmt: skip

    def at(self):
        x, dim = self.pick_along()
        read = self.some(without(x.dims, [BATCH]), least=1)[:2] if self.sometimes(0.25) else [dim]
        texts, dims, in_range = zip(*(self.reading(dim, x.dims) for dim in read), strict=True)
        keywords = [f"{dim}={text}" for dim, text in zip(read, texts, strict=True)]
        if not all(in_range):
            fills = {"float": ["0", "0", "-1.5"], "int": ["0", "2"], "bool": ["False", "True"]}
            keywords.append(f"fill={self.chance.choice(fills[x.kind])}")
        self.add(
            f"at({x.name}, {', '.join(keywords)})", union(without(x.dims, read), *dims), x.kind
        )

    def scatter(self):
        x, over = self.pick_along("int" if self.sometimes(0.15) else "float")
        target = self.chance.choice(without([*DIMS, *DERIVED], x.dims))
        word = self.chance.choice(["scatter_add", "scatter_add", "put"])
        if word == "put":
            position = self.positions(target, [over], distinct=True).name
        elif self.sometimes(0.3):
            position = f"index({over}) // 2 % {target}"
        else:
            position = self.positions(target, union([over], self.some(x.dims))).name
        dims, text = (*without(x.dims, [over]), target), f"{x.name}, {over}, {target}={position}"
        if word == "put" or self.sometimes(0.3):
            text += f", into={self.input(x.kind, dims).name}"
        if self.sometimes(0.3):
            text += f", mask={self.input('bool', union([over], self.some(x.dims))).name}"
        self.add(f"{word}({text})", dims, x.kind)

    def cast(self):
        x = self.pick()
        kind = x.kind if self.sometimes(0.7) else self.chance.choice(KINDS)
        self.add(f"cast({x.name}, {self.dtype(kind)})", x.dims, kind)

    def uniform(self):
        x, _ = self.pick_along("float")
        seed = self.input("int", (), dtype="int64")
        noise = f"uniform({seed.name}, {', '.join(self.shuffled(x.dims))})"
        self.add(f"where({noise} < 0.25, 0, {x.name})", x.dims, "float")

    def flags(self):
        x, dim = self.pick_along("float")
        other = self.chance.choice(["tanh({0})", "{0} * 2", "{0} - max({0}, {1})"])
        condition = self.chance.choice(["{0}", "not {0}", "{0} and {1}", "{0} or {2} == 'up'"])
        condition = condition.format(*map(self.attr, ("bool", "bool", "str")))
        self.add(f"{other.format(x.name, dim)} if {condition} else {x.name}", x.dims, "float")

    def optional(self):
        x = self.pick("float")
        extra = self.input("float", self.some(x.dims), optional=True).name
        sign = self.chance.choice("+*")
        self.add(f"{x.name} if {extra} is None else {x.name} {sign} {extra}", x.dims, "float")

    def inline(self):
        x, dim = self.pick_along("float")
        self.add(f"ops.center({x.name}, {self.attr('float')}, N={dim})", x.dims, "float")

    def idioms(self):
        """What real ops are made of, and the scheduler has its own ways for."""
        x, dim = self.pick_along("float")
        name, rest = x.name, without(x.dims, [dim])
        idiom = self.chance.choice(["norm", "norm", "label", "attention"])
        spare = without(DIMS, x.dims)
        if idiom == "label" and "at" in self.features:
            label = self.positions(dim, rest).name
            self.add(f"logsumexp({name}, {dim}) - at({name}, {dim}={label})", rest, "float")
        elif idiom == "attention" and "dot" in self.features and spare and len(x.dims) < MOST_DIMS:
            keys, queries = spare[0], without(rest, [BATCH])[:1]
            k, v = (self.input("float", (*without(rest, queries), keys, dim)).name for _ in "kv")
            score = f"dot({name}, {k}, {dim}) * 0.25"
            if queries and self.sometimes(0.5):
                score = f"where(index({keys}) <= index({queries[0]}), {score}, -inf)"
            self.add(f"dot(softmax({score}, {keys}), {v}, {keys})", x.dims, "float")
        else:
            norm = self.chance.choice([
                "{0} * rsqrt(mean({0} * {0}, {1}) + 0.125)",
                "({0} - mean({0}, {1})) * rsqrt(var({0}, {1}) + 0.125)",
            ])  # fmt: skip
            weight = self.input("float", self.some(x.dims)[:1]).name
            self.add(f"{norm.format(name, dim)} * {weight}", x.dims, "float")

    def outputs(self):
        used = set().union(*(statement.mentions() for statement in self.statements))
        loose = [value for value in self.statements if value.name not in used][-2:]
        extra = [self.chance.choice(self.statements)] if self.sometimes(0.3) else []
        overwritable = [v for v in self.inputs if not v.optional and not v.indexes]
        for number, value in enumerate(loose + extra):
            kind = value.kind if self.sometimes(0.9) else self.chance.choice([value.kind, "float"])
            same = [v for v in overwritable if (set(v.dims), v.kind) == (set(value.dims), kind)]
            if same and self.sometimes(0.15, "inplace"):
                overwritable.remove(same[0])
                yield replace(same[0], text=value.name)
            else:
                dims = self.shuffled(value.dims)
                yield Value(f"y{number}", dims, kind, value.name, self.dtype(kind))

    def spec(self):
        self.input("float", self.batch + self.some(self.dims[:3], least=1), dtype="T")
        steps = [step for step in STEPS if step == "elementwise" or step in self.features]
        count = self.chance.choice([1, 2, 3, 4, 6, 8, 12])
        while len(self.statements) < count:
            getattr(self, self.chance.choices(steps, [STEPS[step] for step in steps])[0])()
        outputs = tuple(self.outputs())
        inputs = [
            replace(value, is_list=True)
            if value.dims[:1] in [(dim,) for dim in DIMS] and self.sometimes(0.02, "lists")
            else value
            for value in self.inputs
        ]
        T = self.chance.choice(FLOAT_DTYPES)
        return Spec(tuple(inputs), tuple(self.statements), outputs, self.attrs, T)

"""Turns the public API of the crate `spvld` into a program that uses all of it.

The program's macros are in crates/spvld-cli/tests/released/macros.rs. A form of item that this file
does not know is an error, so that nothing goes unrecorded.
"""

import json
import os
import re
import subprocess
import textwrap
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

Json = Any

UNSTABLE_TRAITS = {"Freeze", "StructuralPartialEq", "UnsafeUnpin"}
PRELUDE = set(
    "AsRef Clone Copy Default Eq From Into Iterator Option Ord PartialEq PartialOrd Send String"
    " Sync Unpin Vec".split()
)


def wrap(text: str, indent: str = "  ") -> str:
    return textwrap.fill(text, 120, subsequent_indent=indent, break_long_words=False)


def variant_of(value: Json) -> tuple[str, Json]:
    """The tag and the content of one of rustdoc's enums."""
    return (value, None) if isinstance(value, str) else next(iter(value.items()))


@dataclass(frozen=True, eq=False)
class Item:
    crate: Json
    json: Json

    @property
    def name(self) -> str:
        return self.json["name"]

    @property
    def kind(self) -> str:
        return variant_of(self.json["inner"])[0]

    @property
    def inner(self) -> Json:
        return variant_of(self.json["inner"])[1]

    @property
    def origin(self) -> tuple[str, ...]:
        """Where it is defined, which may be a private module."""
        return tuple(self.crate["paths"][str(self.json["id"])]["path"])

    @property
    def is_exhaustive(self) -> bool:
        return "non_exhaustive" not in self.json["attrs"]

    def children(self, ids: Iterable[int | None]) -> list["Item"]:
        return [Item(self.crate, self.crate["index"][str(id)]) for id in ids if id is not None]

    def members(self) -> list["Item"]:
        """The methods and constants of a type."""
        impls = self.children(self.inner.get("impls", []))
        own = [impl for impl in impls if not impl.inner["trait"]]
        return [member for impl in own for member in impl.children(impl.inner["items"])]

    def source_line(self) -> str:
        span = self.json["span"]
        return Path(span["filename"]).read_text().splitlines()[span["begin"][0] - 1]


class Api:
    """The public modules, and what each exports."""

    def __init__(self, target: Path) -> None:
        # rustdoc's JSON is unstable. This reads the format of Rust 1.95.
        flags = "-Zunstable-options --output-format json"
        unstable = {"RUSTC_BOOTSTRAP": "1", "RUSTDOCFLAGS": flags}
        command = "cargo doc --no-deps --lib -p spvld -p spvld-grammar".split()
        subprocess.run(command, env=os.environ | unstable, check=True)
        self.by_origin: dict[tuple[str, ...], Item] = {}
        for name in ("spvld", "spvld_grammar"):
            crate = json.loads((target / f"doc/{name}.json").read_text())
            own = (Item(crate, item) for id, item in crate["index"].items() if id in crate["paths"])
            self.by_origin |= {item.origin: item for item in own}
        self.modules: dict[str, dict[str, Item]] = {}
        self.add_module("spvld", self.by_origin["spvld",])
        # Of the paths to one item, that in `spirv` or else the shortest stands for it.
        self.paths: dict[tuple[str, ...], str] = {}
        for module in sorted(self.modules, key=lambda path: (path != "spvld::spirv", len(path))):
            for name, item in self.modules[module].items():
                self.paths.setdefault(item.origin, f"{module}::{name}")

    def add_module(self, path: str, module: Item) -> None:
        self.modules[path] = {}
        for name, item in sorted(self.exports(module), key=lambda export: export[0]):
            if item.kind == "module":
                self.add_module(f"{path}::{name}", item)
            else:
                self.modules[path][name] = item

    def exports(self, module: Item) -> Iterator[tuple[str, Item]]:
        for item in module.children(module.inner["items"]):
            if item.kind != "use":
                yield item.name, item
                continue
            id = str(item.inner["id"])
            if id in item.crate["index"]:
                used = Item(item.crate, item.crate["index"][id])
            else:
                used = self.by_origin[tuple(item.crate["paths"][id]["path"])]
            yield from self.exports(used) if item.inner["is_glob"] else [(item.inner["name"], used)]

    def generated_operand_counts(self) -> dict[str, int]:
        """How many operands each generated method and variant takes."""
        counts = {}
        for name, owner in self.modules["spvld::builder"].items():
            for method in owner.members():
                if method.json["span"]["filename"].endswith("out/methods.rs"):
                    counts[method.name] = len(method.inner["sig"]["inputs"]) - 1
            for variant in owner.children(owner.inner.get("variants", [])):
                counts[f"{name}::{variant.name}"] = len(variant_of(variant.inner["kind"])[1] or [])
        return counts

    def program(self) -> str:
        lines = []
        for module, exports in self.modules.items():
            lines += [f"mod {module.replace('::', '_')}_api {{", f"use {module} as module;"]
            lines.append(wrap(f"use {module}::{{{', '.join(exports)}}};"))
            for name, item in exports.items():
                lines += map(wrap, Uses(self, module, name, item).statements())
            lines.append("}\n")
        problem = self.modules["spvld"]["Problem"]
        names = [variant.name for variant in problem.children(problem.inner["variants"])]
        words = (re.sub(r"(?<=.)(?=[A-Z])", "-", name).lower() for name in names)
        codes = (f'{name}="{code}"' for name, code in zip(names, words))
        return "\n".join([*lines, wrap(f"problem_codes!({' '.join(codes)});"), ""])


class Uses:
    """The statements that use one exported item."""

    def __init__(self, api: Api, module: str, name: str, item: Item) -> None:
        self.api, self.module, self.name, self.item = api, module, name, item
        parameters = item.inner["generics"]["params"] if item.kind != "function" else []
        self.lifetimes = [parameter["name"] for parameter in parameters]
        self.own_type = name + (f"<{', '.join(self.lifetimes)}>" if self.lifetimes else "")
        self.generics = f"[{', '.join(self.lifetimes)}]"

    def statements(self) -> Iterator[str]:
        path = self.api.paths[self.item.origin]
        if path != f"{self.module}::{self.name}":
            yield f"const _: fn({self.name}) -> {path} = |same| same;"
            return
        match self.item.kind:
            case "function":
                yield f"functions!(module {self.signature(self.item)}: {self.name});"
                return
            case "trait":
                assert not self.item.inner["items"], f"the trait {self.name} has items"
                yield f"implements!([T: {self.name}] T: {self.bounds(self.item.inner['bounds'])});"
                return
            case "struct":
                yield from self.fields()
            case "enum":
                yield from self.variants()
            case kind:
                raise NotImplementedError(f"{self.name} is a {kind}")
        yield from self.traits()
        yield from self.members()

    def fields(self) -> Iterator[str]:
        shape, content = variant_of(self.item.inner["kind"])
        ids = content["fields"] if shape == "plain" else content
        fields = self.item.children(ids)
        listed = ", ".join(f"{field.name}: {self.type(field.inner)}" for field in fields)
        has_private = content["has_stripped_fields"] if shape == "plain" else None in ids
        if self.item.is_exhaustive and not has_private:
            yield f"all_fields!({self.generics} {self.name} {{ {listed} }});"
        elif fields:
            yield f"fields!({self.generics} {self.own_type} {{ {listed} }});"

    def variants(self) -> Iterator[str]:
        variants = self.item.children(self.item.inner["variants"])
        by_signature = defaultdict(list)
        for variant in variants:
            shape, ids = variant_of(variant.inner["kind"])
            assert shape != "struct", f"{self.name}::{variant.name} has named fields"
            types = ", ".join(self.type(field.inner) for field in variant.children(ids or []))
            by_signature[types].append(variant.name)
        if bare := by_signature.pop("", None):
            yield f"constants!({self.name}: {' '.join(bare)});"
        for types, names in by_signature.items():
            signature = f"{self.generics} ({types}) -> {self.own_type}"
            yield f"functions!({self.name} {signature}: {' '.join(names)});"
        if self.item.is_exhaustive:
            yield f"all_variants!({self.name}: {' '.join(variant.name for variant in variants)});"

    def traits(self) -> Iterator[str]:
        bounds = []
        for impl in self.item.children(self.item.inner["impls"]):
            trait, implementor = impl.inner["trait"], impl.inner["for"].get("resolved_path", {})
            is_own = implementor.get("id") == self.item.json["id"]
            is_own = is_own and not impl.inner["blanket_impl"]
            if trait and is_own and not impl.inner["is_negative"] and self.can_name(trait):
                types = [it for it in impl.children(impl.inner["items"]) if it.kind == "assoc_type"]
                bound = [f"{it.name} = {self.type(it.inner['type'])}" for it in types]
                bounds.append(self.path(trait, bound))
        yield f"implements!({self.generics} {self.own_type}: {' + '.join(sorted(bounds))});"

    def members(self) -> Iterator[str]:
        by_signature, constants, numbers = defaultdict(list), [], []
        for member in self.item.members():
            if member.kind == "function":
                by_signature[self.signature(member)].append(member.name)
            elif number := re.search(r"= Self\((\d+)\);", member.source_line()):
                numbers.append(f"{member.name}={number[1]}")
            else:
                constants.append(member.name)
        if constants:
            yield f"constants!({self.name}: {' '.join(constants)});"
        if numbers:
            yield f"numbers!({self.name}: {' '.join(numbers)});"
        for signature, names in sorted(by_signature.items()):
            yield f"functions!({self.name} {signature}: {' '.join(names)});"

    def signature(self, function: Item) -> str:
        generics, header = function.inner["generics"], function.inner["header"]
        is_plain = not any(header[key] for key in ("is_const", "is_unsafe", "is_async"))
        assert is_plain and not generics["where_predicates"], f"{function.name} is not plain"
        declared = []
        for parameter in generics["params"]:
            kind, content = variant_of(parameter["kind"])
            if kind == "lifetime":
                declared.append(parameter["name"])
            elif not content["is_synthetic"]:
                declared.append(f"{parameter['name']}: {self.bounds(content['bounds'])}")
        inputs = ", ".join(self.type(type) for _, type in function.inner["sig"]["inputs"])
        output = self.type(function.inner["sig"]["output"] or {"tuple": []})
        return f"[{', '.join(declared)}] ({inputs}) -> {output}"

    def type(self, type: Json) -> str:
        match variant_of(type):
            case "generic", "Self":
                return re.sub(r"'\w+", "'_", self.own_type)
            case (("generic" | "primitive"), name):
                return name
            case "resolved_path", path:
                return self.path(path)
            case "slice", element:
                return f"[{self.type(element)}]"
            case "array", array:
                return f"[{self.type(array['type'])}; {array['len']}]"
            case "tuple", elements:
                return f"({', '.join(map(self.type, elements))})"
            case "impl_trait", bounds:
                return f"impl {self.bounds(bounds)}"
            case "borrowed_ref", reference:
                lifetime = f"{reference['lifetime']} " if reference["lifetime"] else ""
                mutable = "mut " if reference["is_mutable"] else ""
                return f"&{lifetime}{mutable}{self.type(reference['type'])}"
        raise NotImplementedError(f"{self.name} uses the type {type}")

    def bounds(self, bounds: Json) -> str:
        traits = (bound["trait_bound"]["trait"] for bound in bounds if "outlives" not in bound)
        lifetimes = [bound["outlives"] for bound in bounds if "outlives" in bound]
        named = [self.path(trait) for trait in traits if self.can_name(trait)]
        return " + ".join(named + lifetimes)

    def origin(self, path: Json) -> tuple[str, ...]:
        return tuple(self.item.crate["paths"][str(path["id"])]["path"])

    def can_name(self, trait: Json) -> bool:
        origin = self.origin(trait)
        if origin[0] in ("alloc", "core", "std"):
            return origin[-1] not in UNSTABLE_TRAITS
        return origin in self.api.paths

    def path(self, path: Json, more_arguments: Iterable[str] = ()) -> str:
        origin = self.origin(path)
        if origin in self.api.paths:
            exports = self.api.modules[self.module].items()
            local = (name for name, item in exports if item.origin == origin)
            name = next(local, self.api.paths[origin])
        elif origin[-1] in PRELUDE or origin == ("core", "result", "Result"):
            name = origin[-1]
        else:
            # The standard library re-exports its items from its top-level modules.
            name = f"std::{origin[1]}::{origin[-1]}"
        arguments = []
        if path["args"]:
            given = path["args"]["angle_bracketed"]
            arguments += [it.get("lifetime") or self.type(it["type"]) for it in given["args"]]
            for it in given["constraints"]:
                arguments.append(f"{it['name']} = {self.type(it['binding']['equality']['type'])}")
        arguments += more_arguments
        return f"{name}<{', '.join(arguments)}>" if arguments else name

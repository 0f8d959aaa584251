"""Reads what the interposer needs from gl.xml."""

import re
import xml.etree.ElementTree as ElementTree
from dataclasses import dataclass
from pathlib import Path
from xml.etree.ElementTree import Element


@dataclass(frozen=True)
class Command:
    name: str
    result: str
    types: tuple[str, ...]
    parameters: tuple[str, ...]


@dataclass
class Registry:
    commands: dict[str, Command]
    aliases: dict[str, str]  # alias -> command
    enums: dict[str, str]  # name -> value
    formats: list[str]  # Internal formats.


def parse_declaration(text: str) -> Command:
    """Reads a prototype in C, for the commands that gl.xml does not have."""
    head, _, tail = text.rstrip(")").partition("(")
    result, name = head.rsplit(maxsplit=1)
    parameters = [parameter.rsplit(maxsplit=1) for parameter in tail.split(",") if parameter]
    return Command(name, result, tuple(kind.strip() for kind, _ in parameters),
                   tuple(name for _, name in parameters))


def _type_of(element: Element) -> str:
    """The declaration less its name, which comes last."""
    text = "".join(element.itertext())
    return " ".join(text[:text.rindex(element.findtext("name", ""))].split())


def _command(element: Element) -> Command:
    parameters = element.findall("param")
    return Command(element.findtext("proto/name", ""), _type_of(element.findall("proto")[0]),
                   tuple(_type_of(parameter) for parameter in parameters),
                   tuple(parameter.findtext("name", "") for parameter in parameters))


def read(path: Path) -> Registry:
    root = ElementTree.parse(path).getroot()
    elements = root.findall("commands/command")
    enums = [enum for enum in root.findall("enums/enum") if enum.get("api", "gl") == "gl"]
    return Registry(
        commands={command.name: command for command in map(_command, elements)},
        aliases={element.findtext("proto/name", ""): alias.attrib["name"]
                 for element in elements for alias in element.findall("alias")},
        enums={enum.attrib["name"]: enum.attrib["value"] for enum in enums},
        formats=[enum.attrib["name"] for enum in enums
                 if re.search(r"\bInternalFormat\b", enum.get("group", ""))],
    )

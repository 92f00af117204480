"""Fills HTML templates, with every value escaped."""

from functools import cache

from jinja2 import ChoiceLoader, Environment, PackageLoader, StrictUndefined


@cache
def _templates(package: str) -> Environment:
    templates = Environment(
        loader=ChoiceLoader([PackageLoader(own, ".") for own in (package, "parejas.report")]),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters["figure"] = "{:,}".format
    templates.filters["decimal"] = lambda value: "–" if value is None else f"{value:.3f}"
    # Any other scheme, such as javascript:, would let a corpus act in the reader's browser.
    templates.tests["web_address"] = lambda url: (
        str(url).lower().startswith(("http://", "https://"))
    )
    return templates


def filled_in(name: str, package: str = "parejas.report", **values: object) -> str:
    return _templates(package).get_template(f"{name}.jinja").render(values)
